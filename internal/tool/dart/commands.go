package dart

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/tool"
)

var programs = []*tool.Program{
	{Names: "dart flutter pub very_good", Runner: DartTest, Tests: runsTests, Chore: isChore, Filtered: selects, Flags: &tool.Flags{
		Selecting: "--plain-name", Shards: []func(tool.Args) string{shard},
	}},
	{Names: "melos", Targets: tool.Targets},
}

const valued words.List = "-r --reporter --file-reporter -p --platform -c --compiler -j --concurrency -d --device-id -P --preset --timeout " +
	"--total-shards --shard-index --test-randomize-ordering-seed --coverage-path --dart-define --dart-define-from-file --flavor --min-coverage"

// testOperands returns what follows the words that start the runner: "test", "run test", "pub run build_runner test".
func testOperands(args tool.Args) ([]string, bool) {
	operands := args.Operands(valued)
	start := slices.IndexFunc(operands, func(word string) bool { return !words.List("pub global run dart build_runner").Has(word) })
	if start < 0 || !words.List("test test:test coverage:test_with_coverage").Has(operands[start]) {
		return nil, false
	}
	return operands[start+1:], true
}

func runsTests(args tool.Args) bool {
	_, found := testOperands(args)
	return found
}

func isChore(args tool.Args) bool {
	managesPackages := tool.Subcommand("pub packages get")(args) && !args.Has("run") && !runsTests(args)
	generates := args.Has("build_runner") && args.Has("build")
	return managesPackages || generates || tool.Subcommand("analyze format fix doc compile build doctor config precache clean gen-l10n upgrade channel")(args)
}

func selects(args tool.Args) bool {
	paths, _ := testOperands(args)
	isPart := func(path string) bool { return !words.List(". test ./test").Has(strings.TrimSuffix(path, "/")) }
	return args.HasFlag("-n --name -N --plain-name -t --tags -x --exclude-tags") || slices.ContainsFunc(paths, isPart)
}

// shard counts from 1, where the flag counts from 0.
func shard(args tool.Args) string {
	index, err := strconv.Atoi(cmp.Or(args.Values("--shard-index")...))
	if err != nil {
		return ""
	}
	return strconv.Itoa(index+1) + "/" + cmp.Or(args.Values("--total-shards")...)
}
