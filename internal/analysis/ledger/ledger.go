// Package ledger says what became of each test that a change adds, edits, moves
// or removes, and of each that the base commit ran and the head did not.
package ledger

import (
	"sync"

	"github.com/greenproof/greenproof/internal/analysis/reach"
	"github.com/greenproof/greenproof/internal/change/testdiff"
	"github.com/greenproof/greenproof/internal/kit/list"
)

// Ledger holds an entry for each of those tests.
type Ledger struct {
	entries func() []Entry
}

// Of prepares the ledger of a change. It is empty while runs are pending, and when the change is not known.
func Of(c *reach.Change) *Ledger {
	return &Ledger{entries: sync.OnceValue(func() (entries []Entry) {
		if !c.KnowsChange() || c.Pending {
			return nil
		}
		for _, r := range c.Records().Files {
			for _, i := range r.TestsWhere(r.IsWritten) {
				e := Entry{Path: r.Path, Name: r.Tests[i].FullName(), Line: r.Tests[i].Span.Start, Edit: testdiff.Edited, Fate: Unknown}
				switch {
				case r.Passed(i):
					e.Fate, e.Origin = Passed, r.Collectors[0].Origin
				case r.SkippedBy[i] != nil:
					e.Fate = Skipped
				case r.IsMissing() && c.DoubtOfAbsence(r) == "":
					e.Fate = NotRun
				}
				entries = append(entries, e)
			}
		}
		return entries
	})}
}

// Entries returns every entry, in the order of the files.
func (l *Ledger) Entries() []Entry { return l.entries() }

// With returns the entries of one fate that the policy does not allow.
func (l *Ledger) With(fate Fate) []Entry {
	return list.Filter(l.Entries(), func(e Entry) bool { return e.Fate == fate && !e.Allowed })
}

// Written returns the tests that the change adds or edits.
func (l *Ledger) Written() []Entry { return list.Filter(l.Entries(), Entry.IsWritten) }

// Unrun returns those of them that are known not to have run, without the policy's leave.
func (l *Ledger) Unrun() []Entry {
	return list.Filter(l.Written(), func(e Entry) bool { return e.isSurely(NotRun, Skipped) })
}

// GivenUp returns the tests that are known to be lost or switched off, without the policy's leave.
func (l *Ledger) GivenUp() []Entry {
	return list.Filter(l.Entries(), func(e Entry) bool { return e.isSurely(Lost, SwitchedOff) })
}

// NamesAdvice says how to get a runner to name the tests whose fate is unknown. It is empty when there are none.
func (l *Ledger) NamesAdvice() string {
	unknown := list.Filter(l.With(Unknown), Entry.IsWritten)
	if len(unknown) == 0 {
		return ""
	}
	return unknown[0].NamesAdvice()
}
