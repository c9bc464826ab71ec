// Package testdiff says what a change does to each test, going by the source alone: it
// finds each test's earlier self, and asks of a test that has no later one where it went.
package testdiff

import (
	"cmp"
	"slices"

	"github.com/greenproof/greenproof/internal/change/testsource"
)

// Kind is what a change does to a test.
type Kind string

// The kinds of edit.
const (
	// Untouched is also for a test whose layout or comments change.
	Untouched Kind = "untouched"
	Added     Kind = "added"
	Edited    Kind = "edited"
	// Moved is also for a test that is only renamed.
	Moved   Kind = "moved"
	Removed Kind = "removed"
)

// Revision is a file on both sides of the change. Neither is nil.
type Revision struct{ Before, After *Version }

// Site is a test in its file. In is nil where there is no such test.
type Site struct {
	testsource.Test
	In *Version
	// Index is its place among the file's tests.
	Index int
}

// Code returns the test's source.
func (s Site) Code() testsource.Code { return s.In.Code.Within(s.Span) }

// Edit is one test on both sides of the change.
type Edit struct {
	Kind          Kind
	Before, After Site
	// Departure is set for a test that is Removed.
	Departure Departure
}

// IsWritten reports whether the change adds or edits the test.
func (e Edit) IsWritten() bool { return e.Kind == Added || e.Kind == Edited }

// Compare returns an edit for each test on either side of the revisions.
func Compare(revisions []Revision) []Edit {
	p := pairing{successor: map[*Version]*Version{}}
	for _, rev := range revisions {
		p.successor[rev.Before] = rev.After
		p.gone, p.come = append(p.gone, sitesOf(rev.Before)...), append(p.come, sitesOf(rev.After)...)
	}
	inPlace := func(s Site) place { return place{cmp.Or(p.successor[s.In], s.In), s.FullName()} }
	pairBy(&p, func(s Site) sameCode { return sameCode{inPlace(s), s.Digest} })
	pairBy(&p, inPlace)
	pairBy(&p, func(s Site) sameCode { return sameCode{place{name: s.Name}, s.Digest} })
	pairBy(&p, func(s Site) uint64 { return s.Digest })
	p.pairAlike()
	for _, s := range p.come {
		p.edits = append(p.edits, Edit{Kind: Added, After: s})
	}
	for _, s := range p.gone {
		p.edits = append(p.edits, Edit{Kind: Removed, Before: s})
	}
	return p.edits
}

func sitesOf(v *Version) (sites []Site) {
	for i, test := range v.Tests {
		sites = append(sites, Site{test, v, i})
	}
	return sites
}

// pairing holds the tests of each side that have no partner yet.
type pairing struct {
	gone, come []Site
	successor  map[*Version]*Version
	edits      []Edit
}

type place struct {
	file *Version
	name string
}

type sameCode struct {
	place
	digest uint64
}

// pairBy joins the tests whose keys are equal, in their order.
func pairBy[K comparable](p *pairing, key func(Site) K) {
	waiting := map[K][]int{}
	for i, s := range p.gone {
		waiting[key(s)] = append(waiting[key(s)], i)
	}
	for j, s := range p.come {
		if queue := waiting[key(s)]; len(queue) > 0 {
			p.join(queue[0], j)
			waiting[key(s)] = queue[1:]
		}
	}
	p.dropJoined()
}

func (p *pairing) join(i, j int) {
	edit := Edit{Kind: Untouched, Before: p.gone[i], After: p.come[j]}
	switch {
	case edit.Before.Digest != edit.After.Digest:
		edit.Kind = Edited
	case edit.Before.In.Path != edit.After.In.Path || edit.Before.FullName() != edit.After.FullName():
		edit.Kind = Moved
	}
	p.edits, p.gone[i], p.come[j] = append(p.edits, edit), Site{}, Site{}
}

func (p *pairing) dropJoined() {
	isJoined := func(s Site) bool { return s.In == nil }
	p.gone, p.come = slices.DeleteFunc(p.gone, isJoined), slices.DeleteFunc(p.come, isJoined)
}
