package rules_test

import (
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/rules"
)

func exampleClaimUnverified() analysis.Facts {
	return greenScene().saying("`npm run e2e`: 14 passed").Facts
}

func TestClaimUnverified(t *testing.T) {
	onCI := strings.Replace(filledTemplate, "sandbox", "CI", 1)
	checkScenes(t, "claim-unverified", []sceneCase{
		{"a command that CI never ran", &scene{Facts: exampleClaimUnverified()}, report.Pass, "warn"},
		{"a true claim", greenScene().saying("`pytest` passes."), report.Pass, ""},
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
