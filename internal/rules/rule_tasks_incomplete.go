package rules

import (
	"fmt"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

var tasksIncomplete = Rule{
	ID:     "tasks-incomplete",
	Level:  report.Block,
	When:   "A task runner's successful tasks differ from its total, or it ended without saying. It only warns for a lint or a build beside tests that ran.",
	Harm:   "One failed task stops the run, and the tasks behind it never start. Their packages are untested, whatever the job's colour.",
	Remedy: "Fix the failed task and run all tasks again. `--continue` shows every failure in one run.",
	check: func(c *Case) []report.Finding {
		var findings []report.Finding
		for _, run := range c.Evidence.TaskRuns {
			if run.Complete() || c.MayYetBeExcused(run.Origin) {
				continue
			}
			finding := at(run.Origin, incompleteTasks(c, run))
			if c.OnlyChores(run) && (c.TestsRan() || c.Pending || c.Exempt()) {
				finding.Level = report.Warn
				finding.Message += " These tasks are no tests, so this does not block."
			}
			findings = append(findings, finding)
		}
		return toldOnce(findings)
	},
}

func incompleteTasks(c *Case, run evidence.TaskRun) report.Finding {
	runner := catalog.Runner(run.Runner)
	sentences := []string{fmt.Sprintf("Only %d of %s succeeded.", run.Successful, words.Count(run.Total, "task"))}
	if !run.Counted {
		sentences[0] = "The task runner ended without its totals."
	} else if run.Successful == run.Total {
		sentences[0] = "The task runner's totals do not show a whole run."
	}
	named := 0
	for _, outcome := range []struct {
		state evidence.TaskState
		verb  string
	}{
		{evidence.TaskFailed, "failed"},
		{evidence.TaskNeverStarted, "never started"},
		{evidence.TaskInterrupted, "did not finish"},
	} {
		ids := analysis.TaskIDs(run, func(state evidence.TaskState) bool { return state == outcome.state })
		if named += len(ids); len(ids) > 0 {
			sentences = append(sentences, fmt.Sprintf("%d %s: %s.", len(ids), outcome.verb, report.CodeList(ids, maxNamedTasks)))
		}
	}
	for _, fault := range run.Faults {
		sentences = append(sentences, "Also, "+fault.Detail+".")
	}
	again := rerunAdvice(c, run.Origin)
	if c.OnlyChores(run) {
		again = "run it again"
	}
	fix := "Find out what stopped the run, then " + again + " until every task succeeds."
	if failed := analysis.TaskIDs(run, analysis.IsFailedTask); len(failed) > 0 {
		task := evidence.Task{ID: failed[0]}
		fix = fmt.Sprintf("Fix the failure (%s), then %s until every task succeeds.",
			report.Code(string(runner.Tasks.Command)+" "+task.Name()+" "+runner.Tasks.Filter(task.Package())), again)
	}
	if unnamed := run.Total - run.Successful - named; unnamed > 0 {
		sentences = append(sentences, fmt.Sprintf("The evidence does not name %d more.", unnamed))
		fix += " " + runner.Advice.Names
	}
	return report.Finding{
		Subject: strings.Join(analysis.TaskCommand(run), " "),
		Message: strings.Join(sentences, " "),
		Fix:     fix,
	}
}

// maxNamedTasks keeps the sentence readable. The report's task lists hold the rest.
const maxNamedTasks = 12
