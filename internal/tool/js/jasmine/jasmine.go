// Package jasmine knows Jasmine as it runs under Node. In a browser, Karma reports for it.
package jasmine

import (
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/junit"
	"github.com/greenproof/greenproof/internal/tool"
)

// Name is the runner's.
const Name evidence.Runner = "jasmine"

// Runner is Jasmine.
var Runner = tool.Runner{
	Name: Name, Logs: []*console.Format{logFormat}, JUnit: dialect,
	Advice: tool.Advice{Names: "Add jasmine-spec-reporter, or upload the JUnit report of jasmine-reporters."},
}

// dialect is that of jasmine-reporters, which names no maker and never the real host.
var dialect = &junit.Dialect{Recognises: func(suite *junit.Tag, _ string, depth int) bool {
	counted := suite.Raw("disabled") != nil && suite.Raw("skipped") != nil
	return depth == 2 && counted && string(suite.Raw("hostname")) == "localhost"
}}

var flags = &tool.Flags{
	Selecting: "--filter --filter-path", Everything: "runSpecs spec spec/",
	Valued: "--config --helper --require --reporter --browser",
}

// Program is its command, and BrowserProgram the one that prints the same from a browser.
var (
	Program = &tool.Program{
		Names: "jasmine jasmine.js jasmine-ts", Runner: Name, Tests: tool.Always, Flags: flags,
		Chore: tool.Subcommand("init examples enumerate help version"),
	}
	BrowserProgram = &tool.Program{Names: "jasmine-browser-runner", Runner: Name, Tests: tool.Subcommand("runSpecs"), Flags: flags}
)
