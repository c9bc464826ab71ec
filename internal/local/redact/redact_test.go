package redact

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/google/go-cmp/cmp"
)

// Token shapes are put together here, so that no scanner takes this file for a leak.
var (
	body        = strings.Repeat("aB3", 13)
	githubToken = "ghp" + "_" + body
	environ     = []string{
		"API_TOKEN=s3cr3t-value", "PGPASSWORD=postgres", `STRIPE_KEY=a&b"c<d-99`, "DATABASE_URL=postgres://app:hunter22@db/app",
		"DEPLOY_SECRET=first-line-1\nsecond-line-2", "JWT_SECRET=passed", "CI_TOKEN=1",
		"PWD=/home/dev/shop", "SSH_AUTH_SOCK=/run/agent.1", "TOKEN_FILE=/run/token.1", "MAX_TOKENS=100000", "GIT_AUTHOR_NAME=maintainer",
	}
)

func TestSecretsAreReplacedWhereverWritesCutThem(t *testing.T) {
	t.Parallel()
	pem := "-----BEGIN RSA PRIVATE" + " KEY-----"
	for text, want := range map[string]string{
		"using s3cr3t-value.":                           "using [redacted].",
		"xs3cr3t-valuex":                                "x[redacted]x",
		"password is postgres.":                         "password is [redacted].",
		"wrong password hunter22":                       "wrong password [redacted]",
		"second-line-2\nfirst-line-1":                   "[redacted]\n[redacted-2]",
		`{"m":"a&b\"c<d-99"}`:                           `{"m":"[redacted]"}`,
		`<x m="a&amp;b&quot;c&lt;d-99"/>`:               `<x m="[redacted]"/>`,
		"got " + githubToken + "!":                      "got [redacted]!",
		"\x1b[31m" + githubToken + "\x1b[0m":            "\x1b[31m[redacted]\x1b[0m",
		`"a\n` + githubToken + `"`:                      `"a\n[redacted]"`,
		"AKIA" + "ABCDEFGH12345678":                     "[redacted]",
		"eyJ" + body + ".eyJ" + body + "." + body:       "[redacted]",
		"redis://:p@ss@cache:6379/0":                    "redis://:[redacted]@cache:6379/0",
		"> deploy --token abcd1234 --fast":              "> deploy --token [redacted] --fast",
		"GET /x?access_token=abcd1234&page=2":           "GET /x?access_token=[redacted]&page=2",
		`export NPM_TOKEN="abcd1234"`:                   `export NPM_TOKEN="[redacted]"`,
		"Authorization: Basic dXNlcjpwYXNz":             "Authorization: Basic [redacted]",
		"T/token=empty T/token=valid T/token=empty":     "T/token=[redacted] T/token=[redacted-2] T/token=[redacted]",
		pem + "\n" + body + "\nAb==\n-----END\n" + body: pem + "\n[redacted]\n[redacted-2]\n-----END\n" + body,
	} {
		for size := 1; size <= len(text); size++ {
			if got := stream(New(environ, nil), text, size); got != want {
				t.Errorf("in writes of %d: got %q, want %q", size, got, want)
				break
			}
		}
	}
}

func stream(r *Redactor, text string, size int) string {
	var out bytes.Buffer
	w := r.Writer(&out)
	for piece := range slices.Chunk([]byte(text), size) {
		_, _ = w.Write(piece)
	}
	_ = w.Close()
	return out.String()
}

func TestOrdinaryOutputIsLeftAlone(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"100000 passed, 1 skipped in 1.00s", "tests/test_postgres.py ..", "ok  example.com/shop/postgres 0.1s",
		"rootdir: /home/dev/shop /run/agent.1 /run/token.1 maintainer", "http://localhost:8080/a@b", "git@example.com:a/b.git",
		"jest --passWithNoTests tests/unit --pass-with-no-tests more", "task-" + body, "if token == other", "API_TOKEN=$API_TOKEN",
		"test_flag[--password] PASSED", `<property key="colour"/>`,
	} {
		if got := New(environ, nil).String(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestRecordedRunsAreLeftAlone(t *testing.T) {
	t.Parallel()
	paths, _ := doublestar.FilepathGlob("../../tool/*/testdata/*/*/**", doublestar.WithFilesOnly())
	if len(paths) == 0 {
		t.Fatal("no recorded runs")
	}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if filepath.Base(path) != "truth.json" && stream(New([]string{"SECRET=failed"}, nil), string(content), 4096) != string(content) {
			t.Errorf("%s was changed", path)
		}
	}
}

func TestASecretInAnEndlessLine(t *testing.T) {
	t.Parallel()
	const write = 64 << 10
	for _, cut := range []int{maxHeld + write, maxHeld + write - 2*maxSecret} {
		for _, before := range []int{3, 12} {
			text := strings.Repeat(".", cut-before) + "password=abcd1234 " + strings.Repeat(".", 2*write)
			if got := stream(New(nil, nil), text, write); got != strings.Replace(text, "abcd1234", "[redacted]", 1) {
				t.Errorf("missed a secret %d bytes before %d", before, cut)
			}
		}
	}
}

func TestArgv(t *testing.T) {
	t.Parallel()
	argv := []string{
		"env", "DB_PASS=x", "deploy", "--token", "t0p secret", "--apiKey=k", "--token-file", "f.txt", "--no-auth", "tests/",
		"https://u:pw@host/", "-c", "TOKEN=abcd1234 make test",
	}
	want := []string{
		"env", "DB_PASS=[redacted]", "deploy", "--token", "[redacted-2]", "--apiKey=[redacted-3]", "--token-file", "f.txt", "--no-auth", "tests/",
		"https://u:[redacted-4]@host/", "-c", "TOKEN=[redacted-5] make test",
	}
	r := New(nil, argv)
	if diff := cmp.Diff(want, r.Argv(argv)); diff != "" {
		t.Error(diff)
	}
	if got := r.String("sent t0p secret and abcd1234"); got != "sent [redacted-2] and [redacted-5]" {
		t.Errorf("what the command echoes of its arguments: %q", got)
	}
}

func FuzzWriter(f *testing.F) {
	f.Add("a --token abcd\npassword=x ://u:p@h", uint8(3))
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		argv := strings.Split(text, " ")
		got := stream(New(environ, argv), text+"s3cr3t-value", int(size)+1)
		if strings.Contains(got, "s3cr3t-value") || strings.Count(got, "\n") != strings.Count(text, "\n") || len(New(argv, argv).Argv(argv)) != len(argv) {
			t.Errorf("got %q", got)
		}
	})
}

func BenchmarkWriter(b *testing.B) {
	chunk := bytes.Repeat([]byte("=== RUN   TestTotals/sums_the_lines\n--- PASS: TestTotals (0.00s) through high water\n"), 800)
	w := New(environ, nil).Writer(io.Discard)
	b.SetBytes(int64(len(chunk)))
	for b.Loop() {
		_, _ = w.Write(chunk)
	}
}
