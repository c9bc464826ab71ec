package analysis

import (
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/evidence/join"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
)

// Evasion is a later run of a command that passed without running the tests that had failed.
type Evasion struct {
	// Unset holds the variables that only the failed run had. Set holds those
	// that only the later run had, and whose names say that they leave tests out.
	Unset, Set []string
}

// try is a receipt with its executions.
type try struct {
	evidence.Receipt
	executions []evidence.Execution
}

// follows reports whether t is a later try of the same command in the same place.
// The legs of a matrix run the same command too, but upload it apart.
func (t try) follows(earlier try, subject Subject) bool {
	if t.Identity != earlier.Identity || t.Forgotten || !t.Started.After(earlier.Started) {
		return false
	}
	// All of a working tree's receipts are of that tree, whatever was committed between them.
	return subject == WorkTree || t.Commit == earlier.Commit && t.Origin.Job == earlier.Origin.Job &&
		path.Dir(t.Origin.File) == path.Dir(earlier.Origin.File) && t.Started.After(earlier.Ended)
}

func (t try) passed() bool { return !t.Failed && list.All(t.executions, evidence.Execution.Clean) }

func (t try) counts() (sum evidence.Counts) {
	for _, e := range t.executions {
		sum = sum.Plus(e.Counts)
	}
	return sum
}

// failures returns the executions in which tests failed, or could not be set up.
func (t try) failures() []evidence.Execution {
	return list.Filter(t.executions, func(e evidence.Execution) bool { return e.Counts.Failed+e.Counts.Errors > 0 })
}

// failedTests names the tests that failed or, where the runner names none, their execution.
func (t try) failedTests() (names []string) {
	for _, e := range t.failures() {
		if labels := failedTestLabels(e); len(labels) > 0 {
			names = append(names, labels...)
		} else {
			names = append(names, words.Count(e.Counts.Failed+e.Counts.Errors, "test")+" of "+e.Title())
		}
	}
	return names
}

// replacedBy says whether later tries of its command take this one's place.
// A skip takes the place of neither a failure nor a pass.
func (s *sortedReceipts) replacedBy(t try, later []try) bool {
	if len(later) == 0 {
		return false
	}
	last := slices.MaxFunc(later, func(a, b try) int { return a.Started.Compare(b.Started) })
	switch {
	case t.Proof != nil || !last.passed():
		return true
	case t.passed():
		return !slices.ContainsFunc(t.executions, evidence.Execution.Ran) ||
			slices.ContainsFunc(later, func(again try) bool { return again.passed() && again.counts().Skipped <= t.counts().Skipped })
	case len(t.failures()) == 0:
		return true
	}
	repair := slices.IndexFunc(later, func(again try) bool { return again.passed() && !again.evades(t) })
	if repair < 0 {
		s.evasions[t.Origin.File] = last.evasionOf(t)
		return false
	}
	s.noteRetry(t, later[repair])
	return true
}

// noteRetry keeps the tests that failed and then passed on the very same files.
func (s *sortedReceipts) noteRetry(failed, passed try) {
	if failed.counts().Failed > 0 && failed.Tree == passed.Tree {
		s.retries = append(s.retries, Retry{Origin: failed.Origin, Names: failed.failedTests()})
	}
}

// evades reports whether t shows signs of having left out a test that failed earlier.
func (t try) evades(earlier try) bool {
	evasion := t.evasionOf(earlier)
	switched := len(evasion.Unset)+len(evasion.Set) > 0
	return slices.ContainsFunc(earlier.failures(), func(failing evidence.Execution) bool {
		again := try{executions: list.Filter(t.executions, func(e evidence.Execution) bool { return sameSuite(e, failing) })}
		if len(again.executions) == 0 {
			// A build tool may tell a failure and a pass in different ways.
			return switched || !t.RanTests
		}
		return again.leavesOut(failing, try{executions: list.Filter(earlier.executions, func(e evidence.Execution) bool {
			return sameSuite(e, failing)
		})}.counts(), switched)
	})
}

// leavesOut goes by the tests' names where the runner gives them, else by its
// counts, and where those cannot tell, by whether a variable was switched.
func (t try) leavesOut(failing evidence.Execution, before evidence.Counts, switched bool) bool {
	var outcomes []evidence.Outcome
	for _, test := range failing.Tests {
		if test.Outcome.Bad() {
			outcomes = append(outcomes, t.outcomeOf(join.Key(failing, test)))
		}
	}
	has := func(holds func(evidence.Execution) bool) bool { return slices.ContainsFunc(t.executions, holds) }
	now := t.counts()
	skipsMore := now.Skipped+now.Deselected > before.Skipped+before.Deselected
	switch {
	case slices.Contains(outcomes, evidence.Skipped):
		return true
	case list.SomeAndAll(outcomes, func(o evidence.Outcome) bool { return o == evidence.Passed }),
		has(func(e evidence.Execution) bool { return e.RerunsFailures }):
		return false
	case has(func(e evidence.Execution) bool { return e.Uncounted }):
		return switched
	case skipsMore:
		return switched || now.Executed() < before.Executed()+before.Errors
	default:
		return now.Executed() < before.Executed()
	}
}

func (t try) outcomeOf(key join.TestKey) evidence.Outcome {
	for _, e := range t.executions {
		if slices.Contains(e.PassedSubtests, key.Name) {
			return evidence.Passed
		}
		for _, test := range e.Tests {
			if strings.HasSuffix(test.Name, key.Name) && join.Key(e, test).Same(key) {
				return test.Outcome
			}
		}
	}
	return evidence.NotRun
}

// skippingWords are in the names of variables that leave tests out.
const skippingWords words.List = "skip no without disable disabled exclude offline short fast quick"

func (t try) evasionOf(earlier try) Evasion {
	skips := func(name string) bool {
		return skippingWords.HasAny(words.Of(name)) && !strings.HasSuffix(name, "COLOR")
	}
	only := func(a, b try) []string {
		return list.Filter(a.Variables, func(name string) bool { return !slices.Contains(b.Variables, name) })
	}
	// A receipt without variables does not say that there were none.
	if t.Variables == nil || earlier.Variables == nil {
		return Evasion{}
	}
	return Evasion{Unset: slices.DeleteFunc(only(earlier, t), skips), Set: list.Filter(only(t, earlier), skips)}
}

func sameSuite(a, b evidence.Execution) bool {
	return a.Runner == b.Runner && a.Owner() == b.Owner() && a.Variant == b.Variant
}
