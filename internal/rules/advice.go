package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose/shell"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// unstartedAdvice says how to get the packages' tests to start. A filter is to
// blame only when nothing broke before their turn.
func unstartedAdvice(c *Case, packages []*tool.Package) string {
	for _, run := range c.Evidence.TaskRuns {
		if !slices.ContainsFunc(packages, func(p *tool.Package) bool { return cutOff(run, p) }) {
			continue
		}
		if failed := analysis.TaskIDs(run, analysis.IsFailedTask); len(failed) > 0 {
			return fmt.Sprintf("The run ended before their turn. Fix %s, then %s.", report.CodeList(failed, 3), rerunAdvice(c, run.Origin))
		}
		return fmt.Sprintf("The run ended before their turn. Find what stopped it, then %s.", rerunAdvice(c, run.Origin))
	}
	command := shell.Quote(testCommandOf(c, packages))
	if c.Subject == analysis.WorkTree {
		return "Run " + report.Code("greenproof run -- "+command) + "."
	}
	if causes := absenceCauses(c); causes != "" {
		return causes + " Widen that trigger, or add a step that runs " + report.Code(command) + "."
	}
	if obstacle := obstacle(c); obstacle != "" {
		return obstacle + " If that is not the cause, add a step that runs " + report.Code(command) + "."
	}
	return "Widen the filter or trigger of the test run, or add a step that runs " + report.Code(command) + "."
}

// obstacle names a job that failed or was skipped, and so may have kept tests from starting.
func obstacle(c *Case) string {
	var skipped []string
	for _, run := range list.Filter(c.Evidence.Runs, c.Matters) {
		for _, job := range run.Jobs {
			if _, excused := c.Excused[job.Ref]; job.State.Bad() && !excused {
				return fmt.Sprintf("Repair job %s first, which %s.", report.Code(job.Ref.Name), pastTense(job.State))
			}
			if job.State == evidence.StateSkipped && !slices.Contains(skipped, job.Ref.Name) {
				skipped = append(skipped, job.Ref.Name)
			}
		}
	}
	switch len(skipped) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("Check why %s was skipped.", report.Code(skipped[0]))
	default:
		return fmt.Sprintf("Check why %s were skipped.", report.CodeList(skipped, 3))
	}
}

// cutOff reports whether a task runner meant to test the package, and stopped first.
func cutOff(run evidence.TaskRun, p *tool.Package) bool {
	return !run.Complete() && (slices.Contains(run.Scope, p.Name) ||
		slices.ContainsFunc(run.Tasks, func(task evidence.Task) bool { return p.IsCalled(task.Package()) && task.State.Unfinished() }))
}

// testCommandOf returns a command that tests the first package and, where one can, the others like it.
func testCommandOf(c *Case, packages []*tool.Package) []string {
	language := packages[0].Language
	alike := list.Filter(packages, func(p *tool.Package) bool { return p.Language == language })
	alike = alike[:min(len(alike), maxGapsInSentence)]
	for _, run := range c.Evidence.TaskRuns {
		if runner := catalog.Runner(run.Runner); runner.Language == language && analysis.TaskRunner(run).Filter != nil {
			filters := list.Map(alike, func(p *tool.Package) string { return runner.Tasks.Filter(cmp.Or(p.Name, "./"+p.Dir)) })
			return slices.Concat(runner.Tasks.Command.Fields(), []string{"test"}, filters)
		}
	}
	return language.Packaging.TestCommand(alike)
}
