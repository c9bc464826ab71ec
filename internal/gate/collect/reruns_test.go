package collect_test

import (
	"testing"

	"github.com/greenproof/greenproof/internal/gate/collect"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

func TestRerunningAnotherJobLosesNoFailedReport(t *testing.T) {
	t.Parallel()
	failing := fakehub.Files{"junit.xml": pytestFile(t, "stop-x/junit.xml")}
	gate := fakehub.ScriptJob("gate", "greenproof check", "")
	unknown := fakehub.ScriptJob("db", "./ci.sh", "").Uploading("junit", failing)
	for name, c := range map[string]struct{ uploader, rerun fakehub.Job }{
		"the gate":                      {green(t, "db").Uploading("junit", failing), gate},
		"a linter":                      {green(t, "db").Uploading("junit", failing), fakehub.ScriptJob("lint", "ruff check", "")},
		"tests, beside a silent script": {unknown, green(t, "e2e")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(fakehub.Files{".github/workflows/ci.yml": "jobs: {lint: {steps: [run: ruff check]}, unit: {steps: [run: pytest]}}"})
			s.Rerun(s.ci(green(t, "unit"), c.uploader, c.rerun.Failing()), c.rerun)
			s.wantVerdict(t, collect.Options{}, report.Fail)
		})
	}
}

func TestAGateThatInstallsItselfWithAScriptLeavesNoLastingRed(t *testing.T) {
	t.Parallel()
	for after, want := range map[string]report.Verdict{"echo done": report.Pass, "pytest": report.Fail} {
		s := newScene(nil)
		s.ci(green(t, "unit"))
		s.AddRun(fakehub.Run{SHA: s.head, Workflow: "gate.yml", Jobs: []fakehub.Job{{Name: "gate", Steps: []fakehub.Step{
			{Run: "./install.sh"}, {Run: "greenproof check", ExitCode: 2}, {Run: after},
		}}}})
		s.wantVerdict(t, collect.Options{}, want)
	}
}
