package inspect

import (
	"path"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/testdiff"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/change/workspace"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// readChangedTests works out what the change does to each test.
func (r *sourceReader) readChangedTests(skipped []string) {
	hasSkips := func(file change.File) bool {
		return slices.Contains(skipped, file.Path) || slices.Contains(skipped, file.OldPath)
	}
	others := list.Filter(r.files, func(file change.File) bool { return !hasSkips(file) && r.heldOrHoldsTests(file) })
	// The files that lose lines come first, since only they can lose tests.
	shrinks := func(file change.File) bool { return file.Status != change.Added }
	var revisions []testdiff.Revision
	partial := r.facts.Change != nil && r.facts.Change.Truncated
	for _, file := range slices.Concat(list.Filter(r.files, hasSkips), list.Filter(others, shrinks), slices.DeleteFunc(others, shrinks)) {
		rev, ok := r.revisionOf(file)
		if file.Status != change.Removed && (hasSkips(file) || r.mayHoldTests(file.Path)) {
			r.facts.Sources[file.Path] = &analysis.TestSource{Read: ok, Status: file.Status}
		} else {
			rev.After.File = testsource.File{}
		}
		if file.OldPath != "" && !r.mayHoldTests(file.OldPath) {
			rev.Before.File = testsource.File{}
		}
		if partial = partial || !ok && catalog.IsTestFile(file.Path); ok {
			revisions = append(revisions, rev)
		}
	}
	revisions = r.followHelpers(revisions)
	edits := testdiff.Compare(revisions)
	r.borrowOldHelpers(edits)
	if slices.ContainsFunc(edits, func(edit testdiff.Edit) bool { return edit.Kind == testdiff.Removed }) {
		testdiff.Explain(edits, revisions, r.surroundings(partial))
	}
	r.record(revisions, edits)
}

func (r *sourceReader) heldOrHoldsTests(file change.File) bool {
	return r.mayHoldTests(file.Path) || r.mayHoldTests(file.PathBefore())
}

// revisionOf reads both sides of a changed file. They are empty when it reports false.
func (r *sourceReader) revisionOf(file change.File) (testdiff.Revision, bool) {
	rev := testdiff.Revision{Before: new(testdiff.Version), After: new(testdiff.Version)}
	before, after, ok := r.versions(file)
	if ok && file.Status != change.Added {
		rev.Before = testdiff.Read(file.PathBefore(), before)
	}
	if ok && file.Status != change.Removed {
		rev.After = testdiff.Read(file.Path, after)
	}
	return rev, ok
}

func (r *sourceReader) record(revisions []testdiff.Revision, edits []testdiff.Edit) {
	for _, rev := range revisions {
		if source := r.facts.Sources[rev.After.Path]; source != nil {
			source.File, source.Edits = rev.After.File, make([]testdiff.Edit, len(rev.After.Tests))
		}
	}
	for _, edit := range edits {
		if edit.Kind == testdiff.Removed {
			r.facts.Removals = append(r.facts.Removals, edit)
		} else {
			r.facts.Sources[edit.After.In.Path].Edits[edit.After.Index] = edit
		}
	}
}

// surroundings reads the rest of a change that removes tests.
func (r *sourceReader) surroundings(partial bool) testdiff.Surroundings {
	w := r.facts.Workspace
	around := testdiff.Surroundings{Partial: partial, RemovedProject: r.removedProjectOf, IsAbout: func(tests *testdiff.Version, source string) bool {
		language := catalog.LanguageOf(tests.Path)
		samePackage := language.TestsWholePackage() && isCode(source, language) && path.Dir(source) == path.Dir(tests.Path)
		return samePackage || isAbout(w, tests.Path, tests.Imports, source)
	}}
	for _, file := range r.files {
		language, name := catalog.LanguageOf(file.PathBefore()), file.PathBefore()
		if file.Status == change.Removed && !catalog.IsTestFile(name) && !catalog.IsSupport(name) {
			around.RemovedFiles = append(around.RemovedFiles, name)
		}
		kind := &around.Code
		if catalog.IsSupport(file.Path) && !catalog.IsFixture(file.Path) && !r.heldOrHoldsTests(file) {
			kind = &around.Support
		} else if !isCode(name, language) {
			continue
		}
		if language == tool.Unknown || file.Status == change.Renamed && file.Patch == "" {
			continue
		}
		rev, ok := r.revisionOf(file)
		*kind, around.Partial = append(*kind, rev), around.Partial || !ok
	}
	return around
}

// removedProjectOf returns the package or example that a test file lay in, if the change removes all of that.
func (r *sourceReader) removedProjectOf(tests string) string {
	for _, dir := range slash.Ancestry(path.Dir(tests)) {
		if slices.ContainsFunc(r.paths, func(file string) bool { return slash.Within(file, dir) && catalog.IsSource(file) }) {
			break
		}
		if slices.ContainsFunc(r.files, func(file change.File) bool {
			name := file.PathBefore()
			isOwn := workspace.IsManifest(name) || isCode(name, catalog.LanguageOf(tests))
			return file.Status == change.Removed && slash.Within(name, dir) && isOwn
		}) {
			return dir
		}
	}
	if tool.IsExample(path.Dir(tests)) && !slices.Contains(r.paths, tests) {
		return path.Dir(tests)
	}
	return ""
}
