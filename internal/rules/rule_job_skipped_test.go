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
	checkScenes(t, "job-skipped", []sceneCase{
		{"a job", &scene{Facts: exampleJobSkipped()}, report.Pass, "warn"},
		{"a test step", greenScene().job("browser", evidence.StateSucceeded, evidence.JobStep{Name: "Run e2e tests", State: evidence.StateSkipped}), report.Pass, "warn"},
		{"another step", greenScene().job("browser", evidence.StateSucceeded, evidence.JobStep{Name: "Upload test results", State: evidence.StateSkipped}), report.Pass, ""},
		{"ran for another event", greenScene().run("ci.yml", evidence.StateSucceeded).job("test", evidence.StateSkipped), report.Pass, ""},
	})
}
