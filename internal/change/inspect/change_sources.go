package inspect

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

const (
	// maxSourceReads is how many test and source files are fetched for one verdict.
	maxSourceReads = 60
	// maxDistantReads is how many of them may be skipped files outside the changed
	// packages, or files that are searched for a skip whose place the runner kept to itself.
	maxDistantReads = 15
	// maxNeighbourReads is how many files that ran are asked whether they test a source file that a skipped one imports.
	maxNeighbourReads = 8
)

// sourceReader fills in ChangeFacts.Sources, Removals and Settings.
type sourceReader struct {
	ctx   context.Context
	facts *analysis.Facts
	trees Trees
	// paths are the repository's files after the change, and named those that the runs of either commit name.
	paths []string
	named map[string]bool
	// spare is how many files may be fetched beyond maxSourceReads.
	spare int
	// files is the change without what is exempt.
	files    []change.File
	packages map[*tool.Package]bool
	// byOwner holds the files by their package, and by each package that tests it.
	byOwner map[*tool.Package][]change.File
	fetched map[treeFile]bool
	// tested holds the answers of hasTestsThatRan.
	tested map[string]bool
	// err is the first failure that is not a missing or oversized file.
	err error
}

type treeFile struct {
	path   string
	atBase bool
}

func readTestSources(ctx context.Context, facts *analysis.Facts, trees Trees, paths []string) error {
	r := sourceReader{ctx: ctx, facts: facts, trees: trees, packages: map[*tool.Package]bool{}, fetched: map[treeFile]bool{}}
	r.byOwner, r.paths, r.named, r.tested = map[*tool.Package][]change.File{}, paths, namedFiles(facts), map[string]bool{}
	if facts.Change != nil {
		r.files = slices.DeleteFunc(slices.Clone(facts.Change.Files), func(f change.File) bool {
			return facts.Policy.Exempt.Matches(f.Path) && facts.Policy.Exempt.Matches(f.PathBefore())
		})
	}
	for _, file := range r.files {
		owner := facts.Workspace.Owner(file.Path)
		concerned := []*tool.Package{owner}
		if owner != nil {
			concerned = append(concerned, owner.TestedBy...)
		}
		for _, p := range concerned {
			r.packages[p], r.byOwner[p] = true, append(r.byOwner[p], file)
		}
	}
	delete(r.packages, nil)
	facts.Sources = map[string]*analysis.TestSource{}

	skipped, suspects := r.skippedFiles(paths)
	r.readChangedTests(skipped)
	r.readSettings()
	for _, file := range skipped {
		if r.packages[facts.Workspace.Owner(file)] {
			r.readUnchanged(file, maxSourceReads)
		}
	}
	skipped = slices.Concat(suspects, skipped)
	limit := min(maxSourceReads, len(r.fetched)+maxDistantReads)
	for _, file := range skipped {
		r.readUnchanged(file, limit)
	}
	for _, file := range skipped {
		source := facts.Sources[file]
		if !slices.Contains(suspects, file) || slices.ContainsFunc(source.Tests, func(t testsource.Test) bool { return len(t.Skips) > 0 }) {
			source.Covers = slices.DeleteFunc(r.changedCodeUnder(file, source.Imports), func(code string) bool {
				onlyImportsIt := source.Status == "" && !catalog.NamedAfter(file, code)
				return onlyImportsIt && r.hasTestsThatRan(code, skipped)
			})
		}
	}
	r.completeReasons()
	r.settleFolders(paths)
	r.findIdleWorkflows()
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
		if after, ok = r.fetch(treeFile{path: file.Path}, maxSourceReads+r.spare); !ok {
			return nil, nil, false
		}
	}
	if file.Status == change.Added {
		return nil, after, true
	}
	if before, ok = file.Before(after); !ok {
		before, ok = r.fetch(treeFile{path: file.PathBefore(), atBase: true}, maxSourceReads+r.spare)
	}
	return before, after, ok
}

func (r *sourceReader) readUnchanged(file string, limit int) {
	source := r.facts.Sources[file]
	if source == nil {
		source = &analysis.TestSource{}
		r.facts.Sources[file] = source
	}
	if source.Read {
		return
	}
	if src, ok := r.fetch(treeFile{path: file}, limit); ok {
		source.File, source.Read = catalog.Parse(file, src), true
	}
}

