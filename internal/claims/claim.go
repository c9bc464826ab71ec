// Package claims finds what a text says about test runs.
package claims

import "slices"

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
	return c.Kind == Green || c.Kind == Count && value(c.Failed) == 0 && value(c.Passed) > 0
}

func value(n *int) int {
	if n == nil {
		return 0
	}
	return *n
}
