package native

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/tool"
)

// These programs decide by themselves what is filtered: flags such as -R and -I mean
// something else to the runners that a script may start.
var programs = []*tool.Program{
	{Names: "ctest", Runner: CTest, Tests: tool.Always, Chore: ctestOnlyTells, Filtered: ctestSelects},
	{
		Names: "cmake", Tests: func(args tool.Args) bool { return testTargets.HasAny(cmakeTargets(args)) },
		Chore: cmakeOnlyBuilds, Filtered: ctestSelects,
	},
	{
		Names: "ninja", Tests: func(args tool.Args) bool { return testTargets.HasAny(args.Operands(ninjaValued)) },
		Chore:    func(args tool.Args) bool { return list.All(args.Operands(ninjaValued), buildTargets.Has) },
		Filtered: func(tool.Args) bool { return false },
	},
	{
		Names: "meson", Tests: tool.Subcommand("test"), Chore: tool.Subcommand("setup configure compile install subprojects wrap introspect format"),
		Filtered: func(args tool.Args) bool {
			return args.HasFlag("--suite --no-suite") || len(args.Operands("-C -t -j --timeout-multiplier --num-processes --setup --wrapper --repeat")) > 1
		},
	},
	{
		Names: "bazel bazelisk", Runner: Bazel, Tests: bazelCommand("test coverage"), Filtered: bazelSelects,
		Chore: bazelCommand("build query cquery aquery fetch sync vendor mod info version clean shutdown"),
	},
	{Names: "conan", Chore: tool.Subcommand("profile remote config install download upload export lock graph")},
	// Test programs have any name, so their flags are known through this one.
	{Names: "gtest-parallel", Tests: tool.Always, Flags: &tool.Flags{Selecting: "--gtest_filter --test-case --test-suite -tc -ts"}},
}

const chores words.List = "clang-tidy run-clang-tidy clang-format git-clang-format cppcheck cpplint include-what-you-use cmake-format cmake-lint " +
	"buildifier gcc g++ cc c++ clang clang++ vcpkg cpack ccache doxygen autoreconf lcov genhtml gcov gcovr"

const (
	// testTargets run the tests. One such as "unit_tests" may only build them.
	testTargets  words.List = "test RUN_TESTS check"
	buildTargets words.List = "all ALL_BUILD install INSTALL package PACKAGE clean doc docs format tidy"
	ninjaValued  words.List = "-C -f -j -k -l -d -w"
)

func cmakeTargets(args tool.Args) []string {
	if !args.HasFlag("--build") {
		return nil
	}
	return args.Values("--target -t")
}

// cmakeOnlyBuilds is false of a script, a workflow and a target of the project's own, which may do anything.
func cmakeOnlyBuilds(args tool.Args) bool {
	startsProgram := args.Has("-E") && args.Has("env chdir time")
	return !startsProgram && !args.Has("-P --workflow") && list.All(cmakeTargets(args), buildTargets.Has)
}

func ctestOnlyTells(args tool.Args) bool {
	isOtherStage := func(stage string) bool {
		name := strings.ToLower(stage)
		return slices.ContainsFunc(strings.Fields("start update configure build coverage submit"), func(end string) bool { return strings.HasSuffix(name, end) })
	}
	return args.HasFlag("-N --show-only --print-labels --list-presets") || list.SomeAndAll(args.Values("-T --test-action -D --dashboard"), isOtherStage)
}

func ctestSelects(args tool.Args) bool {
	const selecting words.List = "--tests-regex --exclude-regex --label-regex --label-exclude --tests-information " +
		"--rerun-failed --tests-from-file --exclude-from-file"
	return args.HasFlag(selecting) || slices.ContainsFunc(args, func(arg string) bool { return words.List("-R -E -L -I").Has(arg[:min(2, len(arg))]) })
}

const bazelValued words.List = "-c -j --config --jobs --compilation_mode --output_base --output_user_root --bazelrc --test_output --test_summary " +
	"--test_arg --test_env --test_timeout --define --copt --cxxopt --platforms --flaky_test_attempts --runs_per_test --disk_cache --remote_cache"

func bazelCommand(names words.List) func(tool.Args) bool {
	return func(args tool.Args) bool {
		rest := args.AfterFlags(bazelValued)
		return len(rest) > 0 && names.Has(rest[0])
	}
}

func bazelSelects(args tool.Args) bool {
	const selecting words.List = "--test_filter --test_tag_filters --test_size_filters --test_lang_filters --test_timeout_filters"
	subtracts := slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-/") || strings.HasPrefix(arg, "-:") })
	return args.HasFlag(selecting) || subtracts || !args.Has("//... ... //...:all ...:all //...:* @//...")
}
