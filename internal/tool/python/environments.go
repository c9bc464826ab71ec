package python

import (
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/purpose/shell"
	"github.com/greenproof/greenproof/internal/read/output"
	"github.com/greenproof/greenproof/internal/read/taskrun"
	"github.com/greenproof/greenproof/internal/tool"
)

// The names of the task runners that run commands in one environment after another.
const (
	Tox evidence.Runner = "tox"
	Nox evidence.Runner = "nox"
)

var environmentRunners = []*tool.Runner{
	{Name: Tox, Language: Language, Tasks: &tool.Tasks{
		Noun: "environment", Command: "tox",
		Alone:  func(task evidence.Task) string { return "tox -e " + task.ID },
		Output: "Run tox without `-p`, or set `parallel_show_output = true`",
		Empty:  "Install the interpreters that the environments need, and check their `commands`.",
	}},
	{Name: Nox, Language: Language, Tasks: &tool.Tasks{
		Noun: "session", Command: "nox",
		Alone:  func(task evidence.Task) string { return shell.Quote([]string{"nox", "-s", task.ID}) },
		Output: "Run the test command without `silent=True`",
		Empty:  "Install the interpreters that the sessions need, and set the switch that they are skipped without.",
	}},
}

var environmentMarks = []func(output.Tools) output.Marks{func(tools output.Tools) output.Marks {
	return output.Marks{Splitters: []func() output.Splitter{taskrun.Splitter(tools, toxTool, noxTool)}}
}}

var environmentPrograms = []*tool.Program{
	{
		Names: "tox nox", Tests: tool.Always, Chore: onlyOtherWork, Environments: true,
		// Their environments repeat one suite. Only what follows "--" chooses tests.
		Filtered: func(args tool.Args) bool { return args.Has("--") },
	},
}

// onlyOtherWork reports whether tox or nox is asked only to install or list, or for environments that hold no tests.
func onlyOtherWork(args tool.Args) bool {
	const runNothing words.List = "--notest --install-only --version --list --list-sessions --listenvs --listenvs-all --showconfig -l"
	if len(args) > 0 && words.List("list config devenv depends").Has(args[0]) || args.HasFlag(runNothing) {
		return true
	}
	return namesOtherWork(strings.Join(args.Values("-e -s --session --sessions"), " "))
}

func namesOtherWork(environments string) bool {
	const others words.List = "lint linting docs doc type types typing typecheck mypy pyright flake8 ruff black style " +
		"format fmt pre commit spelling linkcheck"
	return list.SomeAndAll(words.Of(environments), others.Has)
}

// environment is a task that may run any command, so that its success proves no test.
func environment(name string, state evidence.TaskState) evidence.Task {
	task := evidence.Task{ID: name, Does: name, State: state, Role: evidence.RoleMayTest}
	if namesOtherWork(name) {
		task.Role = evidence.RoleChore
	}
	return task
}

// maxOwnLine is how much of a line of tox's or nox's own is read.
const maxOwnLine = 400
