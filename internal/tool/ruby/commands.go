package ruby

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/tool"
)

var programs = []*tool.Program{
	{
		Names: "rspec turbo_tests", Runner: RSpec, Tests: tool.Always, Flags: rspecFlags, Selection: rspecSelection,
		// A dry run prints a pass for every example.
		Chore: func(args tool.Args) bool { return args.Has("--dry-run --init --version -v --help -h") },
	},
	{Names: "parallel_rspec", Runner: RSpec, Tests: tool.Always, Filtered: choosesGroup},
	{Names: "parallel_test", Runner: Minitest, Tests: tool.Always, Filtered: choosesGroup},
	{Names: "parallel_cucumber", Runner: Cucumber, Tests: tool.Always, Filtered: choosesGroup},
	{Names: "minitest", Runner: Minitest, Tests: tool.Always, Filtered: minitestFlags.Selects},
	{
		Names: "cucumber cucumber-js behat", Runner: Cucumber, Tests: tool.Always,
		Filtered: (&tool.Flags{
			Selecting: "-t --tags -n --name", Everything: "features features/",
			Valued: "-f --format -o --out -r --require -p --profile --retry --order --parallel --config",
		}).Selects,
	},
	{Names: "rails", Targets: railsTasks, Chore: onlyPrepares, Filtered: railsFiltered},
	{Names: "rake", Targets: rakeTasks, Chore: onlyPrepares, Filtered: rakeFiltered},
	{Names: "bundle", Chore: tool.Subcommand(tool.UsualChores + " config update lock check outdated clean cache add")},
	{Names: "gem", Chore: tool.Subcommand("install update build push uninstall list env")},
}

var (
	rspecFlags = &tool.Flags{
		Selecting:  "-e --example -E --example-matches -t --tag -P --pattern --exclude-pattern --only-failures --next-failure",
		Valued:     "-f --format -o --out -r --require -I -O --options --order --seed --default-path --deprecation-out",
		Everything: "spec spec/ ./spec",
	}
	// minitestFlags are not among those that any script may pass on: "-n" means much else.
	minitestFlags = &tool.Flags{Selecting: "-n --name -i --include -e --exclude", Valued: "-s --seed -I"}
)

func choosesGroup(args tool.Args) bool {
	flags := tool.Flags{
		Selecting: "--only-group -p --pattern --exclude-pattern", Everything: "spec spec/ features features/",
		Valued: "-n -o --test-options -t --type -m --group-by --runtime-log",
	}
	return flags.Selects(args)
}

// rakeTasks leaves out variables, and the arguments in brackets.
func rakeTasks(args tool.Args) []string {
	tasks := list.Filter(args.Operands("-C -f -I -r"), func(word string) bool { return !strings.Contains(word, "=") })
	return list.Map(tasks, func(task string) string {
		name, _, _ := strings.Cut(task, "[")
		return name
	})
}

// railsTasks is rakeTasks, but for the command "test", whose operands are files.
func railsTasks(args tool.Args) []string {
	if len(args) > 0 && words.List("t test").Has(args[0]) {
		return []string{"test"}
	}
	return rakeTasks(args)
}

// onlyPrepares holds for tasks such as db:test:prepare and assets:precompile.
func onlyPrepares(args tool.Args) bool {
	return list.SomeAndAll(rakeTasks(args), func(task string) bool {
		group, rest, _ := strings.Cut(task, ":")
		return words.List("db assets zeitwerk yarn tailwindcss javascript css webpacker tmp log").Has(group) && !words.List("test spec").Has(rest)
	})
}

func railsFiltered(args tool.Args) bool {
	namesFile := slices.ContainsFunc(args, func(word string) bool { return strings.HasPrefix(word, "test/") && word != "test/" })
	return namesFile || args.HasFlag("-n --name -i --include --exclude") || rakeFiltered(args)
}

// rakeFiltered finds the variables that choose tests, and Rails' tasks for one kind of them.
func rakeFiltered(args tool.Args) bool {
	const kinds words.List = "models controllers helpers integration system jobs mailers channels requests features units functionals"
	whole := words.List("test spec test:all").HasAny(args)
	return slices.ContainsFunc(args, func(word string) bool {
		variable, value, isSet := strings.Cut(word, "=")
		_, kind, _ := strings.Cut(word, ":")
		options := tool.Args(strings.Fields(value))
		switch variable {
		case "TESTOPTS":
			return options.HasFlag(minitestFlags.Selecting)
		case "SPEC_OPTS":
			return rspecFlags.Selects(options)
		default:
			return isSet && words.List("TEST SPEC FEATURE N X").Has(variable) || kinds.Has(kind) && !whole
		}
	})
}
