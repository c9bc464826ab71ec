// Package rulings holds each claim of a description against the evidence.
package rulings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/analysis/distinct"
	"github.com/greenproof/greenproof/internal/analysis/ledger"
	"github.com/greenproof/greenproof/internal/analysis/proof"
	"github.com/greenproof/greenproof/internal/analysis/reach"
	"github.com/greenproof/greenproof/internal/description/claims"
	"github.com/greenproof/greenproof/internal/description/prtemplate"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/report"
)

// Rulings is what the evidence says to each claim.
type Rulings struct {
	*analysis.Results
	reach  *reach.Change
	ledger *ledger.Ledger
	proof  *proof.Proof
	// judged is made on first use.
	judged []Claim
}

// Of prepares the rulings on a description's claims.
func Of(results *analysis.Results, change *reach.Change, tests *ledger.Ledger, p *proof.Proof) *Rulings {
	return &Rulings{Results: results, reach: change, ledger: tests, proof: p}
}

// Claim is a claim with what the evidence says to it.
type Claim struct {
	claims.Claim
	ruling
}

type ruling struct {
	status report.ClaimStatus
	// Observed is a clause in the form of a finding's message.
	Observed string
	Origin   evidence.Origin
	// Doubt is set on an unverified claim.
	Doubt Doubt
}

// Doubt is how much speaks against a claim that the evidence does not confirm.
type Doubt uint8

// The degrees of Doubt.
const (
	// Open claims may be true of a run that left no evidence.
	Open Doubt = iota
	// Slight doubts need no finding: the count is nearly right, or another rule reports what is wrong.
	Slight
	// Unrecorded claims report a run in this working tree of which there is no receipt.
	Unrecorded
)

// Row is the claim as the report shows it.
func (j Claim) Row() report.Claim {
	row := j.Report()
	row.Status, row.Observed = j.status, j.Observed
	return row
}

// reproduced is the kind of the template's "Reproduced on CI".
const reproduced claims.Kind = "reproduced"

// All rules on each claim of the description.
func (rs *Rulings) All() []Claim {
	if rs.judged != nil {
		return rs.judged
	}
	judged := []Claim{}
	extract := claims.Extract
	if rs.Subject == analysis.WorkTree {
		extract = claims.WithExcuses
	}
	for _, claim := range extract(rs.Description) {
		judged = append(judged, Claim{claim, rs.ruleOn(claim)})
	}
	answer, _ := rs.Form().Filled(prtemplate.ReproducedOn)
	if _, onCI := answer.Places(); onCI {
		result := ruling{status: report.Unverified, Observed: "no run of this pull request shows the oracle or the pinned script failing"}
		if red, ok := rs.proof.RedOnCI(); ok {
			result = ruling{status: report.Confirmed, Observed: red.Phrase, Origin: red.Origin}
		}
		judged = append(judged, Claim{claims.Claim{Kind: reproduced, Text: "Reproduced on CI"}, result})
	}
	rs.judged = judged
	return judged
}

// With returns the claims that have this status.
func (rs *Rulings) With(status report.ClaimStatus) []Claim {
	return list.Filter(rs.All(), func(j Claim) bool { return j.status == status })
}

// Doubted returns the unverified claims with this degree of doubt.
func (rs *Rulings) Doubted(doubt Doubt) []Claim {
	return list.Filter(rs.With(report.Unverified), func(j Claim) bool { return j.Doubt == doubt })
}

func (rs *Rulings) ruleOn(claim claims.Claim) ruling {
	if rs.Pending {
		return ruling{status: report.Unverified, Observed: "CI has not finished"}
	}
	if claim.OtherCI && claim.Kind != claims.NotRun {
		return ruling{status: report.Unverified, Observed: "the runs of another CI service cannot be read", Doubt: Slight}
	}
	about := rs.subjectOf(claim)
	if claim.Kind == claims.NotRun {
		return rs.ruleOnAdmission(claim, about)
	}
	if conflict, ok := rs.conflictWith(claim, about); ok {
		return conflict
	}
	result := rs.support(claim, about)
	if recorded := rs.recordedInstead(claim); len(recorded) > 0 && (claim.Fenced || !about.sameCommand) {
		observed := fmt.Sprintf("%s was not recorded; what ran is %s", report.Code(claim.Command), report.CodeList(recorded, 3))
		result = ruling{status: report.Unverified, Observed: observed}
	}
	if result.status == report.Unverified && rs.Subject == analysis.WorkTree {
		if lack := rs.lackOfReceipt(claim, about); lack != "" {
			return ruling{status: report.Unverified, Observed: lack, Doubt: Unrecorded}
		}
	}
	return rs.despiteLedger(claim, result)
}

