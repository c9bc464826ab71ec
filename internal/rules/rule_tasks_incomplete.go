package rules

import (
	"cmp"
	"fmt"
	"slices"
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
	When:   "A task runner's successful tasks differ from its total, or it ended without saying. Modules, targets and environments count as tasks. It only warns for a lint or a build beside tests that ran.",
	Harm:   "One failed task stops the run, and the tasks behind it never start. Their packages are untested, whatever the job's colour.",
	Remedy: "Fix the failed task and run all tasks again. Most task runners have a flag, such as `--continue`, that shows every failure in one run.",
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
	sentences := []string{fmt.Sprintf("Only %d of %s succeeded.", run.Successful, countTasks(run, run.Total))}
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
	fix := fmt.Sprintf("%s, then %s until every %s succeeds.", firstRepair(run), again, taskNoun(run))
	if unnamed := run.Total - run.Successful - named; unnamed > 0 {
		sentences = append(sentences, fmt.Sprintf("The evidence does not name %d more.", unnamed))
		fix = strings.TrimSpace(fix + " " + catalog.Runner(run.Runner).Advice.Names)
	}
	return report.Finding{
		Subject: strings.Join(analysis.TaskCommand(run), " "),
		Message: strings.Join(sentences, " "),
		Fix:     fix,
	}
}

func firstRepair(run evidence.TaskRun) string {
	failed, alone := analysis.TaskIDs(run, analysis.IsFailedTask), analysis.TaskRunner(run).Alone
	switch {
	case len(failed) == 0:
		return "Find out what stopped the run"
	case alone == nil:
		return "Fix " + report.Code(failed[0])
	}
	task := run.Tasks[slices.IndexFunc(run.Tasks, func(task evidence.Task) bool { return task.ID == failed[0] })]
	return "Fix the failure (" + report.Code(alone(task)) + ")"
}

func taskNoun(run evidence.TaskRun) string { return cmp.Or(analysis.TaskRunner(run).Noun, "task") }

func countTasks(run evidence.TaskRun, n int) string { return words.Count(n, taskNoun(run)) }

// maxNamedTasks keeps the sentence readable. The report's task lists hold the rest.
const maxNamedTasks = 12
