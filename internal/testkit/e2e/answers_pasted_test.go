package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
	"github.com/greenproof/greenproof/internal/testkit/gittest"
	"github.com/greenproof/greenproof/internal/testkit/recorded"
)

// answered writes each answer after the comment that asks for it.
func answered(template string, answers ...string) string {
	parts := strings.SplitAfter(template, "-->")
	for i, answer := range answers {
		parts[i] += " " + answer
	}
	return strings.Join(parts, "")
}

func TestOwnPullRequestTemplate(t *testing.T) {
	t.Parallel()
	template, err := os.ReadFile(filepath.Join("..", "..", "..", ".github", "pull_request_template.md"))
	if err != nil {
		t.Fatal(err)
	}
	r := onPytest.open(t, string(template)).verdict(t, report.Fail)
	if finding := wantFinding(t, r, "template-field", report.Block); len(finding.Items) != 5 || len(r.Claims) > 0 {
		t.Errorf("the untouched template should fill and claim nothing: %q, %+v", finding.Items, r.Claims)
	}
	onPytest.open(t, answered(string(template), "all 500 tests pass", pyProject.oracle, "none: a refactor", "sandbox", "yes, @maintainer")).verdict(t, report.Pass)
}

func TestOutputOfPinAndVerifyInADescription(t *testing.T) {
	t.Parallel()
	const script = "#!/bin/sh\nexec go test -v -count=1 ./...\n"
	more := gittest.Files{"repro.sh": script}
	c := fixedShop(t)
	c.Write(more)
	log := c.record(0, goTestAll...).stdout
	body := c.greenproof("verify", "--format", "markdown").wantExit(t, 0).stdout + "\n" +
		answered(c.greenproof("pin", "repro.sh").wantExit(t, 0).stdout, "Sum adds", "sum_test.go::TestSum", "sandbox", "yes, @maintainer")

	h := newHub(t)
	h.Push("main", fakehub.Files(shopOnMain))
	h.Push("main", fakehub.Files(more))
	h.propose(fakehub.Pull{Branch: "codex/sum", Body: body}, fakehub.Files{"sum.go": fixedSum, "sum_test.go": sumTest("TestSum", "Sum(2, 3) != 5")})
	h.ci(fakehub.ScriptJob("test", "./repro.sh", log))
	r := h.verdict(t, report.Pass)
	for _, rule := range []string{"pin-mismatch", "pin-not-run", "oracle-not-run", "claim-unverified"} {
		wantNoFinding(t, r, rule)
	}
	if len(r.Claims) == 0 {
		t.Errorf("the report makes no claim:\n%s", body)
	}
}

func TestOwnReportInADescription(t *testing.T) {
	t.Parallel()
	for name, on := range map[string]scene{"pytest": onPytestRS, "go": onGo, "vitest": onVitest, "turbo": onTurbo} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			pasted := invocation{stdin: recorded.File(t, on.steps[0].run+"/output.log")}.run(t, "read", "--format", "markdown", "-").wantExit(t, 0).stdout
			r := on.open(t, agentPull{on: on, says: pasted}.body()).verdict(t, report.Pass)
			for _, claim := range r.Claims {
				// The report admits the skips, and CI has them too.
				if want := map[bool]report.ClaimStatus{true: report.Untested, false: report.Confirmed}[claim.Kind == "not_run"]; claim.Status != want {
					t.Errorf("want %s, got %+v", want, claim)
				}
			}
			if len(r.Claims) == 0 {
				t.Errorf("the report makes no claim:\n%s", pasted)
			}
		})
	}
}

func TestUploadedProofsAgainstNeverRed(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ failsIf, result, oracle, says string }{
		"the oracle was red":   {"Sum(2, 3) != 5", "proven", "sum_test.go::TestSum", ""},
		"another test was red": {"Sum(2, 3) != 5", "proven", "zero_test.go::TestZero", "other tests"},
		"nothing was red":      {"Sum(2, 0) != 2", "never red", "sum_test.go::TestSum", "passes on the base code too"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			files := gittest.Files{"sum.go": fixedSum, "sum_test.go": sumTest("TestSum", c.failsIf)}
			shop, h := fixedShop(t), newHub(t)
			h.Push("main", fakehub.Files(shopOnMain))
			h.head = h.AddCommit(fakehub.Commit{SHA: shop.Commit(files), Branch: "codex/sum", From: "main", Files: fakehub.Files(files)})
			h.pull = h.OpenPull(fakehub.Pull{Branch: "codex/sum", Body: agentPull{oracle: c.oracle, reproduced: "CI"}.body()})
			_, got := shop.prove(c.result, goTestAll...)
			h.ci(shop.uploading("greenproof prove -- go test -v -count=1 ./...", got.stderr+got.stdout))
			r := h.check(t).report(t)
			if c.says == "" {
				wantNoFinding(t, r, "never-red")
				wantNoFinding(t, r, "claim-unverified")
				return
			}
			wantContains(t, wantFinding(t, r, "never-red", report.Warn).Message, c.says)
			wantContains(t, wantFinding(t, r, "claim-unverified", report.Warn).Message, "Reproduced on CI")
		})
	}
}
