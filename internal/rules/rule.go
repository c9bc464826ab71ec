// Package rules turns facts into a report. It does no I/O.
//
// A rule is one file that declares a Rule, and one line in All.
package rules

import (
	"fmt"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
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

	// needsWholeRun keeps the rule quiet while runs are pending, because it
	// draws conclusions from what is absent.
	needsWholeRun bool
	check         func(*Case) []report.Finding
}

// All returns every rule, in the order in which findings are shown.
func All() []Rule {
	return slices.Concat(coreRules(), changeRules(), answerRules(), receiptRules())
}

// IDs returns the id of every rule.
func IDs() []string {
	var ids []string
	for _, rule := range All() {
		ids = append(ids, rule.ID)
	}
	return ids
}

// at points a finding at the evidence for it.
func at(origin evidence.Origin, finding report.Finding) report.Finding {
	finding.Where, finding.URL = origin.String(), origin.URL
	return finding
}

// count writes "1 test" or "3 tests".
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// shortSHA abbreviates a commit for a sentence.
func shortSHA(sha string) string { return sha[:min(len(sha), 7)] }
