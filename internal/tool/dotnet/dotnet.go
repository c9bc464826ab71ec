// Package dotnet knows the languages of .NET, dotnet test, and the reports of its test frameworks.
package dotnet

import (
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/junit"
	"github.com/greenproof/greenproof/internal/tool"
)

// DotnetTest is the runner's name, whatever the platform and the test framework.
const DotnetTest evidence.Runner = "dotnet test"

const namesAdvice = "Add `--logger trx`, or `--report-trx` under Microsoft.Testing.Platform, and upload the `.trx` files."

// Ecosystem holds what is known of them.
var Ecosystem = tool.Ecosystem{
	Languages: []*tool.Language{Language},
	Runners: []*tool.Runner{{
		Name: DotnetTest, Language: Language, Logs: []*console.Format{vstestLog, platformLog}, Unit: tool.ByTarget,
		// This is the dialect of JunitXml.TestLogger.
		JUnit:  &junit.Dialect{Recognises: func(_ *junit.Tag, name string, _ int) bool { return strings.HasSuffix(name, ".dll") }},
		Advice: tool.Advice{Names: namesAdvice, Reasons: "For the reasons, add `--logger trx` and upload the `.trx` files."},
	}},
	Reports: []tool.Report{
		{Writers: "VSTest", Sniff: sniffTRX, Read: readTRX},
		{Writers: "NUnit", Sniff: sniffNUnit, Read: readNUnit},
		{Writers: "xUnit.net", Sniff: sniffXUnit, Read: readXUnit},
	},
	Programs: []*tool.Program{
		{Names: "dotnet", Runner: DotnetTest, Tests: runsTests, Chore: isChore, Filtered: isFiltered, Selection: selection},
		{Names: "vstest.console", Runner: DotnetTest, Tests: tool.Always, Filtered: isFiltered},
		{
			Names: "nunit3-console nunit-console xunit.console", Runner: DotnetTest, Tests: tool.Always, Filtered: isFiltered,
			Upload: "Upload its XML report.",
		},
	},
	Wrappers: []tool.Wrapper{
		{Words: "dotnet-coverage collect", Valued: "-f --output-format -o --output -s --settings"},
	},
	Chores: "nuget csharpier fantomas reportgenerator dotnet-format dotnet-sonarscanner docfx",

	Coverage:   measuring,
	Files:      tool.Files{Archives: ".nupkg .snupkg", Sources: ".razor .cshtml .xaml", Built: "obj|TestResults"},
	Strictness: strictness,
	Settings:   tool.Settings{Discovery: `.*\.runsettings|.*\.slnf`, Linters: `\.globalconfig|stylecop\.json|\.csharpierrc(?:\.\w+)?`},
	Names:      tool.Names{Reports: "trx nunit"},
	Prose: tool.Prose{
		Names: "dotnet xunit nunit mstest", Versioned: "net dotnet", Checks: "csharpier", Tools: "dotnet", Harmless: `--no-(?:build|restore)`,
		Summaries: []func(string) (tool.Pasted, bool){pastedTotals},
	},
	Sandbox: tool.Sandbox{AbsentCode: `error (?:CS|FS|BC)\d+:`},
	Outlook: outlook,
}

// operands are the subcommand and what it is given.
func operands(args tool.Args) []string {
	return args.Operands("-c --configuration -f --framework -l --logger -v --verbosity -r --runtime -a --arch --os -s --settings -e --environment " +
		"-o --output -d --diag -p --property --collect --results-directory --test-adapter-path --artifacts-path --filter")
}

func runsTests(args tool.Args) bool {
	given := operands(args)
	if len(given) == 0 {
		return false
	}
	switch given[0] {
	case "test", "vstest":
		return true
	case "run":
		// A test project of Microsoft.Testing.Platform is a program.
		return slices.ContainsFunc(args.Values("--project"), func(project string) bool { return namesTests(projectName(project)) })
	case "dotcover", "coverage", "retest":
		return slices.ContainsFunc(given, func(word string) bool {
			return word == "test" || word == "retest" || strings.HasPrefix(word, "dotnet test")
		})
	default:
		return false
	}
}

func isChore(args tool.Args) bool {
	const chores words.List = "build restore format publish pack clean tool nuget workload new sln add list package ef dev-certs build-server " +
		"csharpier fantomas sonarscanner reportgenerator outdated"
	given := operands(args)
	if len(given) == 0 {
		return args.Has("--info --version --list-sdks --list-runtimes")
	}
	// A tool may be anything, and a build may be told to run the test target.
	mayTest := given[0] == "tool" && args.Has("run") || slices.ContainsFunc(args, func(arg string) bool {
		flag, target, _ := strings.Cut(strings.ToLower(arg), ":")
		return words.List("-t /t -target /target --target").Has(flag) && strings.Contains(target, "test")
	})
	return chores.Has(given[0]) && !mayTest || given[0] == "test" && args.Has("-t --list-tests")
}

// isFiltered holds for a filter, and for one project. A solution is everything.
func isFiltered(args tool.Args) bool {
	hasFilter := slices.ContainsFunc(args, func(arg string) bool {
		flag := strings.ToLower(strings.TrimLeft(arg, "-/"))
		isFlag := len(flag) < len(arg)
		return isFlag && (strings.HasPrefix(flag, "filter") || strings.HasPrefix(flag, "testcasefilter") || strings.HasPrefix(flag, "tests:"))
	})
	return hasFilter || args.HasFlag("--treenode-filter --where --project --test-modules") || slices.ContainsFunc(operands(args), func(word string) bool {
		isProject := words.List(".csproj .fsproj .vbproj .dll .slnf").Has(path.Ext(word))
		isSetting := strings.ContainsAny(word, "=:") || strings.HasPrefix(word, "$")
		return isProject || !isSetting && !words.List(".sln .slnx .trx .xml").Has(path.Ext(word)) && namesOneProject(word)
	})
}

// namesOneProject tells Shop.Tests from a folder such as "tests" or "backend", which may hold a solution.
func namesOneProject(folder string) bool {
	name := path.Base(slash.From(folder))
	return namesTests(name) && !words.List("test tests vstest retest").Has(strings.ToLower(name))
}

func pastedTotals(line string) (tool.Pasted, bool) {
	counts, ok := totalsIn(buildTotals, line)
	return tool.PastedCounts(counts), ok
}
