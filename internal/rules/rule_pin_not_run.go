package rules

import (
	"fmt"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/analysis/proof"
	"github.com/greenproof/greenproof/internal/purpose/shell"
	"github.com/greenproof/greenproof/internal/report"
)

var pinNotRun = Rule{
	ID:            "pin-not-run",
	Level:         report.Warn,
	When:          "No step of this commit's runs shows the pinned script ending in success.",
	Harm:          "The command that was red is not the one that turned green.",
	Remedy:        "Run the script in a step of its own, by its path.",
	PolicyKeys:    []string{"pins.scripts"},
	needsWholeRun: true,
	check: func(c *Case) []report.Finding {
		if c.Pin == nil || c.Pin.Presence != analysis.Present {
			return nil
		}
		run := proof.ScriptRunIn(c.Evidence, c.Pin.Script)
		if run.Outcome == proof.ScriptPassed {
			return nil
		}
		fix := fmt.Sprintf("Add a step that runs %s and fails when it does.", report.Code(shell.Quote([]string{"./" + c.Pin.Script})))
		if run.Outcome == proof.ScriptFailed {
			fix = "Fix the code until the script passes, and leave the script as it is."
		}
		return []report.Finding{at(run.Origin, report.Finding{
			Subject: c.Pin.Script, Path: c.Pin.Script, Fix: fix,
			Message: fmt.Sprintf("The pinned script %s must succeed on this commit, but %s.", report.Code(c.Pin.Script), run.Outcome),
		})}
	},
}
