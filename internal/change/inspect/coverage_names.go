package inspect

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// entry is a report's word on a changed file.
type entry struct {
	report *evidence.Coverage
	file   *evidence.CoveredFile
	// ambiguous is set when its name fits another file just as well.
	ambiguous bool
}

// coveredFiles is what the names in all reports mean.
type coveredFiles struct {
	// entries are by the paths of the changed files.
	entries map[string][]entry
	// kinds holds the folder and the extension of each file that some report measures.
	kinds map[[2]string]bool
}

func nameCoveredFiles(ctx context.Context, facts *analysis.Facts, head change.Tree) (coveredFiles, error) {
	found := coveredFiles{entries: map[string][]entry{}, kinds: map[[2]string]bool{}}
	if len(facts.Evidence.Coverage) == 0 {
		return found, nil
	}
	paths, _, err := head.Paths(ctx)
	if err != nil && !errors.Is(err, change.ErrNotRead) {
		return found, fmt.Errorf("listing the repository's files: %w", err)
	}
	changed := facts.CodePaths()
	l := newLayout(slices.Concat(paths, changed))
	l.learn(facts.Workspace)
	for i := range facts.Evidence.Coverage {
		report := &facts.Evidence.Coverage[i]
		finder := newFileFinder(l, report, facts.Evidence.Executions)
		for j := range report.Files {
			found.add(finder, &report.Files[j], changed)
		}
	}
	return found, nil
}

func (c coveredFiles) add(finder *fileFinder, file *evidence.CoveredFile, changed []string) {
	if file.Package {
		for _, source := range changed {
			if owner := finder.Owner(source); owner != nil && owner.IsCalled(file.Path) && owner.Dir == path.Dir(source) {
				c.entries[source] = append(c.entries[source], entry{report: finder.report, file: file})
			}
		}
		return
	}
	// Only a name that may mean a changed file is worth the choice among namesakes.
	candidates := finder.candidates(file.Path)
	if slices.ContainsFunc(candidates, func(name string) bool { return slices.Contains(changed, name) }) {
		candidates = finder.choose(file.Path, candidates)
		for _, name := range candidates {
			c.entries[name] = append(c.entries[name], entry{report: finder.report, file: file, ambiguous: len(candidates) > 1})
		}
	}
	if len(candidates) == 1 && !finder.report.OmitsExecuted {
		c.kinds[[2]string{path.Dir(candidates[0]), path.Ext(candidates[0])}] = true
	}
}

// isAmongMeasured leaves the root aside for files below it, since anything lies there.
func (c coveredFiles) isAmongMeasured(file string) bool {
	folders := slash.Ancestry(path.Dir(file))
	return slices.ContainsFunc(folders[:max(1, len(folders)-1)], func(dir string) bool { return c.kinds[[2]string{dir, path.Ext(file)}] })
}

// fileFinder finds the repository's files that one report's names may mean.
type fileFinder struct {
	layout
	report *evidence.Coverage
	// ownDir is where the tests ran that printed a table, and runDirs are where any of the same workflow run did.
	ownDir  string
	runDirs []string
	// held holds, for each folder that names may start from, the names that exist there.
	held map[string]map[string]bool
}

func newFileFinder(l layout, report *evidence.Coverage, executions []evidence.Execution) *fileFinder {
	f := &fileFinder{layout: l, report: report}
	at := report.Origin
	for _, e := range executions {
		isElsewhere := e.Origin.Job.Run != at.Job.Run || at.Job.ID != 0 && e.Origin.Job != at.Job || report.Checkout != "" && !e.Origin.SameLog(at)
		if isElsewhere || !l.dirs[e.Dir] {
			continue
		}
		if report.RunLine > 0 && e.Origin.SameLog(at) && e.Origin.Line == report.RunLine {
			f.ownDir = e.Dir
		}
		if !slices.Contains(f.runDirs, e.Dir) {
			f.runDirs = append(f.runDirs, e.Dir)
		}
	}
	return f
}

// candidates returns the files that a name fits, going by the name and the report's own roots.
func (f *fileFinder) candidates(printed string) []string {
	name := cleanPath(printed)
	if f.report.Floating && strings.Contains(name, evidence.Cut) {
		return f.fittingCut(name)
	}
	if len(f.byBase[path.Base(name)]) == 0 {
		return nil
	}
	if evidence.IsAbs(name) {
		return f.fittingAbsolute(name)
	}
	var rooted []string
	for _, root := range f.report.Roots {
		if joined := path.Join(cleanPath(root), name); evidence.IsAbs(joined) {
			rooted = append(rooted, f.fittingAbsolute(joined)...)
		} else if joined != name && f.files[joined] {
			rooted = append(rooted, joined)
		}
	}
	if len(rooted) > 0 {
		return slices.Compact(slices.Sorted(slices.Values(rooted)))
	}
	return f.fittingRelative(name)
}

