package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/purpose/shell"
	"github.com/greenproof/greenproof/internal/report"
)

var exitMasked = Rule{
	ID:    "exit-masked",
	Level: report.Warn,
	When: "A test step could hide a failure: a pipe without pipefail, `|| true`, `set +e` or `continue-on-error`. " +
		"It blocks when the step did hide one, or left no result to go by.",
	Harm:       "The job is green whatever the tests do. `make test | tail -60` exits as `tail` does.",
	Remedy:     "Set `shell: bash` on the step, which turns on pipefail, and let the test command's exit code end the step.",
	PolicyKeys: []string{"steps.ignore"},
	check: func(c *Case) []report.Finding {
		var findings []report.Finding
		told := map[string]bool{}
		for _, step := range c.Evidence.Steps {
			finding, ok := maskedStep(c, step)
			// The legs of a matrix share their script, and one warning serves them all.
			repeated := finding.Level != report.Block && told[finding.Message]
			if ok && !repeated && !c.mayYetBeExcused(step.Origin) {
				finding.Subject, told[finding.Message] = step.Title(), true
				findings = append(findings, at(step.Origin, finding))
			}
		}
		return findings
	},
}

func maskedStep(c *Case, step evidence.Step) (report.Finding, bool) {
	if step.Failed {
		_, job, _ := c.Evidence.JobAt(step.Origin)
		return report.Finding{
			Level:   report.Block,
			Message: fmt.Sprintf("The test step %s failed, but `continue-on-error` kept its job green.", report.Code(step.Title())),
			Fix:     "Fix the failure and remove `continue-on-error`. If the step is meant to fail, list it under `steps.ignore` in the policy.",
		}, job.State == evidence.StateSucceeded && c.isTestStep(step)
	}
	commands := c.testCommands(step)
	i := slices.IndexFunc(commands, func(command purpose.Command) bool { return command.Mask != shell.Unmasked && !command.MeantToFail })
	if i < 0 {
		return cutOutput(commands)
	}
	command := commands[i]
	lost := fmt.Sprintf("the exit code of %s is lost to %s", report.Code(command.String()), command.Mask)
	finding := report.Finding{Message: "A failure would not fail the step: " + lost + ".", Fix: unmaskAdvice(command.Mask)}
	switch {
	case c.stepAt(step.Origin).wentWrong:
		finding.Level, finding.Message = report.Block, "The step hid a failure: "+lost+"."
	case isCertainTest(command) && !c.hasResults(step, command) && !c.Exempt():
		finding.Level, finding.Message = report.Block, "Nothing shows that the tests started: the step printed no result, and "+lost+"."
	}
	if cut := cuttingFilters(command); len(cut) > 0 {
		finding.Message += fmt.Sprintf(" %s also drops output, so skipped tests may be missing here.", codeList(cut, len(cut)))
	}
	return finding, true
}

// testCommands returns the step's test commands. In a step that printed
// results without a known one, any command that is not plainly something else may be it.
func (c *Case) testCommands(step evidence.Step) []purpose.Command {
	script := c.script(step)
	if tests := script.Tests(); len(tests) > 0 || len(c.stepAt(step.Origin).executions) == 0 {
		return tests
	}
	unknown := list.Filter(script.Commands, func(command purpose.Command) bool { return !command.IsChore() })
	if len(unknown) > 1 && !c.stepAt(step.Origin).wentWrong {
		return nil
	}
	return unknown
}

func (c *Case) isTestStep(step evidence.Step) bool {
	return len(c.stepAt(step.Origin).executions) > 0 || len(c.script(step).Tests()) > 0
}

// isCertainTest tells a test runner from a script that merely has "test" in its name.
func isCertainTest(command purpose.Command) bool {
	_, isScript := command.PackageScript()
	return command.IsTestTool() || isScript && !slices.Contains(command.Args, "--if-present")
}

// hasResults reports whether any evidence can be the command's: its step's
// output, a later step that shows what it redirected, or an uploaded report.
func (c *Case) hasResults(step evidence.Step, command purpose.Command) bool {
	redirected := len(cuttingFilters(command)) < len(command.Filters) || command.Mask == shell.ByBackground
	return c.receiptShowsResults(step) || c.stepAt(step.Origin).printed() || slices.ContainsFunc(c.Evidence.Executions, func(e evidence.Execution) bool {
		uploaded := !e.Origin.SameLog(step.Origin) && e.Origin.Job.Run == step.Origin.Job.Run && e.Origin.Job.Name == ""
		return uploaded || redirected && comesAfter(e.Origin, step.Origin)
	})
}

// cuttingFilters returns the programs that drop part of the command's output.
func cuttingFilters(command purpose.Command) []string {
	return list.Filter(command.Filters, func(name string) bool { return !strings.HasPrefix(name, ">") })
}

func cutOutput(commands []purpose.Command) (report.Finding, bool) {
	for _, command := range commands {
		if cut := cuttingFilters(command); len(cut) > 0 {
			return report.Finding{
				Level: report.Note,
				Message: fmt.Sprintf("%s drops output of %s, so skipped tests may be missing here.",
					codeList(cut, len(cut)), report.Code(command.String())),
				Fix: "Remove the filter, or upload a JUnit report as an artifact.",
			}, true
		}
	}
	return report.Finding{}, false
}

// outputWasCut reports whether a filter may have dropped the summaries of some tasks.
func (c *Case) outputWasCut() bool {
	return slices.ContainsFunc(c.Evidence.TaskRuns, func(run evidence.TaskRun) bool {
		step := c.stepAt(run.Origin).step
		_, cut := cutOutput(c.testCommands(step))
		return cut || len(run.Tasks) < run.Total
	})
}

func unmaskAdvice(mask shell.Mask) string {
	switch mask {
	case shell.ByPipe:
		return "Remove the pipe, or put `set -o pipefail` before it (`shell: bash` on the step does that)."
	case shell.ByOr:
		return "Remove the `||`, or end it with `exit 1`."
	case shell.ByBackground:
		return "Follow it with `wait $!`."
	default:
		return "Give the test command a step of its own, or exit with its code."
	}
}
