package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

var tasksCached = Rule{
	ID:    "tasks-cached",
	Level: report.Note,
	When:  "Test results were replayed from the cache of a task runner or a test runner.",
	Harm: "A replay is as good as the cache key. A file or variable that the key leaves out can change " +
		"without the tests running again.",
	Remedy: "Where that matters, run the tests without the cache, as the finding says, and set this rule to `block`.",
	check: func(c *Case) []report.Finding {
		var names []string
		var origins []evidence.Origin
		var fresh []string
		note := func(name string, origin evidence.Origin, replayer evidence.Runner) {
			names, origins = append(names, name), append(origins, origin)
			if advice := cmp.Or(catalog.Runner(replayer).Advice.Fresh, "the tests without the cache"); !slices.Contains(fresh, advice) {
				fresh = append(fresh, advice)
			}
		}
		for _, e := range c.Evidence.Executions {
			if e.Replayed {
				note(e.Title(), e.Origin, c.Replayer(e))
			}
		}
		for _, run := range c.Evidence.TaskRuns {
			for _, task := range run.Tasks {
				if task.State == evidence.TaskCached && analysis.IsTestTask(task) {
					note(task.ID, run.Origin, run.Runner)
				}
			}
			if len(run.Tasks) == 0 && run.Cached > 0 && slices.ContainsFunc(run.Targets, analysis.IsTestTarget) {
				note(countTasks(run, run.Cached), run.Origin, run.Runner)
			}
		}
		if len(names) == 0 {
			return nil
		}

		slices.Sort(names)
		names = slices.Compact(names)
		return []report.Finding{at(origins[0], report.Finding{
			Subject: names[0],
			Message: fmt.Sprintf("A cache replayed the results of %s.", report.CodeList(names, 5)),
			Fix:     "For fresh results, run " + strings.Join(fresh, " and ") + ".",
		})}
	},
}