// skippedFiles returns the files that hold skipped tests and, for the skips
// that name no file, the likeliest test files of the changed packages.
func (r *sourceReader) skippedFiles(paths []string) (certain, suspects []string) {
	named, ran := map[string]bool{}, map[string]bool{}
	ranIn, skippedIn, skippedAnywhere := map[string]bool{}, map[string]bool{}, false
	for _, e := range r.facts.Evidence.Executions {
		ranIn[e.Dir] = ranIn[e.Dir] || e.Ran()
		byTarget := catalog.Runner(e.Runner).Unit == tool.ByTarget && !catalog.LanguageTestedBy(e.Runner).Naming.Classes
		for _, file := range e.Files {
			ran[e.Path(file.Path)] = !byTarget
		}
		for _, group := range e.SkipGroups() {
			named[e.Path(group.File)] = true
			// A bare count cannot be traced to a file, however many are read.
			if unplaced := group.File == "" || byTarget; unplaced && len(e.Tests)+len(e.Files) > 0 {
				skippedIn[e.Dir], skippedAnywhere = true, skippedAnywhere || mayBeAnywhere(e)
			}
		}
	}
	suspect := map[*tool.Package]bool{}
	for p := range r.packages {
		// A folder whose test files are all switched off leaves no skip.
		suspect[p] = skippedAnywhere || skippedIn[p.Dir] || p.Language.ByFolder() && !ranIn[p.Dir]
	}
	for _, file := range paths {
		switch {
		case named[file] && catalog.LanguageOf(file) != tool.Unknown:
			certain = append(certain, file)
		case catalog.IsTestFile(file) && !ran[file] && suspect[r.facts.Workspace.Owner(file)]:
			suspects = append(suspects, file)
		}
	}
	return certain, r.likeliest(suspects)
}

func mayBeAnywhere(e evidence.Execution) bool {
	unplaced := e.Dir == "" || e.Dir == "." || evidence.IsAbs(e.Dir)
	return unplaced && catalog.Runner(e.Runner).Unit != tool.ByFolder
}

var oftenSkipped = regexp.MustCompile(`integration|e2e|live|slow`)

// likeliest puts first the files that are named after a changed one, then those
// whose names suggest a switch, and drops the ones that there are no reads for.
func (r *sourceReader) likeliest(tests []string) []string {
	var byRank [3][]string
	for _, test := range tests {
		rank := 2
		if slices.ContainsFunc(r.byOwner[r.facts.Workspace.Owner(test)], func(f change.File) bool { return catalog.NamedAfter(test, f.Path) }) {
			rank = 0
		} else if oftenSkipped.MatchString(test) {
			rank = 1
		}
		byRank[rank] = append(byRank[rank], test)
	}
	return slices.Concat(byRank[:]...)[:min(len(tests), maxDistantReads)]
}

// changedCodeUnder returns the source files that a test file is about, and
// whose code the change adds or edits.
func (r *sourceReader) changedCodeUnder(test string, imports []string) []string {
	var found []string
	for _, file := range r.mayBeAbout(test, imports) {
		moved := file.Status == change.Renamed && file.Patch == ""
		if file.Status == change.Removed || moved || !isAbout(r.facts.Workspace, test, imports, file.Path) {
			continue
		}
		if before, after, ok := r.versions(file); !ok || !catalog.LanguageOf(file.Path).Grammar.SameCode(before, after) {
			found = append(found, file.Path)
		}
	}
	return found
}

// hasTestsThatRan reports whether a test file that ran without a skip is named after a source file, or imports it.
func (r *sourceReader) hasTestsThatRan(code string, skipped []string) bool {
	if answer, known := r.tested[code]; known {
		return answer
	}
	w, named := r.facts.Workspace, namedFiles(&analysis.Facts{Evidence: r.facts.Evidence})
	ran := list.Filter(r.paths, func(file string) bool {
		return catalog.IsTestFile(file) && (named[file] || len(named) == 0) && w.Owner(file) == w.Owner(code) && !slices.Contains(skipped, file)
	})
	ran = r.likeliestFirst(ran, func(file string) bool { return catalog.NamedAfter(file, code) })
	r.tested[code] = slices.ContainsFunc(ran[:min(len(ran), maxNeighbourReads)], func(file string) bool {
		src, _ := r.fetch(treeFile{path: file}, maxSourceReads+r.spare)
		return isAbout(w, file, catalog.Parse(file, src).Imports, code)
	})
	return r.tested[code]
}

// mayBeAbout returns the changed files that a test file may be about. Only an import leads out of its package.
func (r *sourceReader) mayBeAbout(test string, imports []string) []change.File {
	if len(imports) == 0 {
		return r.byOwner[r.facts.Workspace.Owner(test)]
	}
	return r.files
}

// mayHoldTests reports whether a changed file is worth reading for its tests.
func (r *sourceReader) mayHoldTests(file string) bool {
	language := catalog.LanguageOf(file)
	isRun := r.named[file] && language != tool.Unknown
	// Some runners find a class by its annotations, whatever it is called.
	mayBeClass := language.Naming.Classes && catalog.IsTestFile(path.Join(path.Dir(file), "AnyTest"+path.Ext(file)))
	return catalog.IsTestFile(file) || isRun || mayBeClass || language.InlineTests != "" && !catalog.IsSupport(file)
}
