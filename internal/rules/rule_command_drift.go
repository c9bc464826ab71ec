package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/report"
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
		var ran []analysis.RanCommand
		for _, step := range c.Evidence.Steps {
			ran = append(ran, c.CommandsOf(step)...)
		}
		if len(c.Policy.Commands.Require) == 0 {
			return bypassedScript(c, ran)
		}
		var findings []report.Finding
		for _, line := range c.Policy.Commands.Require {
			for _, required := range purpose.Parse(line, "").Commands {
				findings = append(findings, requiredCommand(c, required, ran)...)
			}
		}
		return findings
	},
}

func requiredCommand(c *Case, required purpose.Command, ran []analysis.RanCommand) []report.Finding {
	want := report.Code(required.String())
	finding := report.Finding{Subject: required.String(), Fix: "Have a step run " + want + "."}
	if c.Subject == analysis.WorkTree {
		finding.Fix = "Run " + report.Code("greenproof run -- "+required.String()) + "."
	}
	covering := list.Filter(ran, func(command analysis.RanCommand) bool { return command.Covers(required) })
	if len(covering) > 0 {
		if required.Filtered() || slices.ContainsFunc(covering, analysis.RanCommand.RunsItAll) {
			return nil
		}
		finding.Level = report.Warn
		finding.Message = fmt.Sprintf("The policy requires %s, but %s selects only some of its tests.", want, report.Code(covering[0].String()))
		return []report.Finding{at(covering[0].Origin, finding)}
	}
	if c.Exempt() || c.HasStepNamed(required) {
		return nil
	}
	if len(c.Evidence.Steps) == 0 && (c.Subject == analysis.Files || len(c.Evidence.Executions) > 0) {
		finding.Level, finding.Message = report.Warn, fmt.Sprintf("The policy requires %s, but the evidence does not say which commands ran.", want)
		return []report.Finding{finding}
	}
	finding.Message = fmt.Sprintf("The policy requires %s, and nothing ran it.", want)
	if shortcut, lost, ok := c.ShortcutFor(required, ran); ok {
		finding.Message = fmt.Sprintf("The policy requires %s, but %s ran instead.", want, report.Code(shortcut.String()))
		if len(lost) > 0 {
			finding.Message += " It lacks " + report.CodeList(lost, len(lost)) + "."
		}
		finding = at(shortcut.Origin, finding)
	}
	return []report.Finding{unlessNothingToTest(c, finding)}
}

// outputFlags change what a runner prints or when it exits, not what it tests.
var outputFlags = []string{"--watch", "--cov", "--report", "--verbose", "--silent", "--color", "--no-color", "--output", "--log", "--ui", "--summarize"}

func bypassedScript(c *Case, ran []analysis.RanCommand) []report.Finding {
	root := c.RootPackage()
	if root.Scripts == nil {
		return nil
	}
	shortcut, lost, ok := c.ShortcutFor(purpose.CommandOf(root.Language.Packaging.TestScript.Fields()...), ran)
	lost = list.Filter(lost, func(flag string) bool {
		return !slices.ContainsFunc(outputFlags, func(prefix string) bool { return strings.HasPrefix(flag, prefix) })
	})
	// A step that goes through any root script, or runs in another folder, bypasses nothing.
	viaScript := slices.ContainsFunc(ran, func(command analysis.RanCommand) bool {
		name, ok := command.PackageScript()
		return ok && command.RunsTests() && root.Scripts[name] != ""
	})
	elsewhere := slices.ContainsFunc(c.ExecutionsIn(shortcut.Origin), func(e evidence.Execution) bool {
		return e.Task == "" && e.Dir != "" && e.Dir != "."
	})
	if !ok || len(lost) == 0 || viaScript || elsewhere {
		return nil
	}
	return []report.Finding{at(shortcut.Origin, report.Finding{
		Level: report.Warn, Subject: shortcut.String(),
		Message: fmt.Sprintf("%s bypasses the root's `test` script, and so lacks %s.", report.Code(shortcut.String()), report.CodeList(lost, len(lost))),
		Fix:     "Run the `test` script through the package manager. To insist on it, list it under `commands.require` in the policy.",
	})}
}
