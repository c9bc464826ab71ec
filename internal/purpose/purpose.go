// Package purpose is the one answer to "what does this step do": whether it runs
// tests, is a chore or is unknown, and which of the tests it is given. It goes
// by the text of a step, and by what the catalog knows of programs.
package purpose

import (
	"slices"

	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose/shell"
)

// Kind is what a step or a command does, as far as tests are concerned.
type Kind uint8

// The kinds. Of a script's commands, the one latest in this list decides.
const (
	// Chore plainly runs no tests: a utility, an install, a linter, a build or a deployment.
	Chore Kind = iota
	// Gate is greenproof judging a commit. Its setup action and "greenproof run" are not.
	Gate
	UnknownAction
	UnknownScript
	Tests
)

// Script is the commands of a script, in the order of the text.
type Script struct {
	Commands []Command
	// Opaque is set when some of the script could not be parsed, so that it may
	// run more than Commands shows.
	Opaque bool
}

var parser = shell.Parser{
	Program:   unwrapAll,
	RunsTests: func(args []string) bool { return CommandOf(args...).RunsTests() },
}

// Parse reads a step's script. shellLine is what the log prints after
// "shell:", or a workflow's shell key; "" means the runner's default.
func Parse(script, shellLine string) Script {
	if slices.ContainsFunc(shell.Programs(shellLine), isInterpreter) {
		return Script{Opaque: true}
	}
	return describe(parser.Parse(script, shellLine))
}

// FromArgv describes a command that was started without a shell.
func FromArgv(argv []string) Script { return describe(parser.FromArgv(argv)) }

func describe(script shell.Script) Script {
	return Script{Commands: list.Map(script.Commands, newCommand), Opaque: script.Opaque}
}

// Kind tells what the script does.
func (s Script) Kind() Kind {
	kind := Chore
	if s.Opaque {
		kind = UnknownScript
	}
	for _, command := range s.Commands {
		kind = max(kind, command.Kind)
	}
	return kind
}

// Has reports whether any command is one that holds accepts.
func (s Script) Has(holds func(Command) bool) bool { return slices.ContainsFunc(s.Commands, holds) }

// Tests returns the commands that run tests.
func (s Script) Tests() []Command { return list.Filter(s.Commands, Command.RunsTests) }
