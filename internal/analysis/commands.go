package analysis

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/tool"
)

// RanCommand is a command of a step, or of a root script that the step started.
type RanCommand struct {
	purpose.Command
	Origin evidence.Origin
}

// RunsItAll lets shards pass, for together they are the whole.
func (r RanCommand) RunsItAll() bool { return !r.Filtered() || strings.Contains(r.String(), "shard") }

// CommandsOf returns what a step ran, with the packages' scripts written out.
func (rs *Results) CommandsOf(step evidence.Step) []RanCommand {
	var ran []RanCommand
	for _, command := range rs.throughScripts(rs.Script(step).Commands, map[string]bool{}) {
		ran = append(ran, RanCommand{command, step.Origin})
	}
	return ran
}

// throughScripts returns the commands and those of the root scripts that they start, each script once.
func (rs *Results) throughScripts(commands []purpose.Command, seen map[string]bool) []purpose.Command {
	var all []purpose.Command
	for _, command := range commands {
		all = append(all, command)
		if name, ok := command.PackageScript(); ok && !command.InOtherPackage() && !seen[name] {
			seen[name] = true
			all = append(all, rs.throughScripts(purpose.Parse(rs.RootPackage().Scripts[name], "").Commands, seen)...)
		}
	}
	return all
}

// RootPackage returns the package in the root that has scripts, or an empty one.
func (rs *Results) RootPackage() *tool.Package {
	for _, p := range rs.Workspace.At(".") {
		if p.Scripts != nil {
			return p
		}
	}
	return new(tool.Package)
}

// HasStepNamed finds the command in a job whose log was not read, by the name that GitHub gives an unnamed step.
func (rs *Results) HasStepNamed(required purpose.Command) bool {
	for _, run := range rs.Evidence.Runs {
		for _, job := range run.Jobs {
			if slices.ContainsFunc(rs.Evidence.Steps, func(step evidence.Step) bool { return step.Origin.Job == job.Ref }) {
				continue
			}
			for _, step := range job.Steps {
				script, unnamed := strings.CutPrefix(step.Name, "Run ")
				if unnamed && step.State == evidence.StateSucceeded && slices.ContainsFunc(purpose.Parse(script, "").Commands,
					func(command purpose.Command) bool { return command.Covers(required) }) {
					return true
				}
			}
		}
	}
	return false
}

// ShortcutFor finds what ran in a command's place, and the flags that it lost on the way.
func (rs *Results) ShortcutFor(wanted purpose.Command, ran []RanCommand) (shortcut RanCommand, lost []string, ok bool) {
	for _, inner := range rs.throughScripts([]purpose.Command{wanted}, map[string]bool{}) {
		tool := withoutFlags(inner)
		if i := slices.IndexFunc(ran, func(command RanCommand) bool { return command.Covers(tool) && command.RunsTests() == inner.RunsTests() }); i >= 0 {
			return ran[i], lostFlags(inner, ran[i].Command), true
		}
	}
	i := slices.IndexFunc(ran, func(command RanCommand) bool { return command.RunsTests() && wanted.RunsTests() })
	if i < 0 {
		return RanCommand{}, nil, false
	}
	return ran[i], nil, true
}

func isFlag(word string) bool { return strings.HasPrefix(word, "-") }

func withoutFlags(command purpose.Command) purpose.Command {
	program := command.Program
	if first := slices.IndexFunc(program, isFlag); first > 0 {
		program = program[:first]
	}
	return purpose.CommandOf(program...)
}

// lostFlags returns the flags, with their values, and the variables that got lacks.
func lostFlags(want, got purpose.Command) []string {
	tool, program := withoutFlags(want).Args, want.Program
	var lost []string
	for _, word := range slices.Concat(want.Env, want.Args[:max(0, len(want.Args)-len(program))]) {
		if strings.Contains(word, "=") && !isFlag(word) && !slices.Contains(slices.Concat(got.Env, got.Args), word) {
			lost = append(lost, word)
		}
	}
	for rest := program[len(tool):]; len(rest) > 0; {
		n := 1
		if len(rest) > 1 && !isFlag(rest[1]) && !strings.Contains(rest[0], "=") {
			n = 2
		}
		if isFlag(rest[0]) && !got.Covers(purpose.CommandOf(slices.Concat(tool, rest[:n])...)) {
			lost = append(lost, strings.Join(rest[:n], " "))
		}
		rest = rest[n:]
	}
	return lost
}
