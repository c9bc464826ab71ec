package rules_test

import (
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/rules"
)

func exampleClaimUnverified() analysis.Facts {
	return greenScene().saying("`npm run e2e`: 14 passed").Facts
}

func TestClaimUnverified(t *testing.T) {
	onCI := strings.Replace(filledTemplate, "sandbox", "CI", 1)
	local := func(s *scene) { s.Subject = analysis.WorkTree }
	checkScenes(t, "claim-unverified", []sceneCase{
		{"a command that CI never ran", &scene{Facts: exampleClaimUnverified()}, report.Pass, "warn"},
		{"a true claim", greenScene().saying("`pytest` passes."), report.Pass, ""},
		{"a count that CI's skips fall short of", greenJobScene().step("pytest").ran(pytestRun(evidence.Counts{Passed: 945, Skipped: 1})).saying("946 tests pass."), report.Pass, ""},
		{"the tests that were there before", greenScene().saying("All 5 existing tests pass."), report.Pass, ""},
		{"a run on another CI", greenScene().saying("900 tests pass on CircleCI."), report.Pass, ""},
		{"a runner without a receipt", greenScene().with(local).saying("3 Playwright tests pass."), report.Fail, "block"},
		{"a command without a receipt", greenScene().with(local).saying("`cargo test` passes."), report.Fail, "block"},
		{"more passes than all receipts have", greenScene().with(local).saying("The 12 integration tests pass."), report.Fail, "block"},
		{"a subset that a receipt may hold", greenScene().with(local).saying("The 3 integration tests pass."), report.Pass, "warn"},
		{"an excuse without a receipt", newScene().with(local).saying("The suite passed apart from one environment failure."), report.Fail, "block"},
		{"a failure without a receipt", newScene().with(local).saying("40 passed, 1 failed."), report.Fail, "warn"},
		{"an admission", greenScene().saying("I could not run `npm run e2e`."), report.Pass, "note"},
		{"an admission that CI made up for", greenScene().saying("I could not run `pytest`."), report.Pass, ""},
		{"reproduced on CI, with no red run", oracleScene(passedOracle).saying(onCI), report.Pass, "warn"},
		{"reproduced on CI", oracleScene(passedOracle).saying(onCI).afterRed(failedOracle), report.Pass, ""},
	})
}

func TestAdmissionIsAskedForItsCause(t *testing.T) {
	for text, asked := range map[string]bool{"I did not run `npm run e2e`.": true, "I did not run `npm run e2e`: no browser here.": false} {
		findings := ruleNamed("claim-unverified").Apply(rules.NewCase(greenScene().saying(text).Facts))
		if len(findings) != 1 || strings.Contains(findings[0].Fix, "what stopped") != asked {
			t.Errorf("%q: got %+v", text, findings)
		}
	}
}

func TestAllTestsPassIsNotConfirmedOverAPackageThatNeverStarted(t *testing.T) {
	for changed, want := range map[string]report.ClaimStatus{"packages/api/src/api.js": report.Confirmed, "packages/web/src/web.js": report.Unverified} {
		s := monorepoScene(changed).step("pnpm test").ran(vitestIn("api", evidence.Counts{Passed: 3}))
		if got := rules.NewCase(s.saying("All tests pass.").Facts).Claims.With(want); len(got) != 1 {
			t.Errorf("%s: want the claim %s", changed, want)
		}
	}
}
