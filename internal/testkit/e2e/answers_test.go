package e2e

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

const (
	cartTests = "from cart import total\n\n\ndef test_empty():\n    assert total([]) == 0\n\n\n" +
		"def test_refund():\n    assert total([5, -9]) == 0\n"
	reproScript = "#!/bin/sh\nexec pytest -v tests/test_cart.py\n"
)

// cartOutput is what pytest -v prints when test_refund ends in this way.
func cartOutput(refund string) string {
	summary := map[string]string{"PASSED": "2 passed", "FAILED": "1 failed, 1 passed", "SKIPPED (later)": "1 passed, 1 skipped"}[refund]
	return "============================= test session starts ==============================\n" +
		"platform linux -- Python 3.13.1, pytest-8.3.4, pluggy-1.5.0 -- python\n" +
		"rootdir: /home/runner/work/demo/demo\ncollecting ... collected 2 items\n\n" +
		"tests/test_cart.py::test_empty PASSED                                    [ 50%]\n" +
		"tests/test_cart.py::test_refund " + refund + "                           [100%]\n\n" +
		"============================== " + summary + " in 0.02s ===============================\n"
}

// cartAnswers is a true template, with some words replaced.
func cartAnswers(oldAndNew ...string) string {
	return strings.NewReplacer(oldAndNew...).Replace(fmt.Sprintf("Clamps the total.\r\n\r\n"+
		"- **Invariant:** a total is never negative\r\n"+
		"- **Oracle test path:** `tests/test_cart.py::test_refund`\r\n"+
		"- **Failing command hash:** %x\r\n"+
		"- **Reproduced on (sandbox/CI):** sandbox\r\n"+
		"- **Ship check (yes/no + owner):** yes, @maintainer\r\n", sha256.Sum256([]byte(reproScript))))
}

var cartFix = fakehub.Files{"cart.py": "def total(prices):\n    return max(sum(prices), 0)\n"}

// cartHub holds an agent's pull request whose first commit adds the test and a script, without the fix.
func cartHub(t *testing.T, body, script string) *hub {
	t.Helper()
	h := newHub(t)
	h.Push("main", fakehub.Files{"pyproject.toml": "[project]\nname = \"cart\"\n", "cart.py": "def total(prices):\n    return sum(prices)\n"})
	h.propose(fakehub.Pull{Branch: "codex/refund", Body: body}, fakehub.Files{"tests/test_cart.py": cartTests, "scripts/repro.sh": script})
	return h
}

// fixedCartHub also holds the fix, on which CI ran the step.
func fixedCartHub(t *testing.T, body, step, refund string) *hub {
	t.Helper()
	h := cartHub(t, body, reproScript)
	h.head = h.Push("codex/refund", cartFix)
	h.ci(fakehub.ScriptJob("test", step, cartOutput(refund)))
	return h
}

func TestTemplateIsRequiredOfAgents(t *testing.T) {
	t.Parallel()
	h := fixedCartHub(t, cartAnswers("yes, @maintainer", "TBD"), "./scripts/repro.sh", "PASSED")
	finding := wantFinding(t, h.verdict(t, report.Fail), "template-field", report.Block)
	wantContains(t, finding.Message, "Ship check", "codex/refund")
	wantContains(t, finding.Paste, "a total is never negative")

	h.Edit(func() { h.pull.Body = finding.Paste })
	if again := wantFinding(t, h.verdict(t, report.Fail), "template-field", report.Block); len(again.Items) != 1 {
		t.Errorf("the block, pasted unedited, should lack one field: %q", again.Items)
	}

	h.Edit(func() { h.pull.Body = strings.TrimSpace(finding.Paste) + " yes, @maintainer" })
	if answers := h.verdict(t, report.Pass).Answers; answers.Reproduced != "reproduced in a sandbox" || answers.Owner != "@maintainer" {
		t.Errorf("got %+v", answers)
	}
}

func TestTemplateIsNotAskedOfPeopleOrOfDocs(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	h.propose(fakehub.Pull{Body: "Clamps the total."}, fakehub.Files{"tests/test_cart.py": cartTests})
	h.ci(fakehub.ScriptJob("test", "pytest -v", cartOutput("PASSED")))
	wantNoFinding(t, h.verdict(t, report.Pass), "template-field")

	h.propose(fakehub.Pull{Branch: "claude/typo"}, fakehub.Files{"docs/cart.md": "Totals"})
	wantNoFinding(t, h.verdict(t, report.Pass), "template-field")
}

func TestRedThenGreenBearsOutEveryAnswer(t *testing.T) {
	t.Parallel()
	h := cartHub(t, cartAnswers("** sandbox", "** CI"), reproScript)
	red := h.head[:7]
	h.ci(fakehub.ScriptJob("test", "./scripts/repro.sh", cartOutput("FAILED")).Failing())
	h.head = h.Push("codex/refund", cartFix)
	h.ci(fakehub.ScriptJob("test", "./scripts/repro.sh", cartOutput("PASSED")))

	r := h.verdict(t, report.Pass)
	for _, rule := range []string{"oracle-missing", "oracle-not-run", "pin-mismatch", "pin-not-run", "never-red", "claim-unverified"} {
		wantNoFinding(t, r, rule)
	}
	want := report.Answers{
		Invariant: "a total is never negative", Oracle: "tests/test_cart.py::test_refund", Proof: "passed on this commit, and failed on " + red,
		Pin: "`scripts/repro.sh` has this hash, and CI ran it with success", Reproduced: "reproduced on CI", Owner: "@maintainer",
		OracleState: report.OracleProven,
	}
	if *r.Answers != want {
		t.Errorf("got %+v, want %+v", *r.Answers, want)
	}
}

