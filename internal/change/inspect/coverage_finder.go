package inspect

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// fileFinder finds the repository's files that one report's names may mean.
type fileFinder struct {
	layout
	report *evidence.Coverage
	// ownDir is where the tests ran that printed a table, and runDirs are where any of the same workflow run did.
	ownDir  string
	runDirs []string
	// held holds, for each folder that names may start from, the names that exist there.
	held map[string]map[string]bool
	// fits is by the folders in the report's names.
	fits map[string]fit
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
	if f.report.Floating {
		return f.fittingFloating(name)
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
	if name = f.inCheckout(name); f.files[name] {
		return []string{name}
	}
	if folder, found := f.folderOfRepository(name); found {
		return f.existing([]string{"."}, strings.TrimPrefix(name, folder))
	}
	if evidence.IsAbs(name) {
		// A container may hold just one of the packages.
		return f.sharingLongestEnd(name, 2)
	}
	return nil
}

// inCheckout leaves a name absolute unless it lies in a known checkout.
func (f *fileFinder) inCheckout(name string) string {
	if rest, ok := strings.CutPrefix(name, f.report.Checkout+"/"); ok && f.report.Checkout != "" {
		return rest
	}
	return evidence.RepoPath(name)
}

// folderOfRepository finds the start of a name that stands for the repository's root, as "/app/"
// does in a container. That is the one after which most of the report's names exist, if half of them do.
func (f *fileFinder) folderOfRepository(name string) (best string, found bool) {
	if f.fits == nil {
		f.fits = map[string]fit{}
		for _, file := range f.report.Files {
			f.countFits(f.inCheckout(cleanPath(file.Path)))
		}
	}
	most := 0
	for folder := range foldersOf(name) {
		// With no other name to go by, the name's own fit decides.
		fit := f.fits[folder]
		if fit.names == 0 && f.files[name[len(folder):]] {
			fit.names, fit.existing = 1, 1
		}
		if fit.existing > most && 2*fit.existing >= fit.names && f.mayHoldRepository(folder) {
			best, most = folder, fit.existing
		}
	}
	return best, most > 0
}

// fit counts the report's names that lie in a folder, and those of them whose rest is a path in the repository.
type fit struct{ names, existing int }

func (f *fileFinder) countFits(name string) {
	if len(f.byBase[path.Base(name)]) == 0 {
		return
	}
	for folder := range foldersOf(name) {
		count := f.fits[folder]
		if count.names++; f.files[name[len(folder):]] {
			count.existing++
		}
		f.fits[folder] = count
	}
}

// foldersOf yields each start of a name that ends in a slash, the shortest first.
func foldersOf(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range len(name) {
			if name[i] == '/' && !yield(name[:i+1]) {
				return
			}
		}
	}
}

// mayHoldRepository rules out a folder of the checkout that is a part of the repository, or its build output.
func (f *fileFinder) mayHoldRepository(folder string) bool {
	const output = "dist build out lib target obj generated"
	first, _, _ := strings.Cut(folder, "/")
	return evidence.IsAbs(folder) || !f.dirs[first] && !slash.Under(folder+"file", output)
}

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
	found := f.endingIn(name)
	if len(found) == 0 && language.Naming.Classes && !f.Incomplete {
		// Some languages let a file lie in a folder that leaves out the start of its package's name.
		return slices.DeleteFunc(slices.Clone(f.sharingLongestEnd(name, 1)), f.isNamedInFull)
	}
	return found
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

// withoutCheckoutName is for a table that has files in the repository's root, and so begins each name with the checkout's folder.
func (f *fileFinder) withoutCheckoutName(name string) (rest string, ok bool) {
	folder, rest, ok := strings.Cut(name, "/")
	isOutside := func(other evidence.CoveredFile) bool {
		return !strings.HasPrefix(other.Path, folder+"/") && !strings.HasPrefix(other.Path, evidence.Cut)
	}
	return rest, ok && f.mayHoldRepository(folder+"/") && !slices.ContainsFunc(f.report.Files, isOutside)
}

func (f *fileFinder) fittingFloating(name string) []string {
	fitting := f.endingIn
	if strings.Contains(name, evidence.Cut) {
		fitting = f.fittingCut
	}
	found := fitting(name)
	if len(found) > 0 {
		return found
	}
	rest, ok := f.withoutCheckoutName(name)
	return list.Filter(fitting(rest), func(file string) bool { return ok && path.Dir(file) == path.Dir(rest) })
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
