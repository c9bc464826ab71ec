// Package ruby knows Ruby and RSpec.
package ruby

import (
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/junit"
	"github.com/greenproof/greenproof/internal/tool"
)

// RSpec is the runner's name in the evidence.
const RSpec evidence.Runner = "RSpec"

// Language is Ruby.
var Language = &tool.Language{Extensions: ".rb", Interpreters: "ruby"}

// Ecosystem holds Ruby's tools.
var Ecosystem = tool.Ecosystem{
	Languages: []*tool.Language{Language},
	Runners: []*tool.Runner{{
		Name: RSpec, Language: Language, Logs: []*console.Format{rspecLog},
		JUnit:  &junit.Dialect{Recognises: func(_ *junit.Tag, name string, _ int) bool { return rspecSuite.MatchString(name) }},
		Advice: tool.Advice{Names: "Upload the report of `rspec_junit_formatter`."},
	}},
	Programs: []*tool.Program{
		{
			Names: "rspec parallel_rspec", Runner: RSpec, Tests: tool.Always,
			// A dry run prints a pass for every example.
			Chore: func(args tool.Args) bool { return args.Has("--dry-run --init --version -v --help -h") },
			Flags: &tool.Flags{
				Selecting:  "-e --example -E --example-matches -t --tag -P --pattern --exclude-pattern --only-failures --next-failure",
				Valued:     "-f --format -o --out -r --require -I -O --options --order --seed --default-path --deprecation-out",
				Everything: "spec spec/ ./spec",
			},
		},
		{Names: "rails", Tests: tool.Goal("test")},
		{Names: "rake", Targets: tool.Targets},
		{Names: "bundle", Chore: tool.Subcommand(tool.UsualChores)},
	},
	Wrappers: []tool.Wrapper{{Words: "bundle exec"}},
	Chores:   "rubocop",

	Files: tool.Files{Archives: ".gem", Manifests: "Gemfile", Suites: ".rb"},
	Prose: tool.Prose{Names: "rspec", Launchers: "bundle exec", Commands: "rspec", Tools: "rake|rails"},
}

// rspecSuite is the name of a JUnit report's suite, with the number that parallel_tests gives a process.
var rspecSuite = lazyre.New(`^rspec\d*$`)
