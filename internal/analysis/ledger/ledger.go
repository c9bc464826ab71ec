// Package ledger says what became of each test that a change adds, edits, moves
// or removes, and of each that the base commit ran and the head did not.
package ledger

import (
	"sync"

	"github.com/greenproof/greenproof/internal/analysis/reach"
	"github.com/greenproof/greenproof/internal/kit/list"
)

// Ledger holds an entry for each of those tests.
type Ledger struct {
	entries func() []Entry
}

// Of prepares the ledger of a change. It is empty while runs are pending, and when the change is not known.
func Of(c *reach.Change) *Ledger {
	return &Ledger{entries: sync.OnceValue(func() []Entry {
		if !c.KnowsChange() || c.Pending {
			return nil
		}
		return keep(c)
	})}
}

// Entries returns every entry.
func (l *Ledger) Entries() []Entry { return l.entries() }

// With returns the entries of one fate that the policy does not allow.
func (l *Ledger) With(fate Fate) []Entry {
	return list.Filter(l.Entries(), func(e Entry) bool { return e.Fate == fate && !e.Allowed })
}

// Written returns the tests that the change adds or edits.
func (l *Ledger) Written() []Entry { return list.Filter(l.Entries(), Entry.IsWritten) }

// Unrun returns those of them that are known not to have run, without the policy's leave.
func (l *Ledger) Unrun() []Entry {
	return list.Filter(l.Written(), func(e Entry) bool {
		return e.isSurely(NotRun, Skipped, Lost) || e.isSurely(SwitchedOff) && e.Skip != nil
	})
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
