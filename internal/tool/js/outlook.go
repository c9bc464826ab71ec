package js

import (
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/js/ava"
	"github.com/greenproof/greenproof/internal/tool/js/bun"
	"github.com/greenproof/greenproof/internal/tool/js/deno"
	"github.com/greenproof/greenproof/internal/tool/js/jasmine"
	"github.com/greenproof/greenproof/internal/tool/js/karma"
	"github.com/greenproof/greenproof/internal/tool/js/playwright"
)

var outlook = tool.Outlook{
	Displays: []tool.Display{
		{
			Runner: Vitest, Log: tool.Counts, Settings: "vitest.config.ts vitest.config.mts vitest.config.js vitest.config.mjs vite.config.ts vite.config.js",
			Switches: []tool.Switch{{Flag: `--reporter[= ]verbose`, Setting: `reporters:.*verbose`, Shows: tool.TestNames}, coverageTable},
			Advice:   map[tool.Detail]string{tool.TestNames: "Add `--reporter=verbose`.", tool.Coverage: "Add `--coverage`, which needs @vitest/coverage-v8."},
		},
		{
			Runner: Jest, Log: tool.Counts, Settings: "jest.config.js jest.config.ts jest.config.cjs jest.config.mjs jest.config.json",
			Switches: []tool.Switch{{Flag: `--verbose`, Setting: `verbose"?: *true`, Shows: tool.TestNames}, coverageTable},
			Advice:   map[tool.Detail]string{tool.TestNames: "Add `--verbose`.", tool.Coverage: "Add `--coverage`."},
		},
		{
			Runner: Mocha, Log: tool.Named,
			Switches: []tool.Switch{briefReporter, coverageTable},
			Advice:   map[tool.Detail]string{tool.TestNames: "Use `--reporter spec`.", tool.Coverage: underC8},
		},
		{Runner: NodeTest, Log: tool.Named | tool.SkipReasons, Switches: []tool.Switch{coverageTable}, Advice: map[tool.Detail]string{tool.Coverage: underC8}},
		{Runner: ava.Name, Log: tool.Named, Switches: []tool.Switch{coverageTable}, Advice: map[tool.Detail]string{tool.Coverage: underC8}},
		{Runner: Tape, Log: tool.Named, Switches: []tool.Switch{coverageTable}, Advice: map[tool.Detail]string{tool.Coverage: underC8}},
		{Runner: NodeTap, Log: tool.Named, Switches: []tool.Switch{briefReporter}},
		{
			Runner: playwright.Name, Log: tool.Counts, Settings: "playwright.config.ts playwright.config.js",
			Switches: []tool.Switch{{Flag: `--reporter[= ]\S*list\S*`, Setting: `reporter:[^:]*['"]list['"]`, Shows: tool.TestNames}},
		},
		{Runner: Cypress, Log: tool.Named, Switches: []tool.Switch{briefReporter}},
		{Runner: bun.Name, Log: tool.Named, Switches: []tool.Switch{{Flag: `--dots|--only-failures`, Hides: tool.TestNames}}},
		{Runner: deno.Name, Log: tool.Named, Switches: []tool.Switch{briefReporter}},
		{Runner: jasmine.Name, Log: tool.Counts},
		{Runner: karma.Name, Log: tool.Counts},
	},
	Recipes: []tool.Recipe{
		{Programs: "npm pnpm yarn bun", Files: manifestFile, Scripts: managerScripts},
		{Programs: "turbo lerna nx", Scripts: taskScripts},
		{Programs: "npm-run-all run-s run-p", Files: manifestFile, Scripts: listedScripts},
	},
}

const underC8 = "Start it through `c8`, which prints the lines that did not run."

var briefReporter = tool.Switch{Flag: `(?:-R|--reporter)[= ](?:dot|min|progress|terse|junit)`, Hides: tool.TestNames}

var coverageTable = tool.Switch{Flag: `--coverage(?:\.enabled)?(?:=true)?|c8|nyc`, Setting: `collectCoverage"?: *true`, Shows: tool.Coverage}
