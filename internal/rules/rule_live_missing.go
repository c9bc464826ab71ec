package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/purpose/shell"
	"github.com/greenproof/greenproof/internal/report"
)

var liveMissing = Rule{
	ID:    "live-missing",
	Level: report.Block,
	When: "The change touches a class under `live.classes`, and one of its scenarios has not passed on every backend on " +
		"this commit, as the base branch defines it. It warns of a scenario that no class asks for and that did not " +
		"pass, and of what a clean-up left.",
	Harm:          "A suite over fakes stays green while the wired-up system answers \"saved\" and loses the data.",
	Remedy:        "Run `greenproof live`. In CI, upload the folder `greenproof-receipts` as an artifact.",
	PolicyKeys:    []string{"live.classes", "live.scenarios"},
	needsWholeRun: true,
	check: func(c *Case) []report.Finding {
		var findings []report.Finding
		var required []string
		for _, class := range c.Policy.Live.Classes {
			why, touched := c.TouchesClass(class)
			if !touched {
				continue
			}
			required = append(required, class.Scenarios...)
			if finding, lacks := lackingTrials(c, class, why); lacks {
				findings = append(findings, finding)
			}
		}
		return append(findings, liveWarnings(c, required)...)
	},
}

func lackingTrials(c *Case, class policy.Class, why string) (report.Finding, bool) {
	finding := report.Finding{Subject: class.Name}
	trials := c.Policy.Live.Trials(class.Scenarios...)
	var names []string
	redefined := false
	for _, trial := range trials {
		gap, lacks := gapOf(c, trial, class)
		if !lacks {
			continue
		}
		finding.Items = append(finding.Items, trialTitle(trial.Name, trial.Backend.Name)+": "+strings.ReplaceAll(gap.why, "`", "'"))
		if finding.Where == "" {
			finding = at(gap.origin, finding)
		}
		names, redefined = append(names, trial.Name), redefined || gap.redefined
	}
	finding.Message = fmt.Sprintf("%s the class %s, which needs %s to pass. %d did not.",
		why, report.Code(class.Name), words.Count(len(trials), "live run"), len(finding.Items))
	argv := append([]string{"greenproof", "live"}, slices.Compact(names)...)
	if redefined {
		argv = append(argv, "--base", "BASE-BRANCH")
	}
	finding.Fix = "Run " + report.Code(shell.Quote(argv))
	if c.Subject == analysis.Commit {
		finding.Fix += " in CI, and upload the folder `greenproof-receipts` with `actions/upload-artifact`"
	}
	finding.Fix += "."
	if redefined {
		finding.Fix += " A changed scenario counts once it is on the base branch."
	}
	return finding, len(finding.Items) > 0
}

// liveGap is why a trial does not count as passed.
type liveGap struct {
	why    string
	origin evidence.Origin
	// redefined is set when what ran is not the base branch's scenario.
	redefined bool
}

// gapOf lets a pass make up for a job that could not run the trial, but never for one in which it failed.
func gapOf(c *Case, trial policy.Trial, class policy.Class) (gap liveGap, lacks bool) {
	gap = liveGap{why: "no receipt"}
	for _, refused := range c.Refused {
		if slices.Equal(refused.Argv, trial.Argv()) {
			gap = liveGap{why: "its receipt is stale", origin: refused.Origin}
		}
	}
	passed := false
	for _, r := range c.Evidence.Receipts {
		if r.Live == nil || r.Live.Scenario != trial.Name || r.Live.Backend != trial.Backend.Name {
			continue
		}
		switch edited := list.Filter(r.Dirty, class.Paths.Matches); {
		case r.Live.Definition != trial.Digest():
			gap = liveGap{"it ran with another definition than the base branch's", r.Origin, true}
		case r.Live.Result == evidence.LiveFail:
			return liveGap{why: liveOutcome(r.Live), origin: r.Origin}, true
		case r.Live.Result != evidence.LivePass:
			gap = liveGap{why: liveOutcome(r.Live), origin: r.Origin}
		case c.Subject == analysis.Commit && len(edited) > 0:
			gap = liveGap{why: "it ran with an edit to " + edited[0] + " that the commit does not hold", origin: r.Origin}
		default:
			passed = true
		}
	}
	return gap, !passed
}

func liveWarnings(c *Case, required []string) []report.Finding {
	var findings []report.Finding
	for _, r := range c.Evidence.Receipts {
		if r.Live == nil {
			continue
		}
		title := trialTitle(r.Live.Scenario, r.Live.Backend)
		if r.Live.Result != evidence.LivePass && !slices.Contains(required, r.Live.Scenario) {
			findings = append(findings, at(r.Origin, report.Finding{
				Level: report.Warn, Subject: title, Fix: "Mend the cause, and run " + report.Code(shell.Quote(r.Argv)) + ".",
				Message: fmt.Sprintf("The live scenario %s did not pass. No class asks for it in this change.", report.Code(title)),
				Items:   []string{strings.ReplaceAll(liveOutcome(r.Live), "`", "'")},
			}))
		}
		if len(r.Live.Left) > 0 {
			finding := report.Finding{
				Level: report.Warn, Subject: title, Fix: "Remove these, and make the scenario's `cleanup` do so.",
				Message: fmt.Sprintf("The clean-up of the live scenario %s left something behind.", report.Code(title)),
			}
			for _, left := range r.Live.Left {
				finding.Items = append(finding.Items, strings.ReplaceAll(left, "`", "'"))
			}
			findings = append(findings, at(r.Origin, finding))
		}
	}
	return findings
}

func liveOutcome(live *evidence.Live) string {
	return fmt.Sprintf("%s, as %s", live.Result, live.Cause)
}

func trialTitle(scenario, backend string) string {
	if backend == "" {
		return scenario
	}
	return scenario + " on " + backend
}
