package judge

import (
	"cmp"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/rules"
)

// describeEvidence fills in the runs, the totals and the skipped groups, and folds repeated findings.
func describeEvidence(c *rules.Case, r *report.Report) {
	r.Findings = foldFindings(r.Findings)
	r.Runs = []report.Run{}
	for _, run := range c.Evidence.Runs {
		r.Runs = append(r.Runs, report.Run{
			ID: run.ID, Attempt: run.Attempt, Workflow: run.Workflow, Event: run.Event, State: string(run.State), URL: run.URL,
		})
	}
	slices.SortFunc(r.Runs, func(a, b report.Run) int { return cmp.Or(cmp.Compare(a.Workflow, b.Workflow), cmp.Compare(a.ID, b.ID)) })

	r.Tasks, r.Tests = sumTasks(c.Evidence.TaskRuns), sumTests(c.Evidence.Executions)
	r.Tests.Partial = r.Tests.Partial || r.Tests.Passed.Known && (c.SilentTestTasks() > 0 || c.OutputWasCut())
	if r.Tests.Skipped.N == 0 && c.OutputWasCut() {
		r.Tests.Skipped.Known = false
	}
	r.Results = results(c)

	r.SkipGroups = []report.SkipGroup{}
	for _, skip := range c.Skips {
		r.SkipGroups = append(r.SkipGroups, c.Reach.DescribeSkip(skip))
	}
}

// results splits the totals by job, or by file where there are no jobs.
func results(c *rules.Case) []report.Result {
	type share struct {
		origin     evidence.Origin
		executions []*evidence.Execution
		taskRuns   []evidence.TaskRun
	}
	shares := map[evidence.Origin]*share{}
	var ordered []*share
	shareAt := func(origin evidence.Origin) *share {
		key := evidence.Origin{Job: origin.Job}
		if origin.Job == (evidence.JobRef{}) {
			key.File = origin.File
		}
		if shares[key] == nil {
			shares[key] = &share{origin: key}
			ordered = append(ordered, shares[key])
		}
		return shares[key]
	}
	for i, execution := range c.Evidence.Executions {
		s := shareAt(execution.Origin)
		s.executions = append(s.executions, &c.Evidence.Executions[i])
	}
	for _, run := range c.Evidence.TaskRuns {
		s := shareAt(run.Origin)
		s.taskRuns = append(s.taskRuns, run)
	}
	slices.SortFunc(ordered, func(a, b *share) int { return a.origin.Compare(b.origin) })
	results := []report.Result{}
	for _, s := range ordered {
		_, job, _ := c.Evidence.JobAt(s.origin)
		results = append(results, report.Result{
			Name: cmp.Or(s.origin.Job.Name, c.RecordedCommand(s.origin.File), s.origin.File, "artifacts"), Run: s.origin.Job.Run, URL: job.URL,
			Tasks: sumTasks(s.taskRuns), Tests: sumTests(analysis.Values(s.executions)),
		})
	}
	return results
}

func sumTasks(runs []evidence.TaskRun) report.Tasks {
	sum := report.Tasks{Failed: []string{}, Unfinished: []string{}}
	for _, run := range runs {
		if times := 1 + run.Repeats; run.Counted {
			sum.Total = report.Exactly(sum.Total.N + times*run.Total)
			sum.Successful = report.Exactly(sum.Successful.N + times*run.Successful)
			sum.Cached = report.Exactly(sum.Cached.N + times*run.Cached)
		}
		sum.Failed = append(sum.Failed, analysis.TaskIDs(run, analysis.IsFailedTask)...)
		sum.Unfinished = append(sum.Unfinished, analysis.TaskIDs(run, evidence.TaskState.Unfinished)...)
	}
	slices.Sort(sum.Failed)
	slices.Sort(sum.Unfinished)
	sum.Failed, sum.Unfinished = slices.Compact(sum.Failed), slices.Compact(sum.Unfinished)
	return sum
}

func sumTests(executions []evidence.Execution) report.Tests {
	var sum evidence.Counts
	known, partial, uncounted := false, false, false
	for _, execution := range executions {
		sum = sum.Plus(execution.Counts.Times(1 + execution.Repeats))
		counted := !execution.Uncounted && (execution.Counts.Total() > 0 || len(execution.Faults) == 0)
		known = known || counted && !execution.NoTestFiles
		partial, uncounted = partial || !counted, uncounted || execution.Uncounted
	}
	// What an uncounted run did name, such as a failed test, is still known.
	number := func(n int) report.Count { return report.Count{N: n, Known: known || n > 0} }
	// Nothing says that an uncounted run skipped no test.
	skipped := report.Count{N: sum.Skipped, Known: known && !uncounted || sum.Skipped > 0}
	return report.Tests{
		Passed: number(sum.Passed), Failed: number(sum.Failed), Errors: number(sum.Errors), Skipped: skipped,
		XFailed: number(sum.XFailed), XPassed: number(sum.XPassed), Todo: number(sum.Todo),
		Deselected: number(sum.Deselected), Flaky: number(sum.Flaky), Partial: partial,
	}
}
