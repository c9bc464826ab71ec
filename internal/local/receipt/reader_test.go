package receipt

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// version1 is frozen: every release must read all of it. Never edit the file.
func version1(tb testing.TB) string {
	tb.Helper()
	content, err := os.ReadFile("testdata/version1.greenproof.jsonl")
	if err != nil {
		tb.Fatal(err)
	}
	return string(content)
}

func second(year, s int) time.Time { return time.Date(year, 1, 2, 3, 4, s, 0, time.UTC) }

var version1Decoded = Receipt{
	Header: Header{
		Version: 1, Kind: KindProve, Name: "totals", Writer: "v1.0.0", Argv: []string{"pytest", "--junitxml=junit.xml"},
		Executable: "/usr/bin/pytest", Dir: "/src/shop/api", Root: "/src/shop", Sandbox: "/tmp/p/shop", Started: second(2026, 5),
		Tree: &Tree{Hash: "t1", Commit: "c1", Parents: []string{"p1", "p2"}, Uncommitted: []File{
			{Path: "api/new.py", Mode: "100644", Object: "o1", Untracked: true}, {Path: "api/gone.py"},
		}},
	},
	Reports: []Report{{Path: "api/junit.xml", Made: second(2026, 6), Named: true}, {Path: "old.xml", Made: second(2025, 6), Predates: true}},
	End: &End{
		Ended: second(2026, 7), Exit: Exit{PID: 42, Code: 143, Signal: "SIGTERM", Interrupted: "SIGINT"}, Tree: &Tree{Hash: "t2"}, Bytes: 37,
		Wrote: []Write{{"api/junit.xml", ByProduct}, {"a.py", Generated}, {"uv.lock", Updated}, {"b.py", Rewritten}},
		Proof: &Proof{
			Result: "inconclusive", Cause: "why", Base: "b1", BaseExit: Exit{Code: 127, StartError: "command not found"},
			Carried: []string{"api/test_a.py"}, RedTests: []RedTest{{"api/test_a.py", "TestA", "test_a", "assert 1 == 2"}},
		},
	},
}

func TestVersion1OpensWhole(t *testing.T) {
	t.Parallel()
	frozen := version1(t)
	for name, text := range map[string]string{
		"as written":       frozen,
		"saved on Windows": "\uFEFF" + strings.ReplaceAll(frozen, "\n", "\r\n"),
		"blank lines":      "\n" + strings.ReplaceAll(frozen, "\n", "\n\n"),
		"no last newline":  strings.TrimSpace(frozen),
		"later additions":  strings.Replace(strings.Replace(frozen, `"kind"`, `"host":"h","kind"`, 1), "\n", "\n{\"step\":{\"name\":\"restart\"}}\n", 1),
	} {
		r, err := NewReader(strings.NewReader(text))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		output, _ := io.ReadAll(r.Output(nil))
		_, content, _ := r.NextReport()
		report, _ := io.ReadAll(content)
		got, err := r.Finish()
		if diff := cmp.Diff(version1Decoded, got); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
		if string(output) != "1 passed\n\xff\n" || string(report) != "<testsuite/>" {
			t.Errorf("%s: output %q, report %q", name, output, report)
		}
	}
}

func TestNewerVersionAsksForAnUpgrade(t *testing.T) {
	t.Parallel()
	const newer = `{"greenproof_receipt":2,"argv":{"shape":"unknown"}}`
	_, err := Decode(strings.NewReader(newer))
	if !Sniff([]byte(newer)) || !errors.Is(err, ErrNewer) || !strings.Contains(err.Error(), "version 2") {
		t.Errorf("got %v", err)
	}
}

func TestDamageIsNamed(t *testing.T) {
	t.Parallel()
	frozen := version1(t)
	for want, text := range map[string]string{
		"not a receipt":           "1 passed\n",
		"lacks its version, kind": `{"greenproof_receipt":1}`,
		"line 1 of the receipt":   "{\n  \"greenproof_receipt\": 1,\n  \"kind\": \"run\"\n}",
		"line 2 of the receipt":   strings.Replace(frozen, `"1 failed\n"}`, `"1 fai`, 1),
		"28 bytes":                strings.Replace(frozen, `{"stream":"base-stdout","text":"1 failed\n"}`, "", 1),
		"no exit_code":            strings.Replace(frozen, `"exit_code":143,`, "", 1),
		"it follows the end line": frozen + frozen,
	} {
		if _, err := Decode(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
}

func TestACutReceiptHasNoEnd(t *testing.T) {
	t.Parallel()
	frozen := strings.TrimSpace(version1(t))
	header := strings.IndexByte(frozen, '\n')
	for size := range len(frozen) {
		got, err := Decode(strings.NewReader(frozen[:size]))
		if got.End != nil || (err == nil) != (size >= header) {
			t.Fatalf("cut at %d: end %+v, error %v", size, got.End, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(version1(f))
	f.Fuzz(func(t *testing.T, text string) {
		if got, err := Decode(strings.NewReader(text)); err == nil && (got.Version != Version || got.Kind == "") {
			t.Errorf("accepted %+v", got.Header)
		}
	})
}
