// Package deno knows Deno's test runner.
package deno

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/junit"
	"github.com/greenproof/greenproof/internal/tool"
)

// Name is the runner's.
const Name evidence.Runner = "deno test"

// Runner is the one that is built into Deno. Its steps are subtests.
var Runner = tool.Runner{
	Name: Name, Logs: []*console.Format{logFormat}, JUnit: dialect, Subtests: tool.Nested,
	Imports: "Deno.test @std/testing/bdd jsr:@std/testing/bdd",
	Advice:  tool.Advice{Names: "Run `deno test` with its default reporter, or upload the report of `--junit-path`."},
}

// Program is its command. "deno task NAME" starts a script.
var Program = &tool.Program{
	Names: "deno", Runner: Name, Tests: tool.Subcommand("test"),
	Chore: tool.Subcommand("lint fmt check doc cache install add remove outdated info compile bundle coverage publish audit upgrade types"),
	Script: func(args tool.Args) (tool.ScriptCall, bool) {
		if len(args) == 0 || args[0] != "task" {
			return tool.ScriptCall{}, false
		}
		rest := args[1:].AfterFlags("-c --config --cwd -f --filter")
		if len(rest) == 0 {
			return tool.ScriptCall{}, false
		}
		call := tool.ScriptCall{Script: rest[0], Args: rest[1:]}
		if own := args[:len(args)-len(rest)]; own.HasFlag("--cwd -f --filter") {
			call.Selectors = []string{"--filter=" + strings.Join(own.Values("--cwd -f --filter"), ",")}
		}
		return call, true
	},
	Flags: &tool.Flags{
		Selecting: "--filter --ignore --shard --changed --related",
		Valued:    "-c --config --import-map --reporter --junit-path --preload --location --cert --ext",
		Affected:  "--changed", Related: "--changed --related",
		Shards: []func(tool.Args) string{tool.ShardFlag("--shard")},
	},
}

var dialect = &junit.Dialect{Recognises: junit.Named("deno test"), Finish: partSteps}

// partSteps takes the steps out of the counts, as the log does. The report lists
// each as a case named "test > step", at times under the file of a library.
func partSteps(e *evidence.Execution) {
	named := map[string]bool{}
	for _, test := range e.Tests {
		if test.Suite == "" {
			named[test.Name] = true
		}
	}
	isStep := func(test evidence.Test) bool {
		outermost, _, _ := strings.Cut(test.Suite, console.SuiteSeparator)
		return test.Suite != "" && named[outermost]
	}
	if !e.AllTests || !slices.ContainsFunc(e.Tests, isStep) {
		return
	}
	var kept []evidence.Test
	var counts evidence.Counts
	files := map[string]*evidence.Counts{}
	for _, test := range e.Tests {
		if isStep(test) {
			if e.Subtests.Record(test.Outcome); test.Outcome == evidence.Passed {
				continue
			}
		} else {
			if files[test.File] == nil {
				files[test.File] = new(evidence.Counts)
			}
			counts.Record(test.Outcome)
			files[test.File].Record(test.Outcome)
		}
		kept = append(kept, test)
	}
	if counts.Failed+counts.Errors == 0 && e.Subtests.Failed+e.Subtests.Errors > 0 {
		// A failed step fails its test, so these were tests with a " > " in their names.
		e.Subtests = evidence.Counts{}
		return
	}
	e.Tests, e.Counts = kept, counts
	e.Files = slices.DeleteFunc(e.Files, func(file evidence.TestFile) bool { return files[file.Path] == nil })
	for i, file := range e.Files {
		e.Files[i].Counts = *files[file.Path]
	}
}
