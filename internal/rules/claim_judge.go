package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/description/claims"
	"github.com/greenproof/greenproof/internal/description/prtemplate"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/report"
)

// judgedClaim is a claim with what the evidence says to it.
type judgedClaim struct {
	claims.Claim
	ruling
}

type ruling struct {
	status report.ClaimStatus
	// observed is a clause in the form of a finding's message.
	observed string
	origin   evidence.Origin
}

func (j judgedClaim) row() report.Claim {
	row := j.Report()
	row.Status, row.Observed = j.status, j.observed
	return row
}

// reproduced is the kind of the template's "Reproduced on CI".
const reproduced claims.Kind = "reproduced"

func (c *Case) judgeClaims() []judgedClaim {
	if c.judged != nil {
		return c.judged
	}
	judged := []judgedClaim{}
	for _, claim := range claims.Extract(c.Description) {
		judged = append(judged, judgedClaim{claim, c.ruleOn(claim)})
	}
	answer, _ := c.Form().Filled(prtemplate.ReproducedOn)
	if _, onCI := answer.Places(); onCI {
		result := ruling{status: report.Unverified, observed: "no run of this pull request shows the oracle or the pinned script failing"}
		if red, ok := c.redOnCI(); ok {
			result = ruling{report.Confirmed, red.phrase, red.origin}
		}
		judged = append(judged, judgedClaim{claims.Claim{Kind: reproduced, Text: "Reproduced on CI"}, result})
	}
	c.judged = judged
	return judged
}

func (c *Case) claimsWith(status report.ClaimStatus) []judgedClaim {
	return list.Filter(c.judgeClaims(), func(j judgedClaim) bool { return j.status == status })
}

func (c *Case) ruleOn(claim claims.Claim) ruling {
	if c.Pending {
		return ruling{status: report.Unverified, observed: "CI has not finished"}
	}
	about := c.spokenOf(claim)
	if claim.Kind == claims.NotRun {
		return c.ruleOnAdmission(claim, about)
	}
	if conflict, ok := c.conflictWith(claim, about); ok {
		return conflict
	}
	if recorded := c.recordedInstead(claim); len(recorded) > 0 && (claim.Fenced || !about.sameCommand) {
		observed := fmt.Sprintf("%s was not recorded; what ran is %s", report.Code(claim.Command), codeList(recorded, 3))
		return ruling{status: report.Unverified, observed: observed}
	}
	return c.support(claim, about)
}

// ruleOnAdmission lets other runs make up for tests that the author could not run.
func (c *Case) ruleOnAdmission(claim claims.Claim, about spokenOf) ruling {
	ran := list.Filter(about.executions, evidence.Execution.Ran)
	// Without a command, a receipt cannot tell which tests the author left out.
	if len(ran) == 0 && !slices.ContainsFunc(about.taskRuns, evidence.TaskRun.Complete) || c.Subject == WorkTree && !about.sameCommand {
		return ruling{status: report.Untested, observed: c.recorder() + " shows no such run either"}
	}
	// "7 were skipped, and so untested" is not made up for by a run that skips them too.
	if skips, ok := c.skipsAmong(about); ok && about.whole && claim.Command == "" && strings.Contains(strings.ToLower(claim.Text), "skipped") {
		return ruling{report.Untested, c.recorder() + " has " + skips.observed + " too", skips.origin}
	}
	result := about.summary()
	result.status, result.observed = report.Confirmed, c.recorder()+" ran them: "+result.observed
	return result
}

// recorder names what made the evidence.
func (c *Case) recorder() string {
	if c.Subject == WorkTree {
		return "`greenproof run`"
	}
	return "CI"
}

// conflictWith finds the three real conflicts: green over a failure, more passes
// than the suite has tests, and "none skipped" over skips.
func (c *Case) conflictWith(claim claims.Claim, about spokenOf) (ruling, bool) {
	sure := about.whole || about.sameCommand
	if failure, failed := about.failure(); failed && claim.Succeeds() && (sure || claim.Command == "") && !c.otherPartBearsOut(claim, about) {
		failure.status = report.Contradicted
		return failure, true
	}
	if claim.OtherSuite || hasOwnSwitch(claim, c.Evidence.Steps) {
		return ruling{}, false
	}
	if size, ok := c.suiteSize(about); ok && claim.Passes() > size && !c.leftPackagesOut(claim, about) {
		result := about.summary()
		result.status, result.observed = report.Contradicted, fmt.Sprintf("the whole run has only %s (%s)", words.Count(size, "test"), result.observed)
		return result, true
	}
	elsewhere := c.Subject == Commit && (claim.Pasted || claim.OwnSetting)
	if claim.Skipped == nil || *claim.Skipped > 0 || !sure || elsewhere || c.otherPartBearsOut(claim, about) {
		return ruling{}, false
	}
	return c.skipsAmong(about)
}

