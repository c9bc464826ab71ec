package rules_test

import (
	"testing"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/report"
)

func examplePinNotRun() analysis.Facts { return greenScene().pinning(analysis.Present, "").Facts }

func TestPinNotRun(t *testing.T) {
	cases := []sceneCase{
		{"no such step", &scene{Facts: examplePinNotRun()}, report.Pass, "warn"},
		{"its step failed", greenScene().step("scripts/repro.sh").exited(1).pinning(analysis.Present, ""), report.Pass, "warn"},
	}
	for script, level := range map[string]string{
		"./scripts/repro.sh":                   "",
		"bash -x scripts/repro.sh --fast":      "",
		"cd scripts && sh repro.sh":            "",
		`"$GITHUB_WORKSPACE/scripts/repro.sh"`: "",
		"greenproof run -- scripts/repro.sh":   "",
		"chmod +x scripts/repro.sh":            "warn",
		"bash -n scripts/repro.sh":             "warn",
		"echo scripts/repro.sh":                "warn",
		"tools/repro.sh":                       "warn",
		"scripts/repro.sh || true":             "warn",
	} {
		cases = append(cases, sceneCase{script, greenScene().step(script).pinning(analysis.Present, ""), report.Pass, level})
	}
	checkScenes(t, "pin-not-run", cases)
}
