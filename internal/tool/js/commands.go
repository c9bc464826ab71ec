package js

import (
	"strings"

	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/js/ava"
	"github.com/greenproof/greenproof/internal/tool/js/bun"
	"github.com/greenproof/greenproof/internal/tool/js/deno"
	"github.com/greenproof/greenproof/internal/tool/js/jasmine"
	"github.com/greenproof/greenproof/internal/tool/js/karma"
	"github.com/greenproof/greenproof/internal/tool/js/playwright"
)

var programs = append([]*tool.Program{
	{Names: "vitest vitest.mjs", Tests: tool.Always, Runner: Vitest, Selection: vitestSelection, Flags: &tool.Flags{
		Selecting: "-t --testNamePattern --changed --shard --project --exclude",
		Valued:    vitestValued,
		Affected:  "--changed", Related: "--changed related",
		Shards: []func(tool.Args) string{tool.ShardFlag("--shard")},
	}},
	{Names: "jest jest.js", Tests: tool.Always, Runner: Jest, Flags: jestFlags, Selection: jestSelection},
	{Names: "react-scripts", Tests: tool.Goal("test"), Runner: Jest, Flags: jestFlags},
	{Names: "mocha _mocha", Tests: tool.Always, Runner: Mocha, Selection: mochaSelection, Flags: &tool.Flags{
		Selecting: "-g --grep --fgrep --ignore --exclude", Valued: mochaValued,
	}},
	{Names: "node tsx", Tests: func(args tool.Args) bool { return args.Has("--test") }, Runner: NodeTest, Selection: nodeSelection, Flags: &tool.Flags{
		Selecting: "--test-name-pattern --test-skip-pattern --test-only --test-shard",
		Valued:    nodeValued,
		Shards:    []func(tool.Args) string{tool.ShardFlag("--test-shard")},
	}},
	{
		Names: "cypress", Tests: tool.Subcommand("run"), Runner: Cypress, Chore: tool.Subcommand("install verify info cache version"),
		Filtered: func(args tool.Args) bool { return args.HasFlag("-s --spec --parallel") },
	},
	// Its tests run under Karma, Vitest or Jest.
	{
		Names: "ng", Tests: tool.Goal("test e2e"), Chore: tool.Subcommand("build lint"),
		Filtered: func(args tool.Args) bool {
			return args.HasFlag("--include --exclude --filter --project") || len(args.Operands(ngValued)) > 1
		},
	},
	playwright.Program, deno.Program, ava.Program, jasmine.Program, jasmine.BrowserProgram, karma.Program,
	{Names: "next vite", Chore: tool.Subcommand(tool.UsualChores)},
	packageManager("npm"), packageManager("pnpm"), packageManager("yarn"), bunProgram(),
}, taskPrograms...)

// The flags that take the next word.
const (
	vitestValued words.List = "-c -r --config --reporter --outputFile --maxWorkers --pool --environment --retry"
	jestValued   words.List = "-c --config --reporters --outputFile --maxWorkers"
	mochaValued  words.List = "-r -j -n -t --config --reporter --timeout --require --import"
	nodeValued   words.List = "-r --require --import --test-reporter --test-reporter-destination"
	ngValued     words.List = "-c --configuration --browsers --reporters --karma-config --ts-config"
)

var jestFlags = &tool.Flags{
	Selecting: "-t --testNamePattern --testPathPattern --testPathPatterns --testPathIgnorePatterns --onlyChanged " +
		"--changedSince --findRelatedTests --shard --selectProjects --filter",
	Valued:   jestValued,
	Affected: "--changedSince --onlyChanged", Related: "--changedSince --onlyChanged --findRelatedTests",
}

var wrappers = []tool.Wrapper{
	{Words: "cross-env"},
	{Words: "dotenv", Valued: "-e -v -c"},
	{Words: "corepack"},
	{Words: "npx", Valued: "-p --package"},
	{Words: "bunx"},
	{Words: "bun x"},
	{Words: "npm exec", Valued: "-p --package -w --workspace"},
	{Words: "pnpm exec"},
	{Words: "pnpm dlx"},
	{Words: "yarn exec"},
	{Words: "yarn dlx"},
	{Words: "nyc", Valued: measuringValued + " -i --require --nycrc-path --cwd -t --temp-dir"},
	{Words: "c8", Valued: measuringValued + " -c --config --src -o --reports-dir --temp-directory"},
}

// measuringValued are the flags that nyc and c8 share.
const measuringValued words.List = "-r --reporter -x --exclude -n --include -e --extension --report-dir --lines --statements --functions --branches"

const (
	managerValued words.List = "--filter -F -C --dir --prefix --cwd --workspace --include --exclude --from -j --jobs --reporter --workspace-concurrency"
	selectorFlags words.List = "--filter -F -C --dir --prefix --cwd --workspace --workspaces -ws -r --recursive"
	// choreCommands are a manager's own. Its otherCommands may run anything.
	choreCommands words.List = "install i ci add remove update up pack audit config cache store link " +
		"version view info list ls init create fetch dedupe outdated rebuild set why prune"
	otherCommands words.List = "exec dlx x publish"
)

func packageManager(name string) *tool.Program {
	return &tool.Program{
		Names:  words.List(name),
		Script: func(args tool.Args) (tool.ScriptCall, bool) { return scriptCall(name, args) },
		Chore: func(args tool.Args) bool {
			call, isScript := scriptCall(name, args)
			return !isScript && !otherCommands.Has(call.Script)
		},
	}
}

// bunProgram is a package manager, but "bun test" starts its own runner and no script.
func bunProgram() *tool.Program {
	manager := packageManager("bun")
	return &tool.Program{
		Names: manager.Names, Tests: bun.RunsTests, Runner: bun.Name, Flags: bun.Flags, Chore: manager.Chore,
		Script: func(args tool.Args) (tool.ScriptCall, bool) {
			call, isScript := manager.Script(args)
			return call, isScript && !bun.RunsTests(args)
		},
	}
}

func scriptCall(manager string, args tool.Args) (call tool.ScriptCall, isScript bool) {
	explicit := false
	for i := 0; i < len(args); i++ {
		arg := args[i]
		flag, _, _ := strings.Cut(arg, "=")
		npmWorkspace := manager == "npm" && flag == "-w"
		yarnWorkspace := manager == "yarn" && call.Script == "" && strings.HasPrefix(arg, "workspace")
		managerTakesFlags := call.Script == "" || manager == "npm"
		switch {
		case arg == "--":
			call.Args = append(call.Args, args[i+1:]...)
			i = len(args)
		case yarnWorkspace, managerTakesFlags && strings.HasPrefix(arg, "-"):
			if takesValue := managerValued.Has(arg) || yarnWorkspace || npmWorkspace && arg == flag; takesValue && i+1 < len(args) {
				i++
				arg += "=" + args[i]
			}
			if selectorFlags.Has(flag) || npmWorkspace || yarnWorkspace {
				call.Selectors = append(call.Selectors, arg)
			}
		case call.Script != "":
			call.Args = append(call.Args, arg)
		case !explicit && words.List("run run-script").Has(arg):
			explicit = true
		default:
			call.Script = arg
		}
	}
	// The other managers start an installed program by its bare name.
	if manager != "npm" {
		call.Program = call.Script
	}
	switch {
	case explicit:
		return call, call.Script != ""
	case call.Script == "exec" && len(call.Args) > 0:
		call.Program, call.Args = call.Args[0], call.Args[1:]
	case call.Script == "t":
		call.Script = "test"
	}
	return call, call.Script != "" && !(choreCommands + " " + otherCommands).Has(call.Script)
}
