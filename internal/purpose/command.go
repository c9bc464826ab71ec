package purpose

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/purpose/shell"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// Command is a simple command, with what it does.
type Command struct {
	shell.Command
	Kind Kind
	// Program is Args without the wrappers in front.
	Program []string
	// Known is what the catalog says of the program. It is never nil.
	Known *tool.Program
	// call is set when a package manager starts a script.
	call *tool.ScriptCall
}

// CommandOf describes a command line that is already split into words.
func CommandOf(args ...string) Command { return newCommand(shell.Command{Args: args}) }

var unknownProgram = new(tool.Program)

func newCommand(parsed shell.Command) Command {
	c := Command{Command: parsed, Kind: UnknownScript, Program: unwrapAll(parsed.Args), Known: unknownProgram}
	if len(c.Program) > 0 {
		c.Known, c.call = cmp.Or(catalog.Program(c.Name()), unknownProgram), scriptCall(c.Program)
		c.Kind = c.classify()
	}
	return c
}

// Name is the program's name, without its folder.
func (c Command) Name() string { return shell.ProgramName(cmp.Or(c.Program...)) }

func (c Command) args() tool.Args { return c.Program[min(1, len(c.Program)):] }

const (
	utilities words.List = "echo printf cat type tail head grep egrep sed awk cut sort uniq tr wc tee jq yq true false : test [ exit " +
		"set unset export cd pushd popd pwd ls mkdir rm cp mv ln chmod chown touch sleep date which tar zip unzip gzip " +
		"curl wget git gh Write-Host Write-Output Get-Content"
	// askingFlags make any program tell something in place of doing its work.
	askingFlags words.List = "--version --help -h --dry --dry-run --list --no-run --listTests --clearCache --showConfig " +
		"--notest --list-sessions --list-tests"
)

func (c Command) classify() Kind {
	switch {
	case c.runsGate():
		return Gate
	case c.Known.Chore != nil && c.Known.Chore(c.args()):
		return Chore
	case !c.args().HasFlag(askingFlags) && c.asksForTests():
		return Tests
	case c.OnlyPrints(), catalog.All.Chores.Has(c.Name()), c.isChoreScript(), c.reviews(), list.SomeAndAll(c.targets(), namesChoreTask):
		return Chore
	default:
		return UnknownScript
	}
}

func (c Command) asksForTests() bool {
	if c.Known.Tests != nil && c.Known.Tests(c.args()) {
		return true
	}
	// An unknown program, or an interpreter, may be a file such as scripts/run-tests.sh.
	return slices.ContainsFunc(c.targets(), catalog.NamesTests) || !isTestTool(c.Name()) && c.call == nil && catalog.NamesTests(c.scriptFile())
}

// targets returns the names of the scripts or tasks that the command asks for.
func (c Command) targets() []string {
	switch {
	case c.call != nil:
		return []string{c.call.Script}
	case c.Known.Targets != nil:
		return list.Filter(c.Known.Targets(c.args()), func(word string) bool { return word != "run" })
	default:
		return nil
	}
}

func namesChoreTask(name string) bool { return catalog.All.Names.Chores.HasAny(words.Of(name)) }

// isChoreScript reports whether the program is a file such as scripts/deploy-preview.sh.
// A build.sh is not: such a script often runs everything.
func (c Command) isChoreScript() bool {
	name := words.Of(c.scriptFile())
	mayTest := catalog.All.Names.Tests + " and check verify"
	return words.List("deploy preview lint format fmt docs").HasAny(name) && !mayTest.HasAny(name) && !mayTest.HasAny(words.Of(strings.Join(c.args(), " ")))
}

// scriptFile returns the name of the file that the program is or interprets, or "".
func (c Command) scriptFile() string {
	file := c.Program[0]
	if c.Interprets() {
		file = cmp.Or(c.args().AfterFlags("-o")...)
	}
	if !strings.ContainsAny(file, "/.") || file == "/usr/bin/test" {
		return ""
	}
	return path.Base(file)
}

// runsGate finds "greenproof check", also behind a program that builds or starts it.
func (c Command) runsGate() bool {
	for i := 1; i < len(c.Args) && !c.OnlyPrints(); i++ {
		name := path.Base(slash.From(c.Args[i-1]))
		if end := strings.IndexAny(name, "@:."); end >= 0 {
			name = name[:end]
		}
		if name == GateName && words.List("check action").Has(c.Args[i]) {
			return true
		}
	}
	return false
}

// RunsTests reports whether the command plainly runs tests.
func (c Command) RunsTests() bool { return c.Kind == Tests }

// IsChore reports whether the command plainly runs none. One that is not known is no chore.
func (c Command) IsChore() bool { return c.Kind == Chore }

// OnlyPrints reports whether the command is a plain utility such as echo or
// cat, so that any test summary from it is mere text.
func (c Command) OnlyPrints() bool { return utilities.Has(c.Name()) }

// Interprets reports whether the program is a shell, or another that runs the file that it is given.
func (c Command) Interprets() bool {
	return (shell.POSIX + " pwsh powershell").Has(c.Name()) || isInterpreter(c.Name())
}

func isInterpreter(name string) bool { return catalog.IsInterpreter(withoutVersion(name)) }

// Runner returns the runner that the command starts directly, or "".
func (c Command) Runner() evidence.Runner {
	if c.Known.Tests == nil || !c.Known.Tests(c.args()) {
		return ""
	}
	return c.Known.Runner
}

// IsTestTool reports whether the program is a known test runner or build tool,
// rather than a script of the repository's.
func (c Command) IsTestTool() bool { return c.Runner() != "" || isTestTool(c.Name()) }

func isTestTool(name string) bool {
	program := catalog.Program(name)
	if program == nil {
		return false
	}
	// An interpreter that has a flag for tests runs any other file too.
	return program.Targets != nil || program.Tests != nil && (program.Runner == "" || !isInterpreter(name))
}

// PackageScript returns the script of a package's manifest that the command starts.
func (c Command) PackageScript() (name string, ok bool) {
	if c.call == nil {
		return "", false
	}
	return c.call.Script, true
}

// Delegates reports whether the command starts scripts or tasks, which may run
// tests whatever they are called, as a hook before a build does.
func (c Command) Delegates() bool {
	return c.call != nil || c.Known.Targets != nil || words.List("pre-commit kubectl").Has(c.Name())
}
