package rules_test

import (
	"testing"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
)

func exampleNewlySkipped() analysis.Facts { return fiveSkippedSince(evidence.Counts{Passed: 30}).Facts }

func fiveSkippedSince(base evidence.Counts) *scene {
	return monorepoScene("pnpm-lock.yaml").step("pnpm test").ran(vitestIn("api", evidence.Counts{Passed: 25, Skipped: 5})).since(vitestIn("api", base))
}

func TestNewlySkipped(t *testing.T) {
	t.Parallel()
	allowed := func(s *scene) { s.Policy.Skips.Allow = []policy.Allowance{{Match: "packages/api/*", Why: "slow"}} }
	checkScenes(t, "newly-skipped", []sceneCase{
		{"ran before", &scene{Facts: exampleNewlySkipped()}, report.Pass, "warn"},
		{"skipped before", fiveSkippedSince(evidence.Counts{Passed: 25, Skipped: 5}), report.Pass, ""},
		{"did not exist before", fiveSkippedSince(evidence.Counts{Passed: 25}), report.Pass, ""},
		{"run by another job", fiveSkippedSince(evidence.Counts{Passed: 30}).job("db", evidence.StateSucceeded).passing("api", 30), report.Pass, ""},
		{"allowed", fiveSkippedSince(evidence.Counts{Passed: 30}).with(allowed), report.Pass, ""},
	})
}
