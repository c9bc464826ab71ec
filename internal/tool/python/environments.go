package python

import (
	"strings"

	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/output"
	"github.com/greenproof/greenproof/internal/tool"
)

var environmentRunners = []*tool.Runner{
	{Name: "tox", Language: Language, Tasks: &tool.Tasks{Noun: "environment", Command: "tox -e"}},
	{Name: "nox", Language: Language, Tasks: &tool.Tasks{Noun: "session", Command: "nox -s"}},
}

var environmentMarks []func(output.Tools) output.Marks

var environmentPrograms = []*tool.Program{
	{
		Names: "tox nox", Tests: tool.Always, Chore: onlyOtherEnvironments, Environments: true,
		// Their environments repeat one suite. Only what follows "--" chooses tests.
		Filtered: func(args tool.Args) bool { return args.Has("--") },
	},
}

// onlyOtherEnvironments reports whether tox or nox is asked only for environments that hold no tests.
func onlyOtherEnvironments(args tool.Args) bool {
	const others words.List = "lint linting docs doc type types typing typecheck mypy pyright flake8 ruff black style " +
		"format fmt pre commit spelling linkcheck"
	return list.SomeAndAll(words.Of(strings.Join(args.Values("-e -s --session --sessions"), " ")), others.Has)
}
