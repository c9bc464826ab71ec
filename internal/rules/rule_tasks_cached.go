package rules

import (
	"fmt"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/report"
)

var tasksCached = Rule{
	ID:    "tasks-cached",
	Level: report.Note,
	When:  "Test results were replayed from a cache, by turbo or by `go test`.",
	Harm: "A replay is as good as the cache key. A file or variable that the key leaves out can change " +
		"without the tests running again.",
	Remedy: "Where that matters, run with `turbo run test --force` or `go test -count=1`, and set this rule to `block`.",
	check: func(c *Case) []report.Finding {
		var names []string
		var origins []evidence.Origin
		for _, e := range c.Evidence.Executions {
			if e.Replayed {
				names, origins = append(names, executionTitle(e)), append(origins, e.Origin)
			}
		}
		for _, run := range c.Evidence.TaskRuns {
			for _, task := range run.Tasks {
				if task.State == evidence.TaskCached && isTestTask(task) {
					names, origins = append(names, task.ID), append(origins, run.Origin)
				}
			}
			if len(run.Tasks) == 0 && run.Cached > 0 && slices.ContainsFunc(run.Targets, isTestTarget) {
				names, origins = append(names, count(run.Cached, "task")), append(origins, run.Origin)
			}
		}
		if len(names) == 0 {
			return nil
		}
		fresh := "`turbo run test --force`"
		if len(c.Evidence.TaskRuns) == 0 {
			fresh = "`go test` with `-count=1`"
		}
		slices.Sort(names)
		names = slices.Compact(names)
		return []report.Finding{at(origins[0], report.Finding{
			Subject: names[0],
			Message: fmt.Sprintf("A cache replayed the results of %s.", codeList(names, 5)),
			Fix:     "For fresh results, run " + fresh + ".",
		})}
	},
}
