package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool"
)

var commandDrift = Rule{
	ID:    "command-drift",
	Level: report.Block,
	When: "No step or receipt ran a command that the policy requires. Without such a policy, it warns when a step " +
		"calls the tool behind the root's `test` script and drops some of its flags.",
	Harm:          "A shortcut can lose a flag that the suite depends on, and so test something else than the team signs off on.",
	Remedy:        "Run the required command itself.",
	PolicyKeys:    []string{"commands.require"},
	needsWholeRun: true,
	check: func(c *Case) []report.Finding {
		var ran []ranCommand
		for _, step := range c.Evidence.Steps {
			ran = append(ran, c.commandsOf(step)...)
		}
		if len(c.Policy.Commands.Require) == 0 {
			return bypassedScript(c, ran)
		}
		var findings []report.Finding
		for _, line := range c.Policy.Commands.Require {
			for _, required := range purpose.Parse(line, "").Commands {
				findings = append(findings, c.requiredCommand(required, ran)...)
			}
		}
		return findings
	},
}

// ranCommand is a command of a step, or of a root script that the step started.
type ranCommand struct {
	purpose.Command
	origin evidence.Origin
}

func (c *Case) commandsOf(step evidence.Step) []ranCommand {
	var ran []ranCommand
	for _, command := range c.throughScripts(c.script(step).Commands, map[string]bool{}) {
		ran = append(ran, ranCommand{command, step.Origin})
	}
	return ran
}

// throughScripts returns the commands and those of the root scripts that they start, each script once.
func (c *Case) throughScripts(commands []purpose.Command, seen map[string]bool) []purpose.Command {
	var all []purpose.Command
	for _, command := range commands {
		all = append(all, command)
		if name, ok := command.PackageScript(); ok && !command.InOtherPackage() && !seen[name] {
			seen[name] = true
			all = append(all, c.throughScripts(purpose.Parse(c.rootPackage().Scripts[name], "").Commands, seen)...)
		}
	}
	return all
}

// rootPackage returns the package in the root that has scripts, or an empty one.
func (c *Case) rootPackage() *tool.Package {
	for _, p := range c.Workspace.At(".") {
		if p.Scripts != nil {
			return p
		}
	}
	return new(tool.Package)
}

func (c *Case) requiredCommand(required purpose.Command, ran []ranCommand) []report.Finding {
	want := report.Code(required.String())
	finding := report.Finding{Subject: required.String(), Fix: "Have a step run " + want + "."}
	if c.Subject == WorkTree {
		finding.Fix = "Run " + report.Code("greenproof run -- "+required.String()) + "."
	}
	covering := list.Filter(ran, func(command ranCommand) bool { return command.Covers(required) })
	if len(covering) > 0 {
		if required.Filtered() || slices.ContainsFunc(covering, ranCommand.runsItAll) {
			return nil
		}
		finding.Level = report.Warn
		finding.Message = fmt.Sprintf("The policy requires %s, but %s selects only some of its tests.", want, report.Code(covering[0].String()))
		return []report.Finding{at(covering[0].origin, finding)}
	}
	if c.Exempt() || c.hasStepNamed(required) {
		return nil
	}
	if len(c.Evidence.Steps) == 0 && (c.Subject == Files || len(c.Evidence.Executions) > 0) {
		finding.Level, finding.Message = report.Warn, fmt.Sprintf("The policy requires %s, but the evidence does not say which commands ran.", want)
		return []report.Finding{finding}
	}
	finding.Message = fmt.Sprintf("The policy requires %s, and nothing ran it.", want)
	if shortcut, lost, ok := c.shortcutFor(required, ran); ok {
		finding.Message = fmt.Sprintf("The policy requires %s, but %s ran instead.", want, report.Code(shortcut.String()))
		if len(lost) > 0 {
			finding.Message += " It lacks " + codeList(lost, len(lost)) + "."
		}
		finding = at(shortcut.origin, finding)
	}
	return []report.Finding{c.unlessNothingToTest(finding)}
}

// runsItAll lets shards pass, for together they are the whole.
func (r ranCommand) runsItAll() bool { return !r.Filtered() || strings.Contains(r.String(), "shard") }

// hasStepNamed finds the command in a job whose log was not read, by the name that GitHub gives an unnamed step.
func (c *Case) hasStepNamed(required purpose.Command) bool {
	for _, run := range c.Evidence.Runs {
		for _, job := range run.Jobs {
			if slices.ContainsFunc(c.Evidence.Steps, func(step evidence.Step) bool { return step.Origin.Job == job.Ref }) {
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

// shortcutFor finds what ran in a command's place, and the flags that it lost on the way.
func (c *Case) shortcutFor(wanted purpose.Command, ran []ranCommand) (shortcut ranCommand, lost []string, ok bool) {
	for _, inner := range c.throughScripts([]purpose.Command{wanted}, map[string]bool{}) {
		tool := withoutFlags(inner)
		if i := slices.IndexFunc(ran, func(command ranCommand) bool { return command.Covers(tool) && command.RunsTests() == inner.RunsTests() }); i >= 0 {
			return ran[i], lostFlags(inner, ran[i].Command), true
		}
	}
	i := slices.IndexFunc(ran, func(command ranCommand) bool { return command.RunsTests() && wanted.RunsTests() })
	if i < 0 {
		return ranCommand{}, nil, false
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

// outputFlags change what a runner prints or when it exits, not what it tests.
var outputFlags = []string{"--watch", "--cov", "--report", "--verbose", "--silent", "--color", "--no-color", "--output", "--log", "--ui", "--summarize"}

func bypassedScript(c *Case, ran []ranCommand) []report.Finding {
	root := c.rootPackage()
	if root.Scripts == nil {
		return nil
	}
	shortcut, lost, ok := c.shortcutFor(purpose.CommandOf(root.Language.Packaging.TestScript.Fields()...), ran)
	lost = list.Filter(lost, func(flag string) bool {
		return !slices.ContainsFunc(outputFlags, func(prefix string) bool { return strings.HasPrefix(flag, prefix) })
	})
	// A step that goes through any root script, or runs in another folder, bypasses nothing.
	viaScript := slices.ContainsFunc(ran, func(command ranCommand) bool {
		name, ok := command.PackageScript()
		return ok && command.RunsTests() && root.Scripts[name] != ""
	})
	elsewhere := slices.ContainsFunc(c.executionsIn(shortcut.origin), func(e evidence.Execution) bool {
		return e.Task == "" && e.Dir != "" && e.Dir != "."
	})
	if !ok || len(lost) == 0 || viaScript || elsewhere {
		return nil
	}
	return []report.Finding{at(shortcut.origin, report.Finding{
		Level: report.Warn, Subject: shortcut.String(),
		Message: fmt.Sprintf("%s bypasses the root's `test` script, and so lacks %s.", report.Code(shortcut.String()), codeList(lost, len(lost))),
		Fix:     "Run the `test` script through the package manager. To insist on it, list it under `commands.require` in the policy.",
	})}
}
