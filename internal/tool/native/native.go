// Package native knows C and C++, and the tools that build and test them.
package native

import (
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/junit"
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
		{Name: CTest, Language: Language, Unit: tool.ByProgram, CountsPrograms: true},
		{Name: Bazel, Unit: tool.ByProgram, CountsPrograms: true},
		{Name: GoogleTest, Language: Language, Unit: tool.ByProgram, JUnit: &junit.Dialect{Recognises: func(t *junit.Tag, name string, _ int) bool {
			return name == "AllTests" && t.Raw("disabled") != nil
		}}},
		{Name: Catch2, Language: Language, Unit: tool.ByProgram, JUnit: &junit.Dialect{
			DeclaresMore: true,
			Recognises:   func(t *junit.Tag, _ string, _ int) bool { return string(t.Raw("hostname")) == "tbd" },
			Skip: func(r junit.Result) (junit.Skip, bool) {
				return junit.Skip{Outcome: evidence.XFailed, MayFail: true}, r.Message == "TEST_CASE tagged with !mayfail"
			},
		}},
		{Name: Doctest, Language: Language, Unit: tool.ByProgram, JUnit: &junit.Dialect{DeclaresMore: true, Recognises: func(t *junit.Tag, _ string, _ int) bool {
			return t.Raw("doctest_version") != nil
		}}},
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
}

var ctestPasted = lazyre.New(`^100% tests passed(?:, 0 tests failed)? out of (\d+)$`)

func pastedCTest(line string) (tool.Pasted, bool) {
	return tool.Pasted{Plain: ctestPasted.ReplaceAllString(line, "$1 passed")}, ctestPasted.MatchString(line)
}
