package e2e

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/greenproof/greenproof/internal/local/git"
	"github.com/greenproof/greenproof/internal/report"
)

func TestClaimsCommand(t *testing.T) {
	t.Parallel()
	const text = "## Testing\r\n- ✅ `pytest -q` — 1,204 passed, 3 skipped\r\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	for _, stdin := range []string{text, "\ufeff" + text, utf16} {
		var got report.Claims
		out := invocation{stdin: stdin}.run(t, "claims", "-", "--format", "json").wantExit(t, 0)
		if err := json.Unmarshal([]byte(out.stdout), &got); err != nil || got.Schema != 1 || len(got.Claims) != 1 {
			t.Fatalf("want one claim (%v): %s", err, out)
		}
		if c := got.Claims[0]; c.Kind != "count" || c.Command != "pytest -q" || *c.Passed != 1204 || *c.Skipped != 3 || c.Failed != nil {
			t.Errorf("got %s", out)
		}
	}
	wantContains(t, invocation{stdin: text}.run(t, "claims", "-").wantExit(t, 0).stdout, "count", "1204")
	wantContains(t, invocation{stdin: text}.run(t, "claims", "-", "--format", "markdown").wantExit(t, 0).stdout, "| count | suite | 1204 |")
	wantContains(t, invocation{}.run(t, "claims", "-", "--format", "json").wantExit(t, 0).stdout, `"claims": []`)
}

func TestClaimsAndPinRefuseBadInput(t *testing.T) {
	t.Parallel()
	in := invocation{dir: t.TempDir()}
	for _, command := range []string{"claims", "pin"} {
		wantContains(t, in.run(t, command).wantExit(t, 1).stderr, "name ")
		wantContains(t, in.run(t, command, "absent").wantExit(t, 1).stderr, "cannot read", "absent")
		wantContains(t, in.run(t, command, ".").wantExit(t, 1).stderr, "cannot read")
	}
	wantContains(t, invocation{stdin: "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"}.run(t, "claims", "-").wantExit(t, 1).stderr, "not text")
	wantContains(t, invocation{stdin: strings.Repeat("word ", 1<<18)}.run(t, "claims", "-").wantExit(t, 1).stderr, "1 MiB")
}

func TestPinHashesWhatGitStores(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	inRepository := func(args ...string) {
		cmd := exec.CommandContext(t.Context(), "git", append([]string{"-C", root, "-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "commit.gpgsign=false"}, args...)...)
		cmd.Env = git.WithoutRepository(os.Environ())
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, out)
		}
	}
	inRepository("init")
	for name, content := range map[string]string{
		".gitattributes":         "*.sh text eol=crlf\n",
		".gitignore":             "scratch.sh\n",
		".github/greenproof.yml": "version: 1\ntemplate: {fields: [Risk, Failing command hash]}\n",
		"scripts/repro.sh":       strings.ReplaceAll(reproScript, "\n", "\r\n"),
		"scripts/scratch.sh":     reproScript,
	} {
		file := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want := fmt.Sprintf("- **Risk:** <!-- your answer -->\n- **Failing command hash:** `%x` (`scripts/repro.sh`)\n", sha256.Sum256([]byte(reproScript)))
	in := invocation{dir: filepath.Join(root, "scripts")}

	if out := in.run(t, "pin", "repro.sh").wantExit(t, 0); out.stdout != want || !strings.Contains(out.stderr, "not committed") {
		t.Errorf("before the commit, want %q and a reminder, got %s", want, out)
	}
	inRepository("add", "-A")
	inRepository("commit", "-m", "Add the script")
	if out := in.run(t, "pin", "repro.sh").wantExit(t, 0); out.stdout != want || out.stderr != "" {
		t.Errorf("after the commit, want %q, got %s", want, out)
	}
	wantContains(t, in.run(t, "pin", "scratch.sh").wantExit(t, 1).stderr, "git ignores scripts/scratch.sh")
}