func (f *fileFinder) fittingAbsolute(name string) []string {
	if copied, isInstalled := f.installed(name); isInstalled {
		return copied
	}
	inCheckout, ok := strings.CutPrefix(name, f.report.Checkout+"/")
	if !ok || f.report.Checkout == "" {
		inCheckout = evidence.RepoPath(name)
	}
	if f.files[inCheckout] {
		return []string{inCheckout}
	}
	// A container or a checkout of its own has the repository, or one of its packages, in some other folder.
	if whole := longestSuffix(inCheckout, f.files); whole != "" && f.mayLieAbove(strings.TrimSuffix(inCheckout, whole)) {
		return []string{whole}
	}
	if evidence.IsAbs(inCheckout) {
		return f.sharingLongestEnd(inCheckout, 2)
	}
	return nil
}

// mayLieAbove reports whether a folder may hold the repository, and is not a part of it, as build output is.
func (f *fileFinder) mayLieAbove(folder string) bool {
	return evidence.IsAbs(folder) || !f.dirs[strings.Split(folder, "/")[0]] && !slash.Under(folder+"file", outputFolders)
}

const outputFolders = "dist build out lib target obj generated"

func (f *fileFinder) fittingRelative(name string) []string {
	if copied, isInstalled := f.installed(name); isInstalled {
		return copied
	}
	for strings.HasPrefix(name, "../") {
		name = name[len("../"):]
	}
	language := catalog.LanguageOf(name)
	if dirs := f.named[path.Dir(name)]; language.ByFolder() && len(dirs) > 0 {
		return f.existing(dirs, path.Base(name))
	}
	switch found := f.endingIn(name); {
	case f.report.Floating:
		return append(slices.Clip(found), f.belowCheckoutName(name)...)
	case len(found) == 0 && language.Naming.Classes && !f.Incomplete:
		// Some languages let a file lie elsewhere than its package's name says, in a folder that leaves out the start.
		return slices.DeleteFunc(slices.Clone(f.sharingLongestEnd(name, 1)), f.isNamedInFull)
	default:
		return found
	}
}

// installed returns the sources of a file that lies among installed packages, and whether it does.
func (f *fileFinder) installed(name string) (sources []string, isInstalled bool) {
	for folder := range strings.FieldsSeq(string(catalog.All.Files.Copies)) {
		if _, module, found := strings.Cut(name, folder+"/"); found {
			return f.endingIn(module), true
		}
	}
	return nil, slash.Under(name, catalog.All.Files.Installed)
}

func (f *fileFinder) existing(dirs []string, name string) (found []string) {
	for _, dir := range dirs {
		if file := path.Join(dir, name); f.files[file] {
			found = append(found, file)
		}
	}
	return found
}

// sharingLongestEnd returns the files that share the longest end with a name, of at least so many parts.
func (f *fileFinder) sharingLongestEnd(name string, parts int) []string {
	for more := true; more && strings.Count(name, "/") >= parts-1; _, name, more = strings.Cut(name, "/") {
		if found := f.endingIn(name); len(found) > 0 {
			return found
		}
	}
	return nil
}

// isNamedInFull reports whether one of the report's names is the end of this file's path.
func (f *fileFinder) isNamedInFull(file string) bool {
	return slices.ContainsFunc(f.report.Files, func(other evidence.CoveredFile) bool { return strings.HasSuffix("/"+file, "/"+other.Path) })
}

// belowCheckoutName is for a table that has files in the repository's root, and so begins each name with the checkout's folder.
func (f *fileFinder) belowCheckoutName(name string) []string {
	folder, rest, _ := strings.Cut(name, "/")
	isOutside := func(other evidence.CoveredFile) bool {
		return !strings.HasPrefix(other.Path, folder+"/") && !strings.HasPrefix(other.Path, evidence.Cut)
	}
	if !f.files[rest] || len(f.endingIn(name)) > 0 || !f.mayLieAbove(folder+"/") || slices.ContainsFunc(f.report.Files, isOutside) {
		return nil
	}
	return []string{rest}
}

// fittingCut is for a name whose folder, file or both have lost their start.
func (f *fileFinder) fittingCut(name string) (found []string) {
	dir, base := path.Split(name)
	dirEnd, dirIsCut := strings.CutPrefix(dir, evidence.Cut)
	if !dirIsCut {
		dirEnd = "/" + dir
	}
	namesakes := f.byBase[base]
	if baseEnd, isCut := strings.CutPrefix(base, evidence.Cut); isCut {
		namesakes = nil
		for other, files := range f.byBase {
			if len(other) > len(base) && strings.HasSuffix(other, baseEnd) {
				namesakes = append(namesakes, files...)
			}
		}
	}
	for _, file := range namesakes {
		if folder, _ := path.Split("/" + file); strings.HasSuffix(folder, dirEnd) {
			found = append(found, file)
		}
	}
	slices.Sort(found)
	return found
}