// skipsAmong counts the skipped tests that no job ran and that the policy does not allow.
func (c *Case) skipsAmong(about spokenOf) (ruling, bool) {
	skips := list.Filter(c.Skips, func(skip Skip) bool {
		allowance := c.describeSkip(skip).Allowance
		return (allowance == nil || allowance.Expired) &&
			slices.ContainsFunc(about.executions, func(e evidence.Execution) bool { return e.Origin == skip.Execution.Origin })
	})
	if len(skips) == 0 {
		return ruling{}, false
	}
	skipped := 0
	for _, skip := range skips {
		skipped += skip.Count
	}
	return ruling{report.Contradicted, words.Count(skipped, "test") + " skipped", skips[0].Execution.Origin}, true
}

// otherPartBearsOut reports whether a count is exactly that of a clean package, so that it speaks of that one.
func (c *Case) otherPartBearsOut(claim claims.Claim, about spokenOf) bool {
	return claim.Passed != nil && slices.ContainsFunc(about.executions, func(e evidence.Execution) bool {
		repeated := slices.ContainsFunc(about.executions, func(other evidence.Execution) bool {
			return !other.Clean() && other.Runner == e.Runner && other.Owner() == e.Owner()
		})
		return e.Clean() && !repeated && !about.sameCommand && claim.Total == nil && tally{counts: e.Counts}.bearsOut(claim)
	})
}

// support confirms a claim that nothing contradicts, or says what is lacking.
func (c *Case) support(claim claims.Claim, about spokenOf) ruling {
	if claim.Kind == claims.Count {
		candidates := about.executions
		if len(candidates) == 0 && claim.Command == "" {
			candidates = c.Evidence.Executions
		}
		for _, t := range tallies(candidates) {
			if t.bearsOut(claim) && (!claim.Succeeds() || t.counts.Failed+t.counts.Errors == 0) {
				return ruling{report.Confirmed, t.String(), t.origin}
			}
		}
	}
	result := about.summary()
	result.status = report.Unverified
	ran := slices.ContainsFunc(about.executions, evidence.Execution.Ran) || len(about.taskRuns) > 0 && c.silentTestTasks() > 0
	switch {
	case claim.Command != "" && !about.sameCommand && (!about.whole || about.empty()):
		result.observed = c.recorder() + " did not run " + report.Code(claim.Command)
	case about.empty() && meansWrittenTests(claim):
		return c.ruleOnWritten(claim)
	case about.empty() && claim.Scope == claims.Subset && len(claim.Topics) == 0:
		result.observed = "the text does not say which tests it means"
	case about.empty() && claim.Scope == claims.Subset:
		result.observed = "no package, job or file in the evidence goes by this name"
	case !ran:
		result.observed = "no test ran"
	case about.whole && !about.sameCommand && !slices.ContainsFunc(about.executions, func(e evidence.Execution) bool { return !c.isNarrowed(e) }) && len(about.executions) > 0:
		result.observed = "only a selection ran: " + result.observed
	case claim.Kind != claims.Count:
		result.status = report.Confirmed
	}
	return result
}

// failure returns the first thing that went wrong.
func (s spokenOf) failure() (ruling, bool) {
	for _, e := range s.executions {
		switch title := report.Code(executionTitle(e)); {
		case e.Counts.Failed+e.Counts.Errors > 0:
			return ruling{observed: tally{place: " in " + title, counts: e.Counts}.String(), origin: e.Origin}, true
		case !e.Clean():
			return ruling{observed: "in " + title + ", " + e.Faults[0].Detail, origin: e.Origin}, true
		}
	}
	for _, run := range s.taskRuns {
		if run.Counted && run.Successful < run.Total {
			return ruling{observed: fmt.Sprintf("%d of %s succeeded", run.Successful, words.Count(run.Total, "task")), origin: run.Origin}, true
		}
	}
	for _, step := range s.steps {
		// A receipt is of one command. A job's step may have failed on something else, or before a retry.
		if step.Failed && step.Origin.File != "" {
			return ruling{observed: fmt.Sprintf("%s ended with exit code %d", report.Code(step.Title()), step.ExitCode), origin: step.Origin}, true
		}
	}
	return ruling{}, false
}

// summary says what ran, without a status.
func (s spokenOf) summary() ruling {
	switch {
	case len(s.executions) > 0:
		whole, _ := tallyOf(withoutRepeats(s.executions), "")
		if !slices.ContainsFunc(s.executions, func(e evidence.Execution) bool { return e.Uncounted }) {
			return ruling{observed: whole.String(), origin: whole.origin}
		}
		if failure, failed := s.failure(); failed {
			return failure
		}
		return ruling{observed: "the tests passed, but the output does not count them", origin: whole.origin}
	case len(s.taskRuns) > 0:
		run := s.taskRuns[0]
		return ruling{observed: fmt.Sprintf("%d of %s succeeded", run.Successful, words.Count(run.Total, "task")), origin: run.Origin}
	default:
		return ruling{}
	}
}
