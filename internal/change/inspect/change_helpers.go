package inspect

import (
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/testdiff"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/kit/words"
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

// maxHelperReads is how many unchanged files are searched for the helpers that old tests come to use.
const maxHelperReads = 4

// borrowOldHelpers finds the tests that come to use a helper which could skip already.
func (r *sourceReader) borrowOldHelpers(edits []testdiff.Edit) {
	if !slices.ContainsFunc(r.facts.Evidence.Executions, mayHaveExcusedTests) {
		return
	}
	limit, helpers := min(maxSourceReads, len(r.fetched)+maxHelperReads), map[*testdiff.Version][]testdiff.Helper{}
	for i, edit := range edits {
		names, tests := edit.NewNames(), edit.After.In
		if _, known := helpers[tests]; !known && len(names) > 0 {
			helpers[tests] = r.helpersAround(tests, limit)
		}
		for _, h := range helpers[tests] {
			if slices.Contains(names, h.Name) {
				edits[i].Borrow(h)
			}
		}
	}
}

func mayHaveExcusedTests(e evidence.Execution) bool {
	return e.Uncounted || e.Counts.Skipped+e.Counts.XFailed > 0
}

// helpersAround reads the files of helpers that a test file imports, or that lie in its folder or above it.
func (r *sourceReader) helpersAround(tests *testdiff.Version, limit int) (found []testdiff.Helper) {
	language := catalog.LanguageOf(tests.Path)
	isHelper := func(file string) bool {
		return catalog.IsSupport(file) && catalog.LanguageOf(file) == language && !catalog.IsFixture(file)
	}
	isImported := func(file string) bool {
		name := slash.Stem(file)
		if language.ByFolder() {
			name = path.Dir(file)
		}
		return slices.ContainsFunc(tests.Imports, func(imported string) bool { return strings.Contains(imported, name) })
	}
	isAbove := func(file string) bool { return slash.Within(tests.Path, path.Dir(file)) && !isImported(file) }
	files := list.Filter(r.paths, isHelper)
	// Where a folder is compiled as one, any of its test files may hold helpers.
	beside := r.likeliestFirst(list.Filter(r.paths, func(file string) bool {
		return language.ByFolder() && path.Dir(file) == path.Dir(tests.Path) && catalog.IsTestFile(file) && file != tests.Path
	}), func(file string) bool {
		return slices.ContainsFunc(words.Split(slash.Stem(file)), testsource.NamesHelper)
	})
	for _, file := range slices.Concat(list.Filter(files, isImported), list.Filter(files, isAbove), beside) {
		src, _ := r.fetch(treeFile{path: file}, limit)
		for _, helper := range catalog.Parse(file, src).Helpers {
			found = append(found, testdiff.Helper{Helper: helper, Path: file})
		}
	}
	return found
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
