// Package native knows C and C++, and the tools that build and test them.
package native

import (
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/tool"
)

// The runners' names in the evidence.
const (
	CTest      evidence.Runner = "CTest"
	Bazel      evidence.Runner = "Bazel"
	GoogleTest evidence.Runner = "GoogleTest"
	Catch2     evidence.Runner = "Catch2"
	Doctest    evidence.Runner = "doctest"
)

// Ecosystem holds what is known of them.
var Ecosystem = tool.Ecosystem{
	Languages: []*tool.Language{Language},
	Runners: []*tool.Runner{
		{
			Name: CTest, Language: Language, Logs: []*console.Format{ctestLog}, JUnit: ctestDialect,
			Unit: tool.ByProgram, CountsPrograms: true, ReportsAs: []evidence.Runner{GoogleTest, Catch2, Doctest},
			Advice: tool.Advice{Names: Language.Advice.Names, Reasons: "For the reasons, run `ctest` with `-V`."},
		},
		{
			Name: Bazel, Logs: []*console.Format{bazelLog}, JUnit: bazelDialect,
			Unit: tool.ByProgram, CountsPrograms: true, ReportsAs: []evidence.Runner{GoogleTest, Catch2, Doctest},
			Tasks: &tool.Tasks{
				Noun: "target", Command: "bazel", Alone: func(task evidence.Task) string { return "bazel test " + task.ID },
				Output: "Run `bazel test` with `--test_output=errors`",
				Empty:  "Check the target pattern, and the targets' `manual` tags and `target_compatible_with`.",
			},
			Advice: tool.Advice{Names: "Upload the `test.xml` files in `bazel-testlogs`.", Fresh: "`bazel test` with `--nocache_test_results`"},
		},
		{
			Name: GoogleTest, Language: Language, Logs: []*console.Format{googleLog}, JUnit: googleDialect, Unit: tool.ByProgram,
			Advice: tool.Advice{Names: "Run the tests without `--gtest_brief`.", Reasons: "For the reasons, write `GTEST_SKIP() << \"why\"`."},
		},
		{
			Name: Catch2, Language: Language, Logs: []*console.Format{catchLog}, JUnit: catchDialect, Unit: tool.ByProgram,
			Advice: tool.Advice{Names: "Upload the report of `--reporter junit`.", Reasons: "For the reasons, give `SKIP` a message."},
		},
		{
			Name: Doctest, Language: Language, Logs: []*console.Format{doctestLog}, JUnit: doctestDialect, Unit: tool.ByProgram,
			ReportOmitsSkips: true, Advice: tool.Advice{Names: "Upload the report of `--reporters=junit`."},
		},
	},
	Programs: programs,
	Chores:   chores,
	Wrappers: []tool.Wrapper{{Words: "cmake -E env"}, {Words: "cmake -E chdir", Operands: 1}, {Words: "valgrind"}},

	Files: tool.Files{Built: `CMakeFiles|cmake-build-\w+|bazel-(?:bin|out|testlogs)`, Private: "CMakeFiles"},
	Settings: tool.Settings{
		Commands: `CMakeLists\.txt|CMakePresets\.json|\.bazelrc`, Linters: `\.clang-(?:format|tidy)|\.clangd|CPPLINT\.cfg`,
		ExcludingFlags: `\bctest\b.*\s(?:-L?E|--exclude-regex|--label-exclude)`,
	},
	Names: tool.Names{Chores: "tidy cppcheck", ChoreActions: "clang cppcheck ccache msvc"},
	Prose: tool.Prose{
		Names: "ctest gtest googletest catch2 bazel", Checks: "clang-tidy clang-format cppcheck", Commands: "ctest", Tools: "bazel|bazelisk|meson|ninja",
		Harmless:  `--(?:output-on-failure|output-junit|test-dir|parallel|progress|build-config|test_output|test_summary|keep_going|nocache_test_results)\S*|-C|-V+`,
		Summaries: []func(string) (tool.Pasted, bool){pastedCTest},
	},
	Sandbox: tool.Sandbox{AbsentCode: `^\S+:\d+:\d+: (?:fatal )?error: |undefined reference to|\): error C\d+`},
	Outlook: outlook,
}

var ctestPasted = lazyre.New(`^100% tests passed(?:, 0 tests failed)? out of (\d+)$`)

func pastedCTest(line string) (tool.Pasted, bool) {
	return tool.Pasted{Plain: ctestPasted.ReplaceAllString(line, "$1 passed")}, ctestPasted.MatchString(line)
}
