package inspect

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/rules"
	"github.com/greenproof/greenproof/internal/testsource"
	"github.com/greenproof/greenproof/internal/workspace"
)

const (
	// maxSourceReads is how many test and source files are fetched for one verdict.
	maxSourceReads = 60
	// maxDistantReads is how many of them may be skipped files outside the changed packages.
	maxDistantReads = 15
)

// sourceReader fills in ChangeFacts.Sources and Departures.
type sourceReader struct {
	ctx   context.Context
	facts *rules.Facts
	trees Trees
	// files is the change without what is exempt.
	files    []change.File
	packages map[*workspace.Package]bool
	fetched  map[treeFile]bool
	// err is the first failure that is not a missing or oversized file.
	err error
}

type treeFile struct {
	path   string
	atBase bool
}

func readTestSources(ctx context.Context, facts *rules.Facts, trees Trees, paths []string) error {
	r := sourceReader{ctx: ctx, facts: facts, trees: trees, packages: map[*workspace.Package]bool{}, fetched: map[treeFile]bool{}}
	if facts.Change != nil {
		r.files = slices.DeleteFunc(slices.Clone(facts.Change.Files), func(f change.File) bool { return facts.Policy.Exempt.Matches(f.Path) })
	}
	for _, file := range r.files {
		r.packages[facts.Workspace.Owner(file.Path)] = true
	}
	delete(r.packages, nil)
	facts.Sources = map[string]*rules.TestSource{}

	skipped := r.skippedFiles(paths)
	r.readChangedTests(skipped)
	for _, file := range skipped {
		if r.packages[facts.Workspace.Owner(file)] {
			r.readUnchanged(file, maxSourceReads)
		}
	}
	limit := min(maxSourceReads, len(r.fetched)+maxDistantReads)
	for _, file := range skipped {
		r.readUnchanged(file, limit)
	}
	for _, file := range skipped {
		facts.Sources[file].Covers = r.changedCodeUnder(file, facts.Sources[file].Imports)
	}
	return r.err
}

// fetch reads a file while fewer than limit have been read.
func (r *sourceReader) fetch(file treeFile, limit int) ([]byte, bool) {
	tree := r.trees.Head
	if file.atBase {
		tree = r.trees.Base
	}
	if tree == nil || r.err != nil || !r.fetched[file] && len(r.fetched) >= limit {
		return nil, false
	}
	r.fetched[file] = true
	data, err := tree.Read(r.ctx, file.path)
	if err != nil && !errors.Is(err, change.ErrNotRead) && !errors.Is(err, fs.ErrNotExist) {
		r.err = fmt.Errorf("reading %s: %w", file.path, err)
	}
	return data, err == nil
}

// versions returns a changed file before and after, from its patch where that is enough.
func (r *sourceReader) versions(file change.File) (before, after []byte, ok bool) {
	if file.Status == change.Added {
		after, ok = file.After(nil)
	}
	if !ok && file.Status != change.Removed {
		if after, ok = r.fetch(treeFile{path: file.Path}, maxSourceReads); !ok {
			return nil, nil, false
		}
	}
	if file.Status == change.Added {
		return nil, after, true
	}
	if before, ok = file.Before(after); !ok {
		before, ok = r.fetch(treeFile{path: file.PathBefore(), atBase: true}, maxSourceReads)
	}
	return before, after, ok
}

func (r *sourceReader) readUnchanged(file string, limit int) {
	source := r.facts.Sources[file]
	if source == nil {
		source = &rules.TestSource{}
		r.facts.Sources[file] = source
	}
	if source.Read {
		return
	}
	if src, ok := r.fetch(treeFile{path: file}, limit); ok {
		source.File, source.Read = testsource.Parse(file, src), true
	}
}

// skippedFiles returns the files that hold skipped tests or, where the runner
// names no file, the test files of the changed packages that may hold them.
func (r *sourceReader) skippedFiles(paths []string) []string {
	named := map[string]bool{}
	suspect := map[*workspace.Package]bool{}
	for p := range r.packages {
		// A Go package whose tests are all behind a build tag leaves no skip.
		suspect[p] = p.Language == testsource.Go && !slices.ContainsFunc(r.facts.Evidence.Executions,
			func(e evidence.Execution) bool { return e.Dir == p.Dir && e.Ran() })
	}
	for _, e := range r.facts.Evidence.Executions {
		for _, group := range e.SkipGroups() {
			named[e.Path(group.File)] = true
			if group.File == "" || e.Runner == evidence.Cargo {
				r.suspectPackagesOf(e, suspect)
			}
		}
	}
	var certain, possible []string
	for _, file := range paths {
		switch {
		case named[file] && testsource.LanguageOf(file) != testsource.Unknown:
			certain = append(certain, file)
		case testsource.IsTestFile(file) && suspect[r.facts.Workspace.Owner(file)] && r.mayBeAboutChange(file):
			possible = append(possible, file)
		}
	}
	return append(certain, possible...)
}

func (r *sourceReader) suspectPackagesOf(e evidence.Execution, suspect map[*workspace.Package]bool) {
	for p := range r.packages {
		if e.Dir == p.Dir || e.Runner != evidence.GoTest && (e.Dir == "" || e.Dir == "." || evidence.IsAbs(e.Dir)) {
			suspect[p] = true
		}
	}
}

// mayBeAboutChange keeps the search for a nameless skip small. Go packages and
// crates have few test files; elsewhere only those named after a changed file are read.
func (r *sourceReader) mayBeAboutChange(test string) bool {
	language := testsource.LanguageOf(test)
	return language == testsource.Go || language == testsource.Rust ||
		slices.ContainsFunc(r.files, func(f change.File) bool { return testsource.NamedAfter(test, f.Path) })
}

// changedCodeUnder returns the source files that a test file is about, and
// whose code the change adds or edits.
func (r *sourceReader) changedCodeUnder(test string, imports []string) []string {
	var found []string
	for _, file := range r.files {
		moved := file.Status == change.Renamed && file.Patch == ""
		if file.Status == change.Removed || moved || !isAbout(r.facts.Workspace, test, imports, file.Path) {
			continue
		}
		if before, after, ok := r.versions(file); !ok || !testsource.SameCode(file.Path, before, after) {
			found = append(found, file.Path)
		}
	}
	return found
}

// mayHoldTests reports whether a changed file is worth reading for its tests.
func (r *sourceReader) mayHoldTests(file string) bool {
	return testsource.IsTestFile(file) || path.Ext(file) == ".rs" && !testsource.IsSupport(file)
}
