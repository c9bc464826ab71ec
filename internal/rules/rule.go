// Package rules turns what the analysis found into findings. It does no I/O.
//
// A rule is one file that declares a Rule, and one line in All.
package rules

import (
	"cmp"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/analysis/executed"
	"github.com/greenproof/greenproof/internal/analysis/inherited"
	"github.com/greenproof/greenproof/internal/analysis/ledger"
	"github.com/greenproof/greenproof/internal/analysis/proof"
	"github.com/greenproof/greenproof/internal/analysis/reach"
	"github.com/greenproof/greenproof/internal/analysis/rulings"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
)

// Rule is one check with a stable id.
type Rule struct {
	ID string
	// Level is given to the findings that do not set their own.
	Level report.Level
	// When, Harm and Remedy are the rule's entry in the manual. PolicyKeys are
	// the keys that bear on it besides its level.
	When, Harm, Remedy string
	PolicyKeys         []string

	// OfIntent is set when the rule cannot know whether what it finds is right, so that a person may accept it.
	OfIntent bool

	// ofIntentIf holds where that is so for only some of its findings.
	ofIntentIf func(*Case, report.Finding) bool
	// needsWholeRun keeps the rule quiet while runs are pending or every receipt is stale,
	// because it draws conclusions from what is absent.
	needsWholeRun bool
	check         func(*Case) []report.Finding
}

// All returns every rule, in the order in which findings are shown.
func All() []Rule {
	return []Rule{
		tasksIncomplete,
		testsFailed,
		testsIncomplete,
		exitMasked,
		runFailed,
		runMissing,
		evidenceUnreadable,
		receiptStale,
		noEvidence,
		nothingRan,
		runPending,
		changeUntested,
		changeUnexecuted,
		skipCoversChange,
		commandDrift,
		templateField,
		claimContradicted,
		oracleMissing,
		oracleNotRun,
		pinMismatch,
		liveMissing,
		testsSkipped,
		testsVanished,
		newlySkipped,
		flaky,
		echoTest,
		testWeakened,
		expectationChanged,
		claimUnverified,
		pinNotRun,
		neverRed,
		jobSkipped,
		policyChanged,
		tasksCached,
	}
}

// IDs returns the id of every rule.
func IDs() []string { return list.Map(All(), func(rule Rule) string { return rule.ID }) }

// Case is all that a rule may look at: the facts, and what the analysis makes of them.
type Case struct {
	*analysis.Results
	Reach    *reach.Change
	Before   *inherited.Before
	Ledger   *ledger.Ledger
	Proof    *proof.Proof
	Claims   *rulings.Rulings
	Executed *executed.Change
}

// NewCase analyses the facts.
func NewCase(facts analysis.Facts) *Case {
	c := &Case{Results: analysis.Of(facts)}
	c.Reach = reach.Of(c.Results)
	c.Before = inherited.Of(c.Reach)
	c.Ledger = ledger.Of(c.Reach)
	c.Proof = proof.Of(c.Results, c.Reach)
	c.Claims = rulings.Of(c.Results, c.Reach, c.Ledger, c.Proof)
	c.Executed = executed.Of(c.Results)
	return c
}

// Apply returns the rule's findings, at the levels that the policy gives them.
func (r Rule) Apply(c *Case) []report.Finding {
	if r.needsWholeRun && (c.Pending || awaitsRerun(c)) {
		return nil
	}
	var findings []report.Finding
	for _, finding := range r.check(c) {
		finding.Rule, finding.Level = r.ID, cmp.Or(finding.Level, r.Level)
		// Waiting is a state, not a fault, so no policy turns it off or into one.
		if setting, ok := c.LevelOf(r.ID); ok && !finding.Pending {
			if setting == policy.Off {
				continue
			}
			finding.Level = r.levelUnder(report.Level(setting), finding.Level)
		}
		findings = append(findings, finding)
	}
	return findings
}

// MayAccept reports whether a person's word can settle the finding.
func (r Rule) MayAccept(c *Case, finding report.Finding) bool {
	return r.OfIntent || r.ofIntentIf != nil && r.ofIntentIf(c, finding)
}

// levelUnder applies the policy's level. A finding that the rule itself put
// below its default, for lack of proof, is never raised.
func (r Rule) levelUnder(setting, own report.Level) report.Level {
	if own.Weight() < r.Level.Weight() && own.Weight() < setting.Weight() {
		return own
	}
	return setting
}
