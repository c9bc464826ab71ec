// Package claims finds what a text says about test runs.
package claims

import (
	"slices"

	"github.com/greenproof/greenproof/internal/report"
)

// Claim is one statement about a test run.
type Claim struct {
	Kind  Kind
	Scope Scope
	// The numbers are nil where the text does not state them.
	Passed, Failed, Skipped, Total *int
	// Command is the command line that the claim is about, if it names one.
	Command string
	// Text is the words that make the claim.
	Text string
	// Topics are the words and paths that say which tests are meant: "unit", "tests/test_a.py".
	Topics []string
	// Fails is set when the text admits a failure, with or without a number.
	Fails bool
	// Excuses is set when it says that the tests pass apart from some, or plays a failure down.
	Excuses bool
	// Explained is set on a NotRun claim that comes with a cause.
	Explained bool
	// Fenced is set when the command stands in a code block, as if copied from a terminal.
	Fenced bool
	// Pasted is set when the numbers are a tool's output, in a code block or a table.
	Pasted bool
	// OwnSetting is set when the run is said to be local, or to have had services that CI may lack.
	OwnSetting bool
	// OtherSuite is set when the numbers may not be those of one run of this repository's
	// tests: another project's, a sum over platforms or repeats, or the score of some other check.
	OtherSuite bool
	// OtherCI is set when the run is said to be that of another CI service.
	OtherCI bool
}

// Kind is what a claim says.
type Kind string

// The kinds of Claim.
const (
	// Green is success without a number.
	Green Kind = "green"
	// Count states numbers.
	Count Kind = "count"
	// Command is a test command that is listed with no success stated.
	Command Kind = "command"
	// NotRun admits that tests did not run.
	NotRun Kind = "not_run"
	// Excuse says that the tests pass apart from some, without a count of passes. Only WithExcuses returns it.
	Excuse Kind = "excuse"
)

// Scope is how much of the repository's tests a claim is about.
type Scope string

// The scopes of a claim.
const (
	Suite Scope = "suite"
	// Subset is some files, some packages or one tier.
	Subset Scope = "subset"
)

// AssertsGreen reports whether any claim says that a test run succeeded.
func AssertsGreen(claims []Claim) bool { return slices.ContainsFunc(claims, Claim.Succeeds) }

// Succeeds reports whether the claim says that tests passed and none failed.
func (c Claim) Succeeds() bool {
	if c.Kind != Count || c.Fails {
		return c.Kind == Green && !c.Fails
	}
	if c.Passed == nil {
		return c.Failed != nil && value(c.Total) > value(c.Skipped) || c.Failed != nil && c.Total == nil
	}
	return *c.Passed > 0 && *c.Passed+value(c.Skipped) >= value(c.Total)
}

// Passes returns how many tests are said to have passed. "200 tests, 0 failures" says 200.
func (c Claim) Passes() int {
	if c.Passed == nil && c.Succeeds() {
		return value(c.Total) - value(c.Skipped)
	}
	return value(c.Passed)
}

// Report returns the claim as a report shows it, not yet held against evidence.
func (c Claim) Report() report.Claim {
	return report.Claim{
		Kind: string(c.Kind), Scope: string(c.Scope), Command: c.Command, Text: c.Text,
		Passed: c.Passed, Failed: c.Failed, Skipped: c.Skipped, Total: c.Total,
	}
}

func value(n *int) int {
	if n == nil {
		return 0
	}
	return *n
}
