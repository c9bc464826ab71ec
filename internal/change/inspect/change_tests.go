package inspect

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// revision is a changed test file on both sides of the change.
type revision struct {
	file          change.File
	before, after testsource.File
}

// readChangedTests works out which tests the change writes, and which it takes away.
func (r *sourceReader) readChangedTests(skipped []string) {
	var urgent, others []change.File
	hasSkips := map[string]bool{}
	for _, file := range skipped {
		hasSkips[file] = true
	}
	for _, file := range r.files {
		switch {
		case hasSkips[file.Path] || hasSkips[file.OldPath]:
			urgent = append(urgent, file)
		case r.mayHoldTests(file.Path):
			others = append(others, file)
		}
	}
	var revisions []revision
	for _, file := range append(urgent, others...) {
		before, after, ok := r.versions(file)
		source := &analysis.TestSource{File: catalog.Parse(file.Path, after), Read: ok, Status: file.Status}
		if file.Status != change.Removed {
			r.facts.Sources[file.Path] = source
		}
		if ok {
			revisions = append(revisions, revision{file, catalog.Parse(file.PathBefore(), before), source.File})
		}
	}
	r.compare(revisions)
}

// compare sets the tests after the change against those before it. A test whose
// code is found on both sides was at most renamed, moved or reformatted.
func (r *sourceReader) compare(revisions []revision) {
	spare := map[uint64]int{}
	arrivedNames, arrivedCode := map[string]bool{}, map[uint64]bool{}
	for _, rev := range revisions {
		for _, test := range lacking(rev.before.Tests, rev.after.Tests, sameTest) {
			spare[test.Digest]++
		}
		for _, test := range lacking(rev.after.Tests, rev.before.Tests, sameName) {
			arrivedNames[test.Name], arrivedCode[test.Digest] = true, true
		}
	}
	for _, rev := range revisions {
		for _, test := range lacking(rev.after.Tests, rev.before.Tests, sameTest) {
			if spare[test.Digest]--; spare[test.Digest] < 0 {
				source := r.facts.Sources[rev.file.Path]
				source.Written = append(source.Written, test)
			}
		}
		departed := lacking(rev.before.Tests, rev.after.Tests, sameName)
		rewritten := len(lacking(rev.after.Tests, rev.before.Tests, sameName)) >= len(departed)
		explained := len(departed) > 0 && (rewritten || r.removesCodeUnder(rev))
		for _, test := range departed {
			r.facts.Departures = append(r.facts.Departures, analysis.Departure{
				Path: rev.file.PathBefore(), Test: test,
				Explained: explained || arrivedNames[test.Name] || arrivedCode[test.Digest],
			})
		}
	}
}

type testIdentity struct {
	name   string
	digest uint64
}

func sameName(t testsource.Test) testIdentity { return testIdentity{name: t.FullName()} }
func sameTest(t testsource.Test) testIdentity { return testIdentity{t.FullName(), t.Digest} }

// lacking returns the tests that have no counterpart among the others.
func lacking(tests, others []testsource.Test, identity func(testsource.Test) testIdentity) []testsource.Test {
	present := map[testIdentity]bool{}
	for _, other := range others {
		present[identity(other)] = true
	}
	return slices.DeleteFunc(slices.Clone(tests), func(t testsource.Test) bool { return present[identity(t)] })
}

// removesCodeUnder reports whether the change also removes code that a test file was about.
func (r *sourceReader) removesCodeUnder(rev revision) bool {
	w, test := r.facts.Workspace, rev.file.PathBefore()
	language := catalog.LanguageOf(test)
	return slices.ContainsFunc(r.mayBeAbout(test, rev.before.Imports), func(file change.File) bool {
		patch := "\n" + file.Patch
		shrinks := file.Status == change.Removed || strings.Count(patch, "\n-") > strings.Count(patch, "\n+")
		samePackage := language.TestsWholePackage() && isCode(file.Path, language) && w.Owner(file.Path) == w.Owner(test)
		return shrinks && (samePackage || isAbout(w, test, rev.before.Imports, file.PathBefore()))
	})
}
