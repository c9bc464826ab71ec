// Package karma knows Karma, which runs Jasmine's or Mocha's tests in browsers.
package karma

import (
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/junit"
	"github.com/greenproof/greenproof/internal/tool"
)

// Name is the runner's.
const Name evidence.Runner = "karma"

// Runner is Karma. A test counts once in each browser.
var Runner = tool.Runner{
	Name: Name, Logs: []*console.Format{logFormat}, JUnit: dialect,
	Advice: tool.Advice{Names: "Add karma-spec-reporter or karma-mocha-reporter, or upload the report of karma-junit-reporter."},
}

// Program is its command. The operand is a configuration file.
var Program = &tool.Program{
	Names: "karma", Runner: Name, Tests: tool.Subcommand("start run"), Chore: tool.Subcommand("init stop"),
	Filtered: func(args tool.Args) bool { return args.HasFlag("--grep") },
}

var dialect = &junit.Dialect{
	Property: func(t *junit.Tag) junit.Remark { return junit.Remark{Own: string(t.Raw("name")) == "browser.fullName"} },
	// The class is the browser and the suites, which the name repeats.
	Locate: func(_, _ string) junit.Place { return junit.Place{} },
}
