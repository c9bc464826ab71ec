// Package taught reads the runners that a repository's policy teaches.
package taught

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/tool"
)

// Script returns the script with the commands that start one of the runners marked as tests.
func Script(runners []policy.Runner, script purpose.Script) purpose.Script {
	if len(runners) == 0 {
		return script
	}
	script.Commands = list.Map(script.Commands, func(c purpose.Command) purpose.Command {
		if i := slices.IndexFunc(runners, func(r policy.Runner) bool { return starts(c, r) }); i >= 0 && !c.IsTestTool() {
			known := *c.Known
			known.Runner, known.Tests = evidence.Runner(runners[i].Name), tool.Always
			c.Kind, c.Known = purpose.Tests, &known
		} else if i >= 0 {
			c.Kind = purpose.Tests
		}
		return c
	})
	return script
}

// starts allows for further arguments, and for a wrapper or an interpreter in front.
func starts(c purpose.Command, runner policy.Runner) bool {
	if runner.Command == "" || c.OnlyPrints() || c.Kind == purpose.Gate {
		return false
	}
	spellings := [][]string{c.Args, c.Program}
	if len(c.Program) > 1 && c.Interprets() {
		spellings = append(spellings, c.Program[1:])
	}
	glob := policy.NameGlob(strings.TrimPrefix(string(runner.Command), "./"))
	return slices.ContainsFunc(spellings, func(args []string) bool {
		line := strings.Join(args, " ")
		return policy.NameGlobs{glob, glob + " *"}.Matches(line, strings.TrimPrefix(line, "./"))
	})
}

// Admit drops the summaries that were printed by another command than their runner's.
// Output that has no steps names no command, so all of it counts.
func Admit(runners []policy.Runner, set *evidence.Set) {
	if !slices.ContainsFunc(runners, func(r policy.Runner) bool { return r.Command != "" }) {
		return
	}
	type place struct {
		step   int
		runner evidence.Runner
	}
	refused, started := map[place]bool{}, map[string]bool{}
	for _, step := range set.Steps {
		script, admitted := purpose.Parse(step.Script, step.Shell), map[string]bool{}
		// What a step only shows may have been saved by an earlier one.
		shows := list.SomeAndAll(script.Commands, purpose.Command.OnlyPrints)
		for _, runner := range runners {
			runs := mayRun(step, script, runner)
			started[runner.Name] = started[runner.Name] || runs
			admitted[runner.Name] = admitted[runner.Name] || runs || shows && started[runner.Name]
		}
		for name, ok := range admitted {
			refused[place{step.Origin.Step, evidence.Runner(name)}] = !ok
		}
	}
	set.Executions = slices.DeleteFunc(set.Executions, func(e evidence.Execution) bool {
		return e.Format == format && e.Origin.Step > 0 && refused[place{e.Origin.Step, e.Runner}]
	})
}

// AdmitCommand is Admit for the output of one command.
func AdmitCommand(runners []policy.Runner, set *evidence.Set, argv []string) {
	script := purpose.FromArgv(argv)
	set.Executions = slices.DeleteFunc(set.Executions, func(e evidence.Execution) bool {
		return e.Format == format && !slices.ContainsFunc(runners, func(r policy.Runner) bool {
			return r.Name == string(e.Runner) && mayRun(evidence.Step{}, script, r)
		})
	})
}

// mayRun also accepts a test target such as "make test", whose commands cannot be seen.
func mayRun(step evidence.Step, script purpose.Script, runner policy.Runner) bool {
	return runner.Command == "" || runner.Command.Matches(step.Action, strings.TrimSpace(step.Script)) ||
		script.Has(func(c purpose.Command) bool { return starts(c, runner) || c.RunsTests() && c.Delegates() })
}
