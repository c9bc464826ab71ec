package rules

import (
	"fmt"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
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
			if ok && !repeated && !c.MayYetBeExcused(step.Origin) {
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
		}, job.State == evidence.StateSucceeded && c.IsTestStep(step)
	}
	commands := c.TestCommands(step)
	i := slices.IndexFunc(commands, func(command purpose.Command) bool { return command.Mask != shell.Unmasked && !command.MeantToFail })
	if i < 0 {
		return cutOutput(commands)
	}
	command := commands[i]
	lost := fmt.Sprintf("the exit code of %s is lost to %s", report.Code(command.String()), command.Mask)
	finding := report.Finding{Message: "A failure would not fail the step: " + lost + ".", Fix: unmaskAdvice(command.Mask)}
	switch recorded, _ := c.ReceiptAt(step.Origin); {
	case c.StepAt(step.Origin).WentWrong:
		finding.Level, finding.Message = report.Block, "The step hid a failure: "+lost+"."
	case isCertainTest(command) && !c.HasResults(step, command) && !c.Exempt():
		finding.Level, finding.Message = report.Block, "Nothing shows that the tests started: the step printed no result, and "+lost+"."
	case recorded.Witnessed && command.Runner() != "" && command.Mask != shell.ByOr:
		// Agents pipe to tail as a matter of course, and the runner's summary tells what its exit code would.
		finding.Level = report.Note
	}
	if cut := analysis.CuttingFilters(command); len(cut) > 0 {
		finding.Message += fmt.Sprintf(" %s also drops output, so skipped tests may be missing here.", report.CodeList(cut, len(cut)))
	}
	return finding, true
}

// isCertainTest tells a test runner from a script that merely has "test" in its name.
func isCertainTest(command purpose.Command) bool {
	_, isScript := command.PackageScript()
	return command.IsTestTool() || isScript && !slices.Contains(command.Args, "--if-present")
}

func cutOutput(commands []purpose.Command) (report.Finding, bool) {
	for _, command := range commands {
		if cut := analysis.CuttingFilters(command); len(cut) > 0 {
			return report.Finding{
				Level: report.Note,
				Message: fmt.Sprintf("%s drops output of %s, so skipped tests may be missing here.",
					report.CodeList(cut, len(cut)), report.Code(command.String())),
				Fix: "Remove the filter, or upload a JUnit report as an artifact.",
			}, true
		}
	}
	return report.Finding{}, false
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
