// Package shell reads the script of a step without running it: which commands
// it holds, and whether a failure would reach the step's exit code.
package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/kit/words"
)

// Script is the simple commands of a script, in the order of the text.
type Script struct {
	Commands []Command
	// Opaque is set when some of the script could not be parsed, so that it may
	// run more than Commands shows.
	Opaque bool
}

// Command is one simple command. A word that needs expansion keeps its source text.
type Command struct {
	Args []string
	// Env holds the assignments in front of the command, as "NAME=value".
	Env  []string
	Mask Mask
	// MeantToFail is set when the script fails unless this command does.
	MeantToFail bool
	// Filters names what drops part of the output: "tail -60", "> out.log".
	Filters []string
}

// Mask is a way in which a command's failure is lost.
type Mask string

// The masks. Each reads as the end of "its exit code is lost to …".
const (
	Unmasked       Mask = ""
	ByPipe         Mask = "a pipe without pipefail"
	ByOr           Mask = "a `||` that does not fail"
	ByLaterCommand Mask = "a later command"
	ByCondition    Mask = "a condition that does not fail"
	ByBackground   Mask = "a background job that nothing waits for"
	BySubstitution Mask = "a command substitution"
)

// Parser holds the two things about programs that the shape of a script depends on.
type Parser struct {
	// Program returns a command line without the wrappers in front.
	Program   func(args []string) []string
	RunsTests func(args []string) bool
}

// Parse reads a step's script. shellLine is what the log prints after
// "shell:", or a workflow's shell key; "" means the runner's default.
func (p Parser) Parse(script, shellLine string) Script {
	switch {
	case words.List("pwsh powershell cmd").HasAny(Programs(shellLine)):
		return p.parseWindows(script)
	case strings.TrimSpace(shellLine) == "" || shellLine == "sh":
		return p.parsePOSIX(script, options{errexit: true})
	case shellLine == "bash":
		return p.parsePOSIX(script, options{errexit: true, pipefail: true})
	default:
		return p.parsePOSIX(script, options{}.with(strings.Fields(strings.ToLower(shellLine))))
	}
}

// Programs returns each word of a shell line as a program's name, in lower case.
func Programs(shellLine string) []string {
	return list.Map(strings.Fields(strings.ToLower(shellLine)), func(word string) string { return ProgramName(strings.Trim(word, `"`)) })
}

// FromArgv describes a command that was started without a shell.
func (p Parser) FromArgv(argv []string) Script {
	if len(argv) == 0 {
		return Script{}
	}
	var script Script
	p.add(&script, Command{Args: argv})
	return script
}

// add appends a command or, for "sh -c", the commands inside it.
func (p Parser) add(s *Script, command Command) {
	text, flags, ok := inlineScript(p.Program(command.Args))
	if !ok {
		s.Commands = append(s.Commands, command)
		return
	}
	inner := p.parsePOSIX(text, options{}.with(flags))
	s.Opaque = s.Opaque || inner.Opaque
	for _, nested := range inner.Commands {
		if command.Mask != Unmasked {
			nested.Mask = command.Mask
		}
		nested.Env = slices.Concat(command.Env, nested.Env)
		nested.Filters = slices.Concat(nested.Filters, command.Filters)
		s.Commands = append(s.Commands, nested)
	}
}

func inlineScript(program []string) (text string, flags []string, ok bool) {
	if len(program) == 0 || !POSIX.Has(ProgramName(program[0])) {
		return "", nil, false
	}
	for i, arg := range program[:len(program)-1] {
		if isShortFlags(arg) && strings.Contains(arg, "c") {
			return program[i+1], program[1 : i+1], true
		}
	}
	return "", nil, false
}

// String is the command as one would type it.
func (c Command) String() string {
	return strings.Join(append(slices.Clone(c.Env), Quote(c.Args)), " ")
}

// Quote joins argv into a line that a POSIX shell splits into the same words.
func Quote(argv []string) string {
	words := make([]string, len(argv))
	for i, arg := range argv {
		words[i] = arg
		// syntax.Quote also quotes '=', which matters only in the first word.
		if i > 0 && arg != "" && strings.Trim(arg, plainCharacters) == "" {
			continue
		}
		if quoted, err := syntax.Quote(arg, syntax.LangBash); err == nil {
			words[i] = quoted
		}
	}
	return strings.Join(words, " ")
}

const plainCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=@%:,./"

func isShortFlags(arg string) bool {
	return len(arg) > 1 && arg[0] == '-' && arg[1] != '-'
}

// POSIX holds the shells whose scripts are parsed.
const POSIX words.List = "sh bash zsh dash ksh"

// ProgramName is a program's name without its folder, "@version" or Windows suffix.
func ProgramName(arg string) string {
	name := path.Base(slash.From(arg))
	if at := strings.LastIndexByte(name, '@'); at > 0 {
		name = name[:at]
	}
	if words.List(".exe .cmd .bat").Has(strings.ToLower(path.Ext(name))) {
		return slash.WithoutExt(name)
	}
	return name
}