// ruleOnAdmission lets other runs make up for tests that the author could not run.
func (rs *Rulings) ruleOnAdmission(claim claims.Claim, about subject) ruling {
	ran := list.Filter(about.executions, evidence.Execution.Ran)
	// Without a command, a receipt cannot tell which tests the author left out.
	if len(ran) == 0 && !slices.ContainsFunc(about.taskRuns, evidence.TaskRun.Complete) || rs.Subject == analysis.WorkTree && !about.sameCommand {
		return ruling{status: report.Untested, Observed: rs.recorder() + " shows no such run either"}
	}
	// "7 were skipped, and so untested" is not made up for by a run that skips them too.
	if skips, ok := rs.skipsAmong(about); ok && about.whole && claim.Command == "" && strings.Contains(strings.ToLower(claim.Text), "skipped") {
		return ruling{status: report.Untested, Observed: rs.recorder() + " has " + skips.Observed + " too", Origin: skips.Origin}
	}
	result := about.summary()
	result.status, result.Observed = report.Confirmed, rs.recorder()+" ran them: "+result.Observed
	return result
}

// recorder names what made the evidence.
func (rs *Rulings) recorder() string {
	if rs.Subject == analysis.WorkTree {
		return "`greenproof run`"
	}
	return "CI"
}

// conflictWith finds the real conflicts: green over a failure, more failures than are
// excused, more passes than the suite has tests, and "none skipped" over skips.
func (rs *Rulings) conflictWith(claim claims.Claim, about subject) (ruling, bool) {
	sure := about.whole || about.sameCommand
	coversFailure := claim.Succeeds() && (sure || claim.Command == "")
	if failure, failed := about.failure(); failed && coversFailure && !rs.otherPartBearsOut(claim, about) {
		failure.status = report.Contradicted
		return failure, true
	}
	if failure, failed := about.failure(); failed && sure && claim.Excuses && claim.Failed != nil && len(about.executions) > 0 && about.failures() > *claim.Failed {
		failure.status = report.Contradicted
		return failure, true
	}
	if claim.OtherSuite || len(ownSwitches(claim, rs.Evidence.Steps)) > 0 {
		return ruling{}, false
	}
	if size, ok := rs.suiteSize(about); ok && claim.Passes() > size+rs.leeway(size) && !rs.leftPackagesOut(claim, about) {
		result := about.summary()
		result.status, result.Observed = report.Contradicted, fmt.Sprintf("the whole run has only %s (%s)", words.Count(size, "test"), result.Observed)
		return result, true
	}
	elsewhere := rs.Subject == analysis.Commit && (claim.Pasted || claim.OwnSetting)
	if claim.Skipped == nil || *claim.Skipped > 0 || !sure || elsewhere || rs.otherPartBearsOut(claim, about) {
		return ruling{}, false
	}
	return rs.skipsAmong(about)
}

// skipsAmong counts the skipped tests that no job ran and that the policy does not allow.
func (rs *Rulings) skipsAmong(about subject) (ruling, bool) {
	meant := map[evidence.Origin]bool{}
	for _, e := range about.executions {
		meant[e.Origin] = true
	}
	skips := list.Filter(rs.Skips, func(skip analysis.Skip) bool {
		allowance := rs.reach.DescribeSkip(skip).Allowance
		return (allowance == nil || allowance.Expired) && meant[skip.Execution.Origin]
	})
	if len(skips) == 0 {
		return ruling{}, false
	}
	skipped := 0
	for _, skip := range skips {
		skipped += skip.Count
	}
	return ruling{status: report.Contradicted, Observed: words.Count(skipped, "test") + " skipped", Origin: skips[0].Execution.Origin}, true
}

// otherPartBearsOut reports whether a count is exactly that of a clean package, so that it speaks of that one.
func (rs *Rulings) otherPartBearsOut(claim claims.Claim, about subject) bool {
	if claim.Passed == nil || claim.Total != nil || about.sameCommand {
		return false
	}
	suiteOf := func(e evidence.Execution) [2]string { return [2]string{string(e.Runner), e.Owner()} }
	troubled := map[[2]string]bool{}
	for _, e := range about.executions {
		troubled[suiteOf(e)] = troubled[suiteOf(e)] || !e.Clean()
	}
	return slices.ContainsFunc(about.executions, func(e evidence.Execution) bool {
		return !troubled[suiteOf(e)] && tally{counts: e.Counts}.bearsOut(claim)
	})
}

