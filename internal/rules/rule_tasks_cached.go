package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/words"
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
		fresh := ""
		for _, run := range c.Evidence.TaskRuns {
			fresh = cmp.Or(fresh, catalog.Runner(run.Runner).Advice.Fresh)
		}
		for _, e := range c.Evidence.Executions {
			if e.Replayed {
				names, origins = append(names, e.Title()), append(origins, e.Origin)
				fresh = cmp.Or(fresh, catalog.Runner(e.Runner).Advice.Fresh)
			}
		}
		for _, run := range c.Evidence.TaskRuns {
			for _, task := range run.Tasks {
				if task.State == evidence.TaskCached && analysis.IsTestTask(task) {
					names, origins = append(names, task.ID), append(origins, run.Origin)
				}
			}
			if len(run.Tasks) == 0 && run.Cached > 0 && slices.ContainsFunc(run.Targets, analysis.IsTestTarget) {
				names, origins = append(names, words.Count(run.Cached, "task")), append(origins, run.Origin)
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
			Fix:     "For fresh results, run " + cmp.Or(fresh, "the tests without the cache") + ".",
		})}
	},
}
