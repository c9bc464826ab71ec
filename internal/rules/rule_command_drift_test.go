package rules_test

import (
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/judge"
	"github.com/greenproof/greenproof/internal/report"
)

func exampleCommandDrift() analysis.Facts {
	return signedOffBy("turbo run test --summarize", "pnpm test").Facts
}

func signedOffBy(script string, required ...string) *scene {
	e := vitestIn("api", evidence.Counts{Passed: 3})
	e.Task = "@demo/api#test"
	s := monorepoScene("packages/api/src/api.js").step(script).ran(e)
	s.Policy.Commands.Require = required
	return s
}

func TestCommandDrift(t *testing.T) {
	t.Parallel()
	lint := func(state evidence.State) *scene {
		return signedOffBy("pnpm test", "pnpm lint && pnpm test").job("lint", evidence.StateSucceeded, evidence.JobStep{Name: "Run pnpm lint", State: state})
	}
	checkScenes(t, "command-drift", []sceneCase{
		{"bypassed", &scene{Facts: exampleCommandDrift()}, report.Fail, "block"},
		{"spelled another way", signedOffBy("pnpm run test", "pnpm test"), report.Pass, ""},
		{"through a root script", signedOffBy("pnpm run ci", "pnpm test"), report.Pass, ""},
		{"through greenproof run", signedOffBy("greenproof run -- pnpm test", "pnpm test"), report.Pass, ""},
		{"a script that calls itself", signedOffBy("pnpm loop", "pnpm test"), report.Fail, "block"},
		{"only printed", signedOffBy("echo pnpm test; vitest run", "pnpm test"), report.Fail, "block"},
		{"filtered", signedOffBy("pnpm test -- -t adds", "pnpm test"), report.Pass, "warn"},
		{"in a job whose log was not read", lint(evidence.StateSucceeded), report.Pass, ""},
		{"in a skipped step", lint(evidence.StateSkipped), report.Fail, "block"},
		{"a log without commands", signedOffBy("", "pnpm test").with(func(s *scene) { s.Subject, s.Evidence.Steps = analysis.Files, nil }), report.Pass, "warn"},
		{"an exempt change", signedOffBy("turbo test", "pnpm test").changing("README.md"), report.Pass, ""},
		{"no policy, flags lost", signedOffBy("npx turbo test"), report.Pass, "warn"},
		{"no policy, only output flags lost", signedOffBy("TZ=UTC turbo test --concurrency 1"), report.Pass, ""},
		{"no policy, through the script", signedOffBy("pnpm test"), report.Pass, ""},
	})
}

func TestCommandDriftNamesLostFlags(t *testing.T) {
	t.Parallel()
	if got := judge.Facts(exampleCommandDrift()).Findings[0].Message; !strings.HasSuffix(got, "It lacks `TZ=UTC` and `--concurrency=1`.") {
		t.Error(got)
	}
}
