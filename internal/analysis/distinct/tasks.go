package distinct

import (
	"fmt"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
)

// TaskRuns keeps, of the runs of the same tasks, the one in which the fewest succeeded.
func TaskRuns(results *analysis.Results) []evidence.TaskRun {
	var kept []evidence.TaskRun
	position := map[string]int{}
	for _, run := range results.Evidence.TaskRuns {
		run.Repeats = 0
		asked := fmt.Sprint(run.Runner, run.Targets, run.Scope, run.Total, results.StepAt(run.Origin).Step.Script)
		if i, seen := position[asked]; !seen {
			position[asked], kept = len(kept), append(kept, run)
		} else if run.Successful < kept[i].Successful {
			kept[i] = run
		}
	}
	return kept
}