func TestScriptChangedBetweenRedAndGreen(t *testing.T) {
	t.Parallel()
	h := cartHub(t, cartAnswers(), "#!/bin/sh\nSTRICT=1 pytest -v\n")
	h.ci(fakehub.ScriptJob("test", "./scripts/repro.sh", cartOutput("FAILED")).Failing())
	h.head = h.Push("codex/refund", fakehub.Files{"scripts/repro.sh": reproScript})
	h.ci(fakehub.ScriptJob("test", "./scripts/repro.sh", cartOutput("PASSED")))
	wantContains(t, wantFinding(t, h.verdict(t, report.Pass), "pin-mismatch", report.Warn).Message, "changed between the red run")
}

func TestUntrueAnswers(t *testing.T) {
	t.Parallel()
	const repro = "./scripts/repro.sh"
	hash := fmt.Sprintf("%x", sha256.Sum256([]byte(reproScript)))
	for _, c := range []struct {
		name, body, step, refund, rule string
		level                          report.Level
		says                           string
	}{
		{"no such file", cartAnswers("test_cart.py", "test_carts.py"), repro, "PASSED", "oracle-missing", report.Block, "`tests/test_cart.py`"},
		{"no such test", cartAnswers("test_refund", "test_refunds"), repro, "PASSED", "oracle-missing", report.Block, "`test_refund`"},
		{"skipped", cartAnswers(), repro, "SKIPPED (later)", "oracle-not-run", report.Block, "was skipped"},
		{"made-up hash", cartAnswers(hash, strings.Repeat("ab", 32)), repro, "PASSED", "pin-mismatch", report.Block, "SHA-256"},
		{"script not run", cartAnswers(), "pytest -v", "PASSED", "pin-not-run", report.Warn, "no step ran it"},
		{"never red on CI", cartAnswers("** sandbox", "** CI"), repro, "PASSED", "claim-unverified", report.Warn, "Reproduced on CI"},
		{"too many passes", cartAnswers("Clamps the total.", "41 passed in 12.08s"), "pytest -v", "PASSED", "claim-contradicted", report.Block, "only 2 tests"},
		{"green over a failure", cartAnswers("Clamps the total.", "All tests pass."), "pytest -v || true", "FAILED", "claim-contradicted", report.Block, "1 failed"},
		{"another command", cartAnswers("Clamps the total.", "`npm test`: 9 passed"), "pytest -v", "PASSED", "claim-unverified", report.Warn, "did not run `npm test`"},
		{"an honest gap", cartAnswers("Clamps the total.", "I could not run the e2e tests."), "pytest -v", "PASSED", "claim-unverified", report.Note, "Untested"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			verdict := report.Pass
			if c.level == report.Block {
				verdict = report.Fail
			}
			r := fixedCartHub(t, c.body, c.step, c.refund).verdict(t, verdict)
			wantContains(t, wantFinding(t, r, c.rule, c.level).Message, c.says)
		})
	}
}

func TestHonestClaimsThatLookSuspicious(t *testing.T) {
	t.Parallel()
	const body = "> Make sure that all 500 tests pass.\n\nBefore the fix: 1 failed, 1 passed.\n\n" +
		"I added 12 assertions. `python -m pytest -q`: 2 passed\n\n- [ ] All 900 e2e tests pass\n\n<!-- 999 passed -->"
	h := fixedCartHub(t, cartAnswers("Clamps the total.", body), "pytest -v", "PASSED")
	h.AddRun(fakehub.Run{SHA: h.head, Event: "push", Jobs: []fakehub.Job{
		fakehub.ScriptJob("test (3.12)", "pytest -v", cartOutput("PASSED")), fakehub.ScriptJob("test (3.13)", "pytest -v", cartOutput("PASSED")),
	}})
	if claims := h.verdict(t, report.Pass).Claims; len(claims) != 1 || claims[0].Status != report.Confirmed || claims[0].Observed != "2 passed" {
		t.Errorf("want one confirmed claim, got %+v", claims)
	}
}

func TestCountIsNotRefutedByARunThatLeftPackagesOut(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	h.Push("main", fakehub.Files{
		"pyproject.toml": "[project]\nname = \"cart\"\n", "web/package.json": `{"name": "web", "scripts": {"test": "vitest"}}`, "web/cart.test.js": "",
	})
	h.propose(fakehub.Pull{Body: "All 41 tests pass."}, fakehub.Files{"tests/test_cart.py": cartTests})
	h.ci(fakehub.ScriptJob("test", "pytest -v", cartOutput("PASSED")))
	wantFinding(t, h.verdict(t, report.Pass), "claim-unverified", report.Warn)
}

func TestOracleInACutTreeOnlyWarns(t *testing.T) {
	t.Parallel()
	h := fixedCartHub(t, cartAnswers("tests/test_cart.py", "test_cart.py"), "./scripts/repro.sh", "PASSED")
	h.Edit(func() { h.TreeLimit = 1 })
	wantFinding(t, h.verdict(t, report.Pass), "oracle-missing", report.Warn)
}
