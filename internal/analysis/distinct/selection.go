package distinct

import (
	"strconv"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

// selection is the part of a suite that an execution was given.
type selection struct{ filter, shard string }

var whole selection

// shardInName finds the number of a shard in the name of a job or a report: "shard 2", "2/4".
var shardInName = lazyre.New(`(?i)(?:shard|chunk|split|partition|group)[\W_]*(\d+)|(?:^|[\s(])(\d+)(?:/| of )\d+\b`)

func selectionOf(steps *analysis.Steps, e *evidence.Execution) selection {
	var chosen selection
	for _, command := range steps.Script(steps.StepAt(e.Origin).Step).Tests() {
		chosen.filter += command.Selection()
		if index, _ := command.Shard(); index > 0 {
			chosen.shard = strconv.Itoa(index)
		}
	}
	if chosen.shard != "" {
		return chosen
	}
	if found := shardInName.FindStringSubmatch(e.Origin.Job.Name + " " + e.Origin.File); found != nil {
		chosen.shard = found[1] + found[2]
	} else if strings.Contains(chosen.filter, "$") {
		// A variable holds the selection, and only the job's name tells its value.
		chosen.shard = e.Origin.Job.Name
	}
	return chosen
}
