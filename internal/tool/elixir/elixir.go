// Package elixir knows Elixir, Mix and ExUnit.
package elixir

import (
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/junit"
	"github.com/greenproof/greenproof/internal/tool"
)

// ExUnit is the runner's name in the evidence.
const ExUnit evidence.Runner = "ExUnit"

// Language is Elixir.
var Language = &tool.Language{
	Extensions: ".ex .exs", Interpreters: "elixir",
	Packaging: &tool.Packaging{
		Manifests: "mix.exs", Companions: `mix\.lock`, Find: findApps,
		TestCommand: func(apps []*tool.Package) []string { return []string{"mix", "test", path.Join(apps[0].Dir, "test")} },
	},
	IsTest: isTestFile,
	Naming: tool.Naming{Titles: true},
	Advice: tool.Advice{Names: namesAdvice},
}

const namesAdvice = "Run `mix test --trace`, or upload the report of `junit_formatter`."

// Ecosystem holds what is known of them.
var Ecosystem = tool.Ecosystem{
	Languages: []*tool.Language{Language, {Extensions: ".erl"}},
	Runners: []*tool.Runner{{
		Name: ExUnit, Language: Language, Logs: []*console.Format{exunitLog}, JUnit: dialect, Unit: tool.ByTarget,
		Advice: tool.Advice{Names: namesAdvice, Reasons: "For the reasons, upload the report of `junit_formatter`."},
	}},
	Programs: []*tool.Program{{Names: "mix", Runner: ExUnit, Tests: runsTests, Chore: isChore, Filtered: isFiltered}},

	Files:    tool.Files{Built: "_build", Helpers: "test_helper"},
	Settings: tool.Settings{Linters: `\.(?:formatter|credo|dialyzer_ignore)\.exs`},
	Names:    tool.Names{Chores: "credo dialyzer"},
	Prose: tool.Prose{
		Names: "elixir exunit", Versioned: "elixir", Checks: "credo dialyzer sobelow", Tools: "mix", Harmless: `MIX_ENV=test|--warnings-as-errors`,
		Summaries: []func(string) (tool.Pasted, bool){pastedTotals},
	},
	Sandbox: tool.Sandbox{AbsentCode: `CompileError`, MissingNames: `function \S+\.(?P<member>\w+)[?!]?/\d+ is undefined`},
	Outlook: outlook,
}

// tasks returns each task with its arguments. "mix do" takes several.
func tasks(args tool.Args) (all []tool.Args) {
	if len(args) == 0 || args[0] != "do" {
		return []tool.Args{args}
	}
	line := strings.ReplaceAll(strings.Join(args[1:].AfterFlags("--app"), " "), " + ", ", ")
	return list.Map(strings.Split(line, ", "), func(task string) tool.Args { return strings.Fields(task) })
}

// isTestTask also holds for an alias such as test.ci, and for excoveralls, which runs the tests itself.
func isTestTask(task tool.Args) bool {
	if len(task) == 0 {
		return false
	}
	group, _, _ := strings.Cut(task[0], ".")
	return words.List("test coveralls").Has(group) && !words.List("test.coverage test.setup test.reset").Has(task[0])
}

func runsTests(args tool.Args) bool { return slices.ContainsFunc(tasks(args), isTestTask) }

func isChore(args tool.Args) bool {
	const chores words.List = "deps local hex archive compile format credo dialyzer sobelow docs xref release ecto assets phx gettext clean esbuild tailwind"
	return list.All(tasks(args), func(task tool.Args) bool {
		if len(task) == 0 {
			return false
		}
		group, _, _ := strings.Cut(task[0], ".")
		return chores.Has(group) || task[0] == "test.coverage"
	})
}

var flags = tool.Flags{
	Selecting: "--only --exclude --failed --stale --partitions --name-pattern -n",
	Valued:    "--include --formatter --export-coverage --import-cover --flagname -o --output-dir",
}

func isFiltered(args tool.Args) bool {
	return args.HasFlag("--app") || slices.ContainsFunc(tasks(args), func(task tool.Args) bool { return isTestTask(task) && flags.Selects(task[1:]) })
}

func isTestFile(file string) bool { return strings.HasSuffix(file, "_test.exs") }

var appSetting = lazyre.New(`(?:\bapp:|@app)\s+:(\w+)`)

func findApps(repo tool.Repository) []*tool.Package {
	apps := slices.DeleteFunc(tool.ProjectsWithTests(repo, isTestFile), func(app *tool.Package) bool { return slash.Under(app.Dir, "deps _build") })
	for _, app := range apps {
		// An umbrella's apps are named after their folders.
		if path.Base(path.Dir(app.Dir)) == "apps" {
			app.Name = path.Base(app.Dir)
		}
		manifest, _ := repo.Manifest(app.Dir, "mix.exs")
		if match := appSetting.FindSubmatch(manifest); match != nil {
			app.Name = string(match[1])
		}
		app.Loose = app.Loose || strings.Contains(string(manifest), "apps_path:")
	}
	return apps
}

// dialect is that of junit_formatter.
var dialect = &junit.Dialect{
	Recognises: func(_ *junit.Tag, name string, _ int) bool { return strings.HasPrefix(name, "Elixir.") },
	Locate: func(class, file string) junit.Place {
		file, _ = console.CutLineNumber(file)
		return junit.Place{File: file, Suite: strings.TrimPrefix(class, "Elixir.")}
	},
	Finish: func(run *evidence.Execution) {
		// It writes a test that a tag left out as a skip.
		run.Tests = slices.DeleteFunc(run.Tests, func(test evidence.Test) bool {
			excluded := test.Outcome == evidence.Skipped && strings.HasPrefix(test.Message, "due to ") && strings.HasSuffix(test.Message, " filter")
			if excluded {
				run.Counts.Skipped, run.Counts.Deselected, run.Files = run.Counts.Skipped-1, run.Counts.Deselected+1, nil
			}
			return excluded
		})
		for i := range run.Tests {
			run.Tests[i].Name = ownName(run.Tests[i].Name)
		}
	},
}

// pastedTotals reads the totals in a description, if they count doctests or leave tests out.
func pastedTotals(line string) (tool.Pasted, bool) {
	counts, ok := parseTotals(line)
	return tool.PastedCounts(counts), ok && words.List("doctest doctests property properties excluded invalid").HasAny(words.Of(line))
}
