// Package js knows JavaScript and TypeScript: their runners, package managers and task runners.
package js

import (
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/output"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/js/turbo"
)

// The runners' names.
const (
	Vitest   evidence.Runner = "vitest"
	Jest     evidence.Runner = "jest"
	Mocha    evidence.Runner = "mocha"
	NodeTest evidence.Runner = "node --test"
)

// runnerNames are the runners whose package a script's banner tells.
var runnerNames = []evidence.Runner{Vitest, Jest, Mocha, NodeTest}

// Ecosystem is JavaScript's.
var Ecosystem = tool.Ecosystem{
	Languages: []*tool.Language{Language},
	Runners: []*tool.Runner{
		{Name: Vitest, Language: Language, Logs: []*console.Format{vitestLog, vitestTAPLog}, JUnit: vitestDialect, Imports: "vitest"},
		{Name: NodeTest, Language: Language, Logs: []*console.Format{nodeTAPLog, nodeSpecLog}, JUnit: nodeDialect, Imports: "node:test", Subtests: tool.Nested},
		{Name: Jest, Language: Language, Logs: []*console.Format{jestLog}, JUnit: jestDialect, Imports: "@jest/globals", ListsFiles: true},
		{Name: Mocha, Language: Language, Logs: []*console.Format{mochaTAPLog, mochaLog}, JUnit: mochaDialect},
		{Name: "playwright", JUnit: playwrightDialect, Imports: "@playwright/test", Browser: true},
		{Name: "cypress", Imports: "cypress", Browser: true},
		{Name: "another JavaScript runner", Imports: "@wdio/globals detox bun:test ava tap tape uvu"},
		{Name: turbo.Name, Language: Language, Tasks: turbo.Tasks, Advice: turbo.Advice},
	},
	Programs: programs,
	Tokens:   []tool.Token{{Opening: "npm_", Rest: `[A-Za-z0-9]{36,}`}},
	Wrappers: wrappers,
	Chores: "eslint prettier biome oxlint tsc stylelint commitlint knip publint attw size-limit depcheck typedoc " +
		"semantic-release changeset surge gh-pages",
	Marks: []func(output.Tools) output.Marks{marks},
	Reports: []tool.Report{
		{Writers: "jest vitest", Sniff: sniffReport, Read: readReport},
		{Writers: "turbo", Sniff: turbo.Sniff, Read: turbo.Read},
	},

	Files: tool.Files{
		Installed: "node_modules", Private: ".pnpm-store .yarn .next",
		Built:    `lcov-report|\.(?:turbo|nx|next|nuxt|svelte-kit|vite|vite-temp)|.*\.tsbuildinfo`,
		Archives: ".vsix .xpi", Sources: components, Suites: extensions + " " + components,
		Helpers: `(?:jest|vitest)[._-]setup`, EventKeys: "source",
	},
	Settings: tool.Settings{
		Discovery: `(?:vitest|jest)\.(?:config|setup|workspace)\..+|\.mocharc.*`, Commands: `package\.json|(?:vite|playwright)\.config\..+`,
		Linters: `\.(?:eslint|prettier|stylelint|commitlint|lintstaged|release)(?:rc|ignore)(?:\.\w+)?|` +
			`(?:eslint|prettier|stylelint|commitlint)\.config\.\w+|\.?biome\.json[c5]?`,
		ExcludingFlags: "--testPathIgnorePatterns|--test-skip-pattern", OtherTools: `prettier|\bc8\b|\bnyc\b`,
		ExcludingKeys: "testPathIgnorePatterns testIgnore", Sections: "test mocha", OwnFiles: `\.mocharc.*`,
	},
	Names: tool.Names{
		Tests: "vitest jest mocha cypress playwright", Chores: "prettier eslint tsc", ChoreActions: "eslint prettier",
		Reports: "vitest jest mocha turbo", Builds: "node_modules storybook",
	},
	Prose: tool.Prose{
		Names: "jest vitest mocha npm node", Versioned: "node", Checks: "eslint prettier biome tsc typescript",
		Launchers: `npx|bunx|(?:pnpm|yarn)(?: exec)?`, Commands: `vitest(?: run)?|jest|mocha|node --test`,
		Tools:    `(?:npm|pnpm|yarn|bun)(?:(?: run)? turbo)?|turbo|nx|deno|playwright`,
		Harmless: `--runInBand|NODE_ENV=.*`, Summaries: []func(string) (tool.Pasted, bool){pastedNodeTotal, turbo.Pasted},
	},
	Sandbox: tool.Sandbox{
		Folders: "node_modules",
		// Package managers rewrite the last two in place.
		Pointers: `/\.bin/[^/]+|/node_modules/(?:\.[^/]+|\.pnpm/lock\.yaml)`,
		AbsentCode: `Cannot find (?:module|package)|ERR_MODULE_NOT_FOUND|Failed to (?:resolve import|load url)|does not provide an export named|` +
			`is not a (?:function|constructor)\b|ReferenceError: |\bSyntaxError\b|\berror TS\d+|[Mm]issing script`,
	},
}

var nodeTotalLine = lazyre.New(`^[ℹ#] (tests|pass|fail|skipped) (\d+)$`)

func pastedNodeTotal(line string) (tool.Pasted, bool) {
	return tool.Pasted{Plain: nodeTotalLine.ReplaceAllString(line, "$1: $2")}, nodeTotalLine.MatchString(line)
}
