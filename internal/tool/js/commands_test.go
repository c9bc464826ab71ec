package js_test

import (
	"testing"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/purpose"
)

func TestCommands(t *testing.T) {
	t.Parallel()
	type reading struct {
		kind     purpose.Kind
		runner   evidence.Runner
		script   string
		filtered bool
		shard    int
	}
	tests := func(runner evidence.Runner) reading { return reading{kind: purpose.Tests, runner: runner} }
	some := func(runner evidence.Runner) reading {
		return reading{kind: purpose.Tests, runner: runner, filtered: true}
	}
	chore := reading{kind: purpose.Chore}
	for command, want := range map[string]reading{
		"npx playwright test --reporter list -j 2":    tests("playwright"),
		"pnpm playwright test -c e2e/config.ts":       tests("playwright"),
		"npx playwright test --project chromium":      some("playwright"),
		"npx playwright test cart.spec.ts":            some("playwright"),
		"bunx playwright test --shard=2/3":            {kind: purpose.Tests, runner: "playwright", filtered: true, shard: 2},
		"npx playwright install --with-deps":          chore,
		"npx playwright merge-reports --reporter dot": chore,

		"npx cypress run --browser chrome": tests("cypress"),
		"yarn cypress run -s a.cy.js":      some("cypress"),
		"npx cypress verify":               chore,

		"bun test --coverage --preload ./setup.ts": tests("bun test"),
		"bun test cart":                 some("bun test"),
		"bun test -t adds":              some("bun test"),
		"bun run test":                  {kind: purpose.Tests, script: "test"},
		"bun --filter=web test":         {kind: purpose.Tests, script: "test", filtered: true},
		"bun install --frozen-lockfile": chore,

		"deno test -A --junit-path out.xml": tests("deno test"),
		"deno test --filter adds":           some("deno test"),
		"deno task test":                    {kind: purpose.Tests, script: "test"},
		"deno task --filter web test":       {kind: purpose.Tests, script: "test", filtered: true},
		"deno fmt --check":                  chore,
		"deno lint test":                    chore,

		"c8 ava --timeout 2m":       tests("ava"),
		"ava --match adds":          some("ava"),
		"jasmine --config j.json":   tests("jasmine"),
		"jasmine --filter=adds":     some("jasmine"),
		"karma start karma.conf.js": tests("karma"),

		"ng test --watch=false --browsers ChromeHeadless": tests(""),
		"ng test --code-coverage admin":                   some(""),
		"ng test --include '**/a.spec.ts'":                some(""),
		"ng build":                                        chore,
	} {
		c := purpose.Parse(command, "").Commands[0]
		got := reading{kind: c.Kind, runner: c.Runner(), filtered: c.RunsTests() && c.Filtered()}
		got.shard, _ = c.Shard()
		if c.RunsTests() {
			got.script, _ = c.PackageScript()
		}
		if got != want {
			t.Errorf("%s:\n got %+v\nwant %+v", command, got, want)
		}
	}
}
