package ledger

import (
	"cmp"

	"github.com/greenproof/greenproof/internal/analysis/reach"
	"github.com/greenproof/greenproof/internal/change/selection"
	"github.com/greenproof/greenproof/internal/change/testdiff"
)

// keeper writes the entries.
type keeper struct {
	*reach.Change
	entries []Entry
	// gone and skipped hold the tests that the head's runs may lack or skip, for a reason that is entered already.
	gone, skipped *reach.Account
	// newFilters are those that the change brings, and matched holds the texts of those whose tests are entered.
	newFilters []selection.Refusal
	matched    map[string]bool

	// focus is a new mark that may turn off the tests of all other files.
	focus Place

	renamed  map[string]string
	commands map[stepOf][]selection.Selector
	before   map[string]reach.OnBase
}

// keep asks the source first, since it knows why. The runs of the base commit add what it cannot see.
func keep(c *reach.Change) []Entry {
	k := keeper{
		Change: c, gone: c.NewAccount(), skipped: c.NewAccount(), newFilters: c.Settings.Changed.NewFilters(), matched: map[string]bool{},
		renamed: c.RenamedFiles(), commands: map[stepOf][]selection.Selector{}, before: map[string]reach.OnBase{},
	}
	for _, r := range c.Records().Files {
		k.enterFile(r)
	}
	k.enterRemovals()
	k.enterUnmatchedFilters()
	k.enterGaps()
	k.enterSkipsByHelpers()
	return k.entries
}

func (k *keeper) add(e Entry, allowance reach.Allowance) {
	e.Allowed, e.Ended = allowance.Holds, allowance.Ended
	k.entries = append(k.entries, e)
}

func (k *keeper) pathAfter(file string) string { return cmp.Or(k.renamed[file], file) }

func (k *keeper) onBase(file *testdiff.Version) reach.OnBase {
	if _, known := k.before[file.Path]; !known {
		k.before[file.Path] = k.OnBase(file.Path, file.File)
	}
	return k.before[file.Path]
}

// leftOutOnBase reports whether the base commit did not run the test either.
func (k *keeper) leftOutOnBase(s subject) bool {
	if s.Before.In == nil {
		return k.onBase(&testdiff.Version{Path: s.file.Path, File: s.file.File}).LeftOut(s.index)
	}
	return k.onBase(s.Before.In).LeftOut(s.Before.Index)
}
