package rules

import (
	"fmt"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/report"
)

var tasksIncomplete = Rule{
	ID:     "tasks-incomplete",
	Level:  report.Block,
	When:   "A task runner's successful tasks differ from its total, or it ended without saying.",
	Harm:   "One failed task stops turbo, and the tasks behind it never start. Their packages are untested, whatever the job's colour.",
	Remedy: "Fix the failed task and run all tasks again. `--continue` shows every failure in one run.",
	check: func(c *Case) []report.Finding {
		var findings []report.Finding
		for _, run := range c.Evidence.TaskRuns {
			if !run.Complete() {
				findings = append(findings, at(run.Origin, incompleteTasks(c, run)))
			}
		}
		return findings
	},
}

func incompleteTasks(c *Case, run evidence.TaskRun) report.Finding {
	sentences := []string{fmt.Sprintf("Only %d of %s succeeded.", run.Successful, count(run.Total, "task"))}
	if !run.Counted {
		sentences[0] = "The task runner ended without its totals."
	} else if run.Successful == run.Total {
		sentences[0] = "The task runner's totals do not show a whole run."
	}
	named := 0
	for _, fate := range []struct {
		state evidence.TaskState
		verb  string
	}{
		{evidence.TaskFailed, "failed"},
		{evidence.TaskNeverStarted, "never started"},
		{evidence.TaskInterrupted, "did not finish"},
	} {
		ids := taskIDs(run, func(state evidence.TaskState) bool { return state == fate.state })
		if named += len(ids); len(ids) > 0 {
			sentences = append(sentences, fmt.Sprintf("%d %s: %s.", len(ids), fate.verb, codeList(ids, maxNamedTasks)))
		}
	}
	for _, fault := range run.Faults {
		sentences = append(sentences, "Also, "+fault.Detail+".")
	}
	fix := "Find out what stopped the run, then " + c.rerunAdvice(run.Origin) + " until every task succeeds."
	if failed := taskIDs(run, isFailedTask); len(failed) > 0 {
		task := evidence.Task{ID: failed[0]}
		fix = fmt.Sprintf("Fix the failure (%s), then %s until every task succeeds.",
			report.Code("turbo run "+task.Name()+" --filter="+task.Package()), c.rerunAdvice(run.Origin))
	}
	if unnamed := run.Total - run.Successful - named; unnamed > 0 {
		sentences = append(sentences, fmt.Sprintf("The evidence does not name %d more.", unnamed))
		fix += " Upload the output of `--summarize` and `--dry=json` to have every task named."
	}
	return report.Finding{
		Subject: strings.TrimSpace("turbo run " + strings.Join(run.Targets, " ")),
		Message: strings.Join(sentences, " "),
		Fix:     fix,
	}
}

// maxNamedTasks keeps the sentence readable. The report's task lists hold the rest.
const maxNamedTasks = 12
