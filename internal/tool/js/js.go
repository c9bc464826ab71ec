// Package js knows JavaScript and TypeScript: their runners, package managers and task runners.
package js

import (
	"slices"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/output"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/js/turbo"
)

// Ecosystem is JavaScript's.
var Ecosystem = tool.Ecosystem{
	Languages: []*tool.Language{Language},
	Runners:   slices.Concat(testRunners, taskRunners),
	Programs:  programs,
	Tokens:    []tool.Token{{Opening: "npm_", Rest: `[A-Za-z0-9]{36,}`}},
	Wrappers:  wrappers,
	Chores: "eslint prettier biome oxlint tsc stylelint commitlint knip publint attw size-limit depcheck typedoc " +
		"semantic-release changeset surge gh-pages",
	Marks:   []func(output.Tools) output.Marks{marks},
	Reports: slices.Concat(testReports, taskReports),

	Files: tool.Files{
		Installed: "node_modules", Private: ".pnpm-store .yarn .next",
		Built:    `lcov-report|\.(?:turbo|nx|next|nuxt|svelte-kit|vite|vite-temp)|.*\.tsbuildinfo`,
		Archives: ".vsix .xpi", Sources: components, Suites: extensions + " " + components,
		Helpers: `(?:jest|vitest)[._-]setup`, EventKeys: "source",
	},
	Strictness: strictness,
	Settings: tool.Settings{
		Discovery: `(?:vitest|jest)\.(?:config|setup|workspace)\..+|\.mocharc.*|ava\.config\..+|karma\.conf\..+|jasmine\.(?:json|mjs)`,
		Commands:  `package\.json|(?:vite|playwright|cypress)\.config\..+|deno\.jsonc?|bunfig\.toml`,
		Linters: `\.(?:eslint|prettier|stylelint|commitlint|lintstaged|release)(?:rc|ignore)(?:\.\w+)?|` +
			`(?:eslint|prettier|stylelint|commitlint)\.config\.\w+|\.?biome\.json[c5]?`,
		ExcludingFlags: "--testPathIgnorePatterns|--test-skip-pattern|--grep-invert|--path-ignore-patterns", OtherTools: `prettier|\bc8\b|\bnyc\b`,
		ExcludingKeys: "testPathIgnorePatterns testIgnore excludeSpecPattern pathIgnorePatterns", Sections: "test mocha", OwnFiles: `\.mocharc.*`,
	},
	Names: tool.Names{
		Tests: "vitest jest mocha cypress playwright ava jasmine karma", Chores: "prettier eslint tsc", ChoreActions: "eslint prettier",
		Reports: "vitest jest mocha turbo", Builds: "node_modules storybook",
	},
	Prose: tool.Prose{
		Names: "jest vitest mocha npm node bun deno ava jasmine karma", Versioned: "node bun deno", Checks: "eslint prettier biome tsc typescript",
		Launchers: `npx|bunx|(?:pnpm|yarn)(?: exec)?`, Commands: `vitest(?: run)?|jest|mocha|node --test|cypress run|karma start`,
		Tools:    `(?:npm|pnpm|yarn|bun)(?:(?: run)? turbo)?|turbo|nx|deno(?: task)?|playwright|ng`,
		Harmless: `--runInBand|NODE_ENV=.*`, Summaries: []func(string) (tool.Pasted, bool){pastedNodeTotal, turbo.Pasted},
	},
	Sandbox: tool.Sandbox{
		Folders: "node_modules",
		// Package managers rewrite the last two in place.
		Pointers: `/\.bin/[^/]+|/node_modules/(?:\.[^/]+|\.pnpm/lock\.yaml)`,
		AbsentCode: `Cannot find (?:module|package)|ERR_MODULE_NOT_FOUND|Failed to (?:resolve import|load url)|does not provide an export named|` +
			`\.default\)? is not a (?:function|constructor)\b|Named export '\w+' not found|instanceof assertion needs a constructor|\berror TS\d+|[Mm]issing script`,
		MissingNames: `(?:(?P<member>[\w$]+)\)?|\[(?P<bare>\w+)\]) is not a (?:function|constructor)\b|ReferenceError: (?P<bare>[\w$]+) is not defined|` +
			`Cannot read properties of undefined \(reading '(?P<ofUndefined>[\w$]+)'\)|` +
			`[Pp]roperty .(?P<member>[\w$]+). (?:does not exist in the provided|is not defined on the) |^\W*Error: (?P<member>[\w$]+) does not exist$`,
	},
	Outlook:  outlook,
	Coverage: measuring,
}

var nodeTotalLine = lazyre.New(`^[ℹ#] (tests|pass|fail|skipped) (\d+)$`)

func pastedNodeTotal(line string) (tool.Pasted, bool) {
	return tool.Pasted{Plain: nodeTotalLine.ReplaceAllString(line, "$1: $2")}, nodeTotalLine.MatchString(line)
}
