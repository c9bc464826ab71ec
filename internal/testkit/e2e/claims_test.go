package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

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

func TestClaimsRefusesBadInput(t *testing.T) {
	t.Parallel()
	in := invocation{dir: t.TempDir()}
	wantContains(t, in.run(t, "claims").wantExit(t, 1).stderr, "name ")
	wantContains(t, in.run(t, "claims", "absent").wantExit(t, 1).stderr, "cannot read", "absent")
	wantContains(t, in.run(t, "claims", ".").wantExit(t, 1).stderr, "cannot read")
	wantContains(t, invocation{stdin: "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"}.run(t, "claims", "-").wantExit(t, 1).stderr, "not text")
	wantContains(t, invocation{stdin: strings.Repeat("word ", 1<<18)}.run(t, "claims", "-").wantExit(t, 1).stderr, "1 MiB")
}
