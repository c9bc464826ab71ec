// Package ruby knows Ruby, RSpec, Minitest and Cucumber.
package ruby

import (
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/junit"
	"github.com/greenproof/greenproof/internal/tool"
)

// The runners' names in the evidence.
const (
	RSpec    evidence.Runner = "RSpec"
	Minitest evidence.Runner = "Minitest"
	Cucumber evidence.Runner = "Cucumber"
)

// Ecosystem holds Ruby's tools.
var Ecosystem = tool.Ecosystem{
	Languages: []*tool.Language{Language},
	Runners: []*tool.Runner{
		{
			Name: RSpec, Language: Language, Logs: []*console.Format{rspecLog},
			JUnit:  &junit.Dialect{Recognises: func(_ *junit.Tag, name string, _ int) bool { return rspecSuite.MatchString(name) }},
			Advice: tool.Advice{Names: "Add `--format json --out rspec.json` beside your usual format, and upload that file."},
		},
		{
			Name: Minitest, Language: Language, Logs: []*console.Format{minitestLog}, JUnit: minitestDialect,
			Advice: tool.Advice{
				Names:   "Run Minitest with `-v`, which under rake is `TESTOPTS=-v`.",
				Reasons: "For the reasons, run Minitest with `-v`, which under rake is `TESTOPTS=-v`.",
			},
		},
		// Its steps may be written in any language.
		{Name: Cucumber, Logs: []*console.Format{cucumberLog}, Advice: tool.Advice{Names: "Upload the report of `--format junit`."}},
	},
	Reports:  []tool.Report{{Writers: "RSpec", Sniff: sniffRSpecJSON, Read: readRSpecJSON}},
	Programs: programs,
	Wrappers: []tool.Wrapper{{Words: "bundle exec", Valued: "--gemfile"}, {Words: "bundler exec"}, {Words: "rbenv exec"}, {Words: "spring"}},
	Chores:   "rubocop standardrb brakeman bundler-audit bundle-audit erblint erb_lint haml-lint slim-lint reek srb steep yard importmap",
	Tokens:   []tool.Token{{Opening: "rubygems_", Rest: `[0-9a-f]{48}`}},

	Coverage: measuring,
	Files: tool.Files{
		Archives: ".gem", Suites: ".rb", Sources: ".rake .erb", Private: ".bundle", Helpers: `(?:spec|rails|test)_helper`,
	},
	Strictness: strictness,
	Settings: tool.Settings{
		Discovery: `\.rspec(?:_parallel)?|cucumber\.ya?ml`, Commands: `Rakefile`,
		Linters: `\.(?:rubocop(?:_todo)?|standard|reek)\.yml`, ExcludingFlags: `--exclude-pattern`,
	},
	Names: tool.Names{Tests: "rspec minitest cucumber", Chores: "rubocop standardrb brakeman", ChoreActions: "rubocop brakeman"},
	Prose: tool.Prose{
		Names: "rspec minitest cucumber ruby rails", Versioned: "ruby rails", Checks: "rubocop standardrb brakeman",
		Launchers: `bundle exec`, Commands: `(?:bin/)?rspec|(?:bin/)?rake spec`, Tools: `(?:bin/)?(?:rake|rails)`, Harmless: `(?:RAILS|RACK)_ENV=test`,
	},
	Sandbox: tool.Sandbox{
		Folders: ".bundle", AbsentCode: `cannot load such file`,
		MissingNames: `uninitialized constant (?:\S+::)?(?P<bare>\w+)|undefined (?:local variable or method .(?P<bare>\w+)|method .(?P<member>\w+))`,
	},
	Outlook: outlook,
}

// rspecSuite is the name of a JUnit report's suite, with the number that parallel_tests gives a process.
var rspecSuite = lazyre.New(`^rspec\d*$`)

// minitestDialect is that of minitest-reporters, minitest-ci and minitest-junit. They count
// assertions as PHPUnit does, but name a Ruby file.
var minitestDialect = &junit.Dialect{Wrote: func(t *junit.Tag) bool {
	return t.Raw("assertions") != nil && strings.HasSuffix(t.Get("file"), ".rb")
}}
