package e2e

import (
	"testing"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
	"github.com/greenproof/greenproof/internal/testkit/recorded"
)

const specsPolicy = `runners:
  - name: specs
    summary: '^Specs: (?P<passed>\d+) ok, (?P<failed>\d+) bad$'
    command: ./run-specs
`

func TestCheckReadsThePolicysRunner(t *testing.T) {
	t.Parallel()
	taught := fakehub.Files{".github/greenproof.yml": specsPolicy}
	specs := func(script, output string) fakehub.Job { return fakehub.ScriptJob("specs", script, output) }
	for name, c := range map[string]struct {
		jobs    []fakehub.Job
		verdict report.Verdict
		rule    string
		level   report.Level
	}{
		"a green summary":             {jobs: []fakehub.Job{specs("./run-specs", "Specs: 5 ok, 0 bad")}, verdict: report.Pass},
		"a failure that exits 0":      {[]fakehub.Job{specs("./run-specs", "Specs: 4 ok, 1 bad")}, report.Fail, "tests-failed", report.Block},
		"no summary":                  {[]fakehub.Job{specs("./run-specs", "cart")}, report.Fail, "no-evidence", report.Block},
		"no summary beside others":    {[]fakehub.Job{greenJob(t, "test"), specs("./run-specs", "cart")}, report.Pass, "no-evidence", report.Warn},
		"no summary and no exit code": {[]fakehub.Job{greenJob(t, "test"), specs("./run-specs || true", "cart")}, report.Fail, "exit-masked", report.Block},
		"an unread failure":           {[]fakehub.Job{greenJob(t, "test"), specs("./ci.sh || true", "3 passed, 2 failed")}, report.Fail, "no-evidence", report.Block},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := cartPull(t, taught)
			h.ci(c.jobs...)
			if r := h.verdict(t, c.verdict); c.rule == "" {
				wantPassedTests(t, r, 5)
			} else {
				wantFinding(t, r, c.rule, c.level)
			}
		})
	}
}

func TestAPullRequestCannotTeachItsOwnRunner(t *testing.T) {
	t.Parallel()
	h := pullOn(t, fakehub.Files{"cart.py": "TOTAL = 1\n", "tests/test_cart.py": "def test_total():\n    assert total()\n"},
		fakehub.Files{"cart.py": "TOTAL = 2\n", ".github/greenproof.yml": specsPolicy})
	h.ci(fakehub.ScriptJob("specs", "./run-specs", "Specs: 5 ok, 0 bad"))
	wantContains(t, wantFinding(t, h.verdict(t, report.Fail), "no-evidence", report.Block).Fix, "`runners`")
}

func TestCheckFindsReportsOfAnyFormat(t *testing.T) {
	t.Parallel()
	for file, passed := range map[string]int{"dotnet/all-pass/Demo.Tests.trx": 5, "ctrf/mocha-green/ctrf-report.json": 3} {
		h := pullOn(t, fakehub.Files{"notes.txt": "a"}, fakehub.Files{"notes.txt": "b"})
		h.ci(fakehub.ScriptJob("test", "./run-tests.sh", "").Uploading("test-results", fakehub.Files{file: recorded.File(t, file)}))
		wantPassedTests(t, h.verdict(t, report.Pass), passed)
	}
}
