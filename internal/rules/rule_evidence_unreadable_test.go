package rules_test

import (
	"testing"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/report"
)

func exampleEvidenceUnreadable() analysis.Facts {
	return greenScene().problem(evidence.Malformed, "reports/junit.xml", "the XML ends inside <testcase>").Facts
}

func TestEvidenceUnreadable(t *testing.T) {
	checkScenes(t, "evidence-unreadable", []sceneCase{
		{"a truncated report", &scene{Facts: exampleEvidenceUnreadable()}, report.Fail, "block"},
		{"an expired log", greenScene().job("e2e", evidence.StateSucceeded).problem(evidence.Unavailable, "", "it has expired"), report.Fail, "block"},
		{"an expired artifact beside logs", greenScene().problem(evidence.Unread, "junit", "it has expired"), report.Pass, "note"},
		{"an expired artifact that is a run's only result", greenScene().run("java.yml", evidence.StateSucceeded).job("test", evidence.StateSucceeded).step("mvn test").problem(evidence.Unavailable, "junit", "it has expired"), report.Fail, "block"},
		{"build output", greenScene().problem(evidence.Unread, "dist", "it holds 2 GiB"), report.Pass, "note"},
		{"the log of a preview deploy", failedPreview().problem(evidence.Unavailable, "", "it has expired"), report.Pass, "warn"},
	})
}
