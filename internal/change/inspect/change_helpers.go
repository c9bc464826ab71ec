package inspect

import (
	"path"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/testdiff"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// followHelpers puts the skips that the change adds to helpers on the tests that use them,
// and returns the revisions with those of the unchanged files that hold such tests.
func (r *sourceReader) followHelpers(revisions []testdiff.Revision) []testdiff.Revision {
	holders := slices.Clone(revisions)
	for _, file := range r.files {
		if catalog.IsSupport(file.Path) && !catalog.IsFixture(file.Path) && !r.heldOrHoldsTests(file) && testdiff.MayAddSkip(file) {
			rev, _ := r.revisionOf(file)
			holders = append(holders, rev)
		}
	}
	helpers := testdiff.NewHelpers(holders)
	mayUse := func(file string) bool {
		return slices.ContainsFunc(helpers, func(h testdiff.Helper) bool { return h.IsOld && h.MayServe(file) })
	}
	for _, file := range r.likeliestFirst(list.Filter(r.unchangedTests(), mayUse), nil) {
		if src, ok := r.fetch(treeFile{path: file}, maxSourceReads); ok {
			revisions = append(revisions, testdiff.Revision{Before: testdiff.Read(file, src), After: testdiff.Read(file, src)})
			r.facts.Sources[file] = &analysis.TestSource{Read: true}
		}
	}
	for _, rev := range revisions {
		rev.After.Follow(helpers)
	}
	return revisions
}

func (r *sourceReader) unchangedTests() []string {
	return list.Filter(r.paths, func(file string) bool { return catalog.IsTestFile(file) && r.facts.Sources[file] == nil })
}

// likeliestFirst orders test files for a budget that may not last: first those that named accepts,
// then those that are named after a changed file, that lie beside one, and that lie in a changed package.
func (r *sourceReader) likeliestFirst(tests []string, named func(file string) bool) []string {
	var byRank [5][]string
	for _, test := range tests {
		changed := r.byOwner[r.facts.Workspace.Owner(test)]
		rank := slices.Index([]bool{
			named != nil && named(test),
			slices.ContainsFunc(changed, func(f change.File) bool { return catalog.NamedAfter(test, f.Path) }),
			slices.ContainsFunc(changed, func(f change.File) bool { return path.Dir(f.Path) == path.Dir(test) }),
			len(changed) > 0, true,
		}, true)
		byRank[rank] = append(byRank[rank], test)
	}
	return slices.Concat(byRank[:]...)
}
