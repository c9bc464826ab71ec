package analysis

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose"
)

// TestCommands returns the step's test commands. In a step that printed
// results without a known one, any command that is not plainly something else may be it.
func (rs *Results) TestCommands(step evidence.Step) []purpose.Command {
	script := rs.Script(step)
	if tests := script.Tests(); len(tests) > 0 || len(rs.StepAt(step.Origin).executions) == 0 {
		return tests
	}
	unknown := list.Filter(script.Commands, func(command purpose.Command) bool { return !command.IsChore() })
	if len(unknown) > 1 && !rs.StepAt(step.Origin).WentWrong {
		return nil
	}
	return unknown
}

// IsTestStep reports whether the step's output, its script or its name shows tests.
func (rs *Results) IsTestStep(step evidence.Step) bool {
	return len(rs.StepAt(step.Origin).executions) > 0 || len(rs.Script(step).Tests()) > 0 || rs.isNamedForTests(step)
}

// HasUnseenTests reports whether tests may have run that left no execution.
func (rs *Results) HasUnseenTests() bool {
	unreadable := slices.ContainsFunc(rs.Evidence.Problems, func(p evidence.Problem) bool { return p.Kind != evidence.Unread })
	return unreadable || rs.SilentTestTasks() > 0 || rs.OutputWasCut() || len(rs.SilentTestSteps()) > 0
}

// CuttingFilters returns the programs that drop part of the command's output.
func CuttingFilters(command purpose.Command) []string {
	return list.Filter(command.Filters, func(name string) bool { return !strings.HasPrefix(name, ">") })
}

// OutputWasCut reports whether a filter may have dropped the summaries of some tasks.
func (rs *Results) OutputWasCut() bool {
	return slices.ContainsFunc(rs.Evidence.TaskRuns, func(run evidence.TaskRun) bool {
		cut := slices.ContainsFunc(rs.TestCommands(rs.StepAt(run.Origin).Step), func(command purpose.Command) bool { return len(CuttingFilters(command)) > 0 })
		return cut || len(run.Tasks) < run.Total
	})
}

// SeesEveryStep reports whether a command that is not in the evidence did not run, and had no excuse.
func (rs *Results) SeesEveryStep() bool {
	ignored := len(rs.Policy.Workflows.Ignore) + len(rs.Policy.Jobs.Ignore) + len(rs.Policy.Steps.Ignore)
	return rs.Subject == Commit && !rs.Pending && !rs.Exempt() && ignored == 0 &&
		!slices.ContainsFunc(rs.Evidence.Problems, func(p evidence.Problem) bool { return p.Kind != evidence.Unread }) &&
		!slices.ContainsFunc(rs.Evidence.Runs, func(run evidence.Run) bool { return rs.Matters(run) && slices.ContainsFunc(run.Jobs, IsBadJob) })
}
