// Package rules turns facts into a report. It does no I/O.
//
// A rule is one file that declares a Rule, and one line in All.
package rules

import "github.com/greenproof/greenproof/internal/report"

// Rule is one check with a stable id.
type Rule struct {
	ID string
	// Level is given to the findings that do not set their own.
	Level report.Level
	// When, Harm and Remedy are the rule's entry in the manual. PolicyKeys are
	// the keys that bear on it besides its level.
	When, Harm, Remedy string
	PolicyKeys         []string

	// needsWholeRun keeps the rule quiet while runs are pending, because it
	// draws conclusions from what is absent.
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
		claimUnverified,
		pinNotRun,
		neverRed,
		jobSkipped,
		policyChanged,
		tasksCached,
	}
}

// IDs returns the id of every rule.
func IDs() []string {
	var ids []string
	for _, rule := range All() {
		ids = append(ids, rule.ID)
	}
	return ids
}
