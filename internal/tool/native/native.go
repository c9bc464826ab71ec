// Package native knows C and C++, and the tools that build and test them.
package native

import (
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/junit"
	"github.com/greenproof/greenproof/internal/tool"
)

// Ecosystem holds what is known of them.
var Ecosystem = tool.Ecosystem{
	Languages: []*tool.Language{{Extensions: ".c .cc .cpp .h .hpp .m", TestedFromOthers: true}},
	Runners: []*tool.Runner{
		{Name: "GoogleTest", JUnit: &junit.Dialect{Recognises: func(t *junit.Tag, name string, _ int) bool {
			return name == "AllTests" && t.Raw("disabled") != nil
		}}},
		{Name: "Catch2", JUnit: &junit.Dialect{
			DeclaresMore: true,
			Recognises:   func(t *junit.Tag, _ string, _ int) bool { return string(t.Raw("hostname")) == "tbd" },
			Skip: func(r junit.Result) (junit.Skip, bool) {
				return junit.Skip{Outcome: evidence.XFailed, MayFail: true}, r.Message == "TEST_CASE tagged with !mayfail"
			},
		}},
		{Name: "doctest", JUnit: &junit.Dialect{DeclaresMore: true, Recognises: func(t *junit.Tag, _ string, _ int) bool {
			return t.Raw("doctest_version") != nil
		}}},
	},
	Programs: []*tool.Program{
		{Names: "ctest", Tests: tool.Always},
		{Names: "bazel bazelisk", Tests: tool.Goal("test coverage"), Filtered: func(args tool.Args) bool { return !args.Has("//...") }},
	},
	Prose: tool.Prose{Commands: "ctest"},
}
