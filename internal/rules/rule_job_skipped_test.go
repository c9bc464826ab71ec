package rules_test

import (
	"testing"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/report"
)

func exampleJobSkipped() analysis.Facts {
	return greenScene().job("integration", evidence.StateSkipped).Facts
}

func TestJobSkipped(t *testing.T) {
	publishing := func() *scene {
		return greenScene().job("publish", evidence.StateSkipped).with(func(s *scene) { s.lastRun().Jobs[1].RunsNoTests = true })
	}
	nightly := func(onBase evidence.State, changed string) *scene {
		s := greenScene().job("integration", evidence.StateSkipped).changing(changed)
		s.Base = &analysis.CommitEvidence{SHA: redSHA, Evidence: greenScene().job("integration", onBase).Evidence}
		return s
	}
	checkScenes(t, "job-skipped", []sceneCase{
		{"a job", &scene{Facts: exampleJobSkipped()}, report.Pass, "warn"},
		{"a test step", greenScene().job("browser", evidence.StateSucceeded, evidence.JobStep{Name: "Run e2e tests", State: evidence.StateSkipped}), report.Pass, "warn"},
		{"another step", greenScene().job("browser", evidence.StateSucceeded, evidence.JobStep{Name: "Upload test results", State: evidence.StateSkipped}), report.Pass, ""},
		{"a job for other work", publishing(), report.Pass, "note"},
		{"the policy forbids any", publishing().with(setting("job-skipped", report.Block)), report.Fail, "block"},
		{"skipped on the base too", nightly(evidence.StateSkipped, "cart.py"), report.Pass, "note"},
		{"run on the base", nightly(evidence.StateSucceeded, "cart.py"), report.Pass, "warn"},
		{"under conditions that the change edits", nightly(evidence.StateSkipped, ".github/workflows/ci.yml"), report.Pass, "warn"},
		{"ran for another event", greenScene().run("ci.yml", evidence.StateSucceeded).job("test", evidence.StateSkipped), report.Pass, ""},
	})
}
