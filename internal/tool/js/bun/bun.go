// Package bun knows Bun's test runner.
package bun

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/junit"
	"github.com/greenproof/greenproof/internal/tool"
)

// Name is the runner's.
const Name evidence.Runner = "bun test"

// Runner is the one that is built into Bun.
var Runner = tool.Runner{
	Name: Name, Logs: []*console.Format{logFormat}, JUnit: dialect, Imports: "bun:test",
	Advice: tool.Advice{Names: "Run `bun test` without `--dots` and `--only-failures`, or upload its JUnit report."},
}

// Flags are those of "bun test".
var Flags = &tool.Flags{
	Selecting: "-t --test-name-pattern --only --shard --changed --path-ignore-patterns",
	Valued: "-c --config --cwd -r --preload --timeout --reporter --reporter-outfile --coverage-reporter --coverage-dir " +
		"--env-file --conditions --define --tsconfig-override",
	Affected: "--changed", Related: "--changed",
	Shards: []func(tool.Args) string{tool.ShardFlag("--shard")},
}

// RunsTests reports whether Bun is asked for its own runner. "bun run test" starts a script instead.
func RunsTests(args tool.Args) bool {
	operands := args.Operands(Flags.Valued)
	return len(operands) > 0 && operands[0] == "test" && !args.HasFlag("--filter -F --workspaces")
}

// The names that Bun gives to what fails outside a test.
const (
	hookName  = "(unnamed)"
	errorName = "(unhandled error)"
)

var dialect = &junit.Dialect{
	Recognises: junit.Named("bun test"),
	// The class lists the describe blocks from the inside out. Some versions escape it twice.
	Locate: func(class, file string) junit.Place {
		suites := strings.Split(strings.ReplaceAll(class, "&gt;", ">"), console.SuiteSeparator)
		slices.Reverse(suites)
		return junit.Place{File: file, Suite: strings.Join(suites, console.SuiteSeparator), OwnFile: true}
	},
	Revise: func(s junit.Suite) {
		for i := s.First; i < len(s.Tests); i++ {
			switch test := &s.Tests[i]; {
			case test.Outcome == evidence.Skipped && test.Message == "TODO":
				test.Outcome, test.Message = evidence.Todo, ""
			case test.Outcome == evidence.Failed && (test.Name == hookName || test.Name == errorName):
				test.Outcome = evidence.Errored
			}
		}
	},
}