// support confirms a claim that nothing contradicts, or says what is lacking.
func (rs *Rulings) support(claim claims.Claim, about subject) ruling {
	if claim.Kind == claims.Count {
		candidates := about.executions
		if len(candidates) == 0 && claim.Command == "" {
			candidates = rs.Evidence.Executions
		}
		sums := tallies(candidates)
		if about.whole && len(sums) > 0 && len(candidates) == len(rs.Evidence.Executions) {
			// The report's headline, which people quote.
			sums = append(sums, tally{origin: sums[0].origin, counts: distinct.Tests(rs.Results)})
		}
		if result, ok := rs.ruleOnCount(claim, sums); ok {
			return result
		}
	}
	if claim.Scope == claims.Subset && !about.sameCommand {
		if result, ok := rs.ruleOnNamed(claim); ok {
			return result
		}
	}
	result := about.summary()
	result.status = report.Unverified
	ran := slices.ContainsFunc(about.executions, evidence.Execution.Ran) || len(about.taskRuns) > 0 && rs.SilentTestTasks() > 0
	switch {
	case about.inFullRun != "" && claim.Kind != claims.Count:
		result.status, result.Observed = report.Confirmed, about.inFullRun
	case about.inFullRun != "":
		result.Observed = cmp.Or(result.Observed, about.inFullRun+", but does not count these tests apart")
	case claim.Command != "" && !about.sameCommand && (!about.whole || about.empty()):
		result.Observed = rs.recorder() + " did not run " + report.Code(claim.Command)
	case about.empty() && meansWrittenTests(claim):
		return rs.ruleOnWritten(claim)
	case about.empty() && claim.Scope == claims.Subset && len(claim.Topics) == 0:
		result.Observed = "the text does not say which tests it means"
	case about.empty() && claim.Scope == claims.Subset:
		result.Observed = "no package, job or file in the evidence goes by this name"
	case about.empty() && len(rs.Evidence.Executions) > 0:
		result.Observed = rs.recorder() + " shows no run of these tests"
	case !ran:
		result.Observed = "no test ran"
	case rs.onlySelections(about):
		result.Observed = "only a selection ran: " + result.Observed
	case claim.Kind != claims.Count:
		result.status = report.Confirmed
	}
	return result
}

// failure returns the first thing that went wrong.
func (s subject) failure() (ruling, bool) {
	for _, e := range s.executions {
		switch title := report.Code(e.Title()); {
		case e.Counts.Failed+e.Counts.Errors > 0:
			return ruling{Observed: tally{place: " in " + title, counts: e.Counts}.String(), Origin: e.Origin}, true
		case !e.Clean():
			return ruling{Observed: "in " + title + ", " + e.Faults[0].Detail, Origin: e.Origin}, true
		}
	}
	for _, run := range s.taskRuns {
		if run.Counted && run.Successful < run.Total {
			return ruling{Observed: fmt.Sprintf("%d of %s succeeded", run.Successful, words.Count(run.Total, "task")), Origin: run.Origin}, true
		}
	}
	for _, step := range s.steps {
		// A receipt is of one command. A job's step may have failed on something else, or before a retry.
		if step.Failed && step.Origin.File != "" {
			return ruling{Observed: fmt.Sprintf("%s ended with exit code %d", report.Code(step.Title()), step.ExitCode), Origin: step.Origin}, true
		}
	}
	return ruling{}, false
}

func (s subject) failures() int {
	whole, _ := tallyOf(withoutRepeats(s.executions), "")
	return whole.counts.Failed + whole.counts.Errors
}

// summary says what ran, without a status.
func (s subject) summary() ruling {
	switch {
	case len(s.executions) > 0:
		whole, _ := tallyOf(withoutRepeats(s.executions), "")
		if !slices.ContainsFunc(s.executions, func(e evidence.Execution) bool { return e.Uncounted }) {
			return ruling{Observed: whole.String(), Origin: whole.origin}
		}
		if failure, failed := s.failure(); failed {
			return failure
		}
		return ruling{Observed: "the tests passed, but the output does not count them", Origin: whole.origin}
	case len(s.taskRuns) > 0:
		run := s.taskRuns[0]
		return ruling{Observed: fmt.Sprintf("%d of %s succeeded", run.Successful, words.Count(run.Total, "task")), Origin: run.Origin}
	default:
		return ruling{}
	}
}
