package inspect

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/workspace"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// layout turns the names that runners print into the repository's paths.
type layout struct {
	workspace.Workspace
	files, dirs map[string]bool
	byBase      map[string][]string
	// byEnding holds, for each base name that was asked for, its files by each ending of their paths.
	byEnding map[string]map[string][]string
	// named holds the folders of the packages whose names are known.
	named map[string][]string
	// misleading is set when a package is known to carry the name of another one's folder.
	misleading bool
	// classes holds the files of languages whose runners name classes, by each ending of their path without its extension.
	classes map[string][]string
	// polls holds the folders that a list of files points at, since packages repeat such lists.
	polls map[string]poll
	// inModules holds the packages that are folders, by their path from each module above them.
	inModules map[string][]*tool.Package
}

func newLayout(paths []string) layout {
	l := layout{
		files: map[string]bool{}, dirs: map[string]bool{".": true}, byBase: map[string][]string{}, byEnding: map[string]map[string][]string{},
		named: map[string][]string{}, classes: map[string][]string{}, polls: map[string]poll{}, inModules: map[string][]*tool.Package{},
	}
	for _, file := range paths {
		if l.files[file] {
			continue
		}
		l.files[file] = true
		l.byBase[path.Base(file)] = append(l.byBase[path.Base(file)], file)
		l.indexClass(file)
		for dir := path.Dir(file); !l.dirs[dir] && dir != "/"; dir = path.Dir(dir) {
			l.dirs[dir] = true
		}
	}
	return l
}

// learn adds the repository's packages.
func (l *layout) learn(w workspace.Workspace) {
	l.Workspace = w
	folders := map[string]bool{}
	for _, p := range w.Packages {
		folders[plainName(p.Dir)] = true
	}
	for _, p := range w.Packages {
		for _, name := range append(slices.Clip(p.Aliases), p.Name) {
			if name != "" && !p.Language.Packaging.Anonymous && !slices.Contains(l.named[name], p.Dir) {
				l.named[name] = append(l.named[name], p.Dir)
			}
		}
		takesOthersName := p.Name != "" && p.Dir != "." && plainName(p.Name) != plainName(p.Dir) && folders[plainName(p.Name)]
		l.misleading = l.misleading || takesOthersName
		for _, module := range slash.Ancestry(p.Dir) {
			if p.Language.ByFolder() && l.files[path.Join(module, p.Language.Packaging.Manifests.Fields()[0])] {
				relative := path.Clean("./" + relativeTo(module, p.Dir+"/"))
				l.inModules[relative] = append(l.inModules[relative], p)
			}
		}
	}
}

// place makes each execution's Dir relative to the repository's root, and its
// files relative to that. Where nothing tells the folder, Dir stays empty or absolute.
func (l layout) place(set *evidence.Set) {
	taskDirs := map[string]string{}
	for _, run := range set.TaskRuns {
		for _, task := range run.Tasks {
			taskDirs[task.ID] = cmp.Or(task.Dir, taskDirs[task.ID])
		}
	}
	for i := range set.Executions {
		e := &set.Executions[i]
		if catalog.Runner(e.Runner).Unit == tool.ByProgram {
			e.Dir = ""
			continue
		}
		eachFile(e, l.uninstall)
		for _, language := range catalog.Packaged {
			if mayRunIt := e.Runner == "" || catalog.LanguageTestedBy(e.Runner) == language; mayRunIt && language.Naming.Modules {
				l.nameModules(e, language)
			}
		}
		l.completeImportPath(e)
		dir := l.packageDir(*e)
		// The other runners run each package in its own folder, wherever they were started.
		if dir == "" || catalog.Runner(e.Runner).Unit == tool.ByFile {
			dir = l.chooseDir(*e, []string{l.printedDir(e.Dir), taskDirs[e.Task], dir, l.reportDir(e.Origin.File)})
		}
		if dir != "" {
			l.move(e, dir)
		}
		l.nameClasses(e)
	}
}

// uninstall spells a file that ran from an installed copy of the repository by its source.
func (l layout) uninstall(file *string) {
	for folder := range strings.FieldsSeq(string(catalog.All.Files.Copies)) {
		if !strings.Contains(*file, folder) {
			continue
		}
		_, module, _ := strings.Cut(cleanPath(*file), folder+"/")
		if found := l.endingIn(module); len(found) == 1 {
			*file = found[0]
		}
	}
}

// eachFile visits every file name that an execution holds.
func eachFile(e *evidence.Execution, visit func(*string)) {
	for i := range e.Files {
		visit(&e.Files[i].Path)
	}
	for i := range e.Tests {
		visit(&e.Tests[i].File)
	}
	for i := range e.Skips {
		visit(&e.Skips[i].File)
	}
}

func printedFiles(e evidence.Execution) []string {
	seen := map[string]bool{}
	eachFile(&e, func(file *string) { seen[*file] = true })
	delete(seen, "")
	return slices.Sorted(maps.Keys(seen))
}

func cleanPath(printed string) string {
	return path.Clean(slash.Printed(printed))
}

// nameModules gives a file to the tests that have only a dotted module:
// "tests.test_api.TestLogin" is the suite TestLogin in the file tests/test_api.
func (l layout) nameModules(e *evidence.Execution, language *tool.Language) {
	type place struct{ file, suite string }
	known := map[string]place{}
	resolve := func(file, suite *string) {
		if *file != "" || *suite == "" || strings.ContainsAny(*suite, " /") {
			return
		}
		if _, ok := known[*suite]; !ok {
			module, class := l.splitModule(*suite, language.Extension())
			known[*suite] = place{module, class}
		}
		*file, *suite = known[*suite].file, known[*suite].suite
	}

	for i := range e.Tests {
		resolve(&e.Tests[i].File, &e.Tests[i].Suite)
	}
	for i := range e.Skips {
		resolve(&e.Skips[i].File, &e.Skips[i].Suite)
	}
}

func (l layout) splitModule(dotted, extension string) (file, suite string) {
	parts := strings.Split(dotted, ".")
	for n := len(parts); n > 0; n-- {
		if file := strings.Join(parts[:n], "/") + extension; len(l.endingIn(file)) > 0 {
			return file, strings.Join(parts[n:], ".")
		}
	}
	return "", dotted
}

// completeImportPath spells out a folder's package that is named relative to its module.
func (l layout) completeImportPath(e *evidence.Execution) {
	language := catalog.LanguageTestedBy(e.Runner)
	if !language.ByFolder() || e.Package == "" {
		return
	}
	found := l.inModules[path.Clean(e.Package)]
	if len(found) == 1 && found[0].Language == language && len(l.named[e.Package]) == 0 {
		e.Package = cmp.Or(found[0].Name, found[0].Dir)
	}
}

// endingIn returns the repository's files whose path ends in this one.
func (l layout) endingIn(suffix string) []string {
	base := path.Base(suffix)
	if l.byEnding[base] == nil && len(l.byBase[base]) > 0 {
		endings := map[string][]string{}
		for _, file := range l.byBase[base] {
			for ending, more := file, true; more; _, ending, more = strings.Cut(ending, "/") {
				endings[ending] = append(endings[ending], file)
			}
		}
		l.byEnding[base] = endings
	}
	return l.byEnding[base][suffix]
}

// longestSuffix returns the longest end of a path that is among the known ones, or "".
func longestSuffix(name string, known map[string]bool) string {
	for name != "" && !known[name] {
		_, name, _ = strings.Cut(name, "/")
	}
	return name
}

func (l layout) printedDir(printed string) string {
	if printed == "" {
		return ""
	}
	return longestSuffix(evidence.RepoPath(printed), l.dirs)
}

func (l layout) packageDir(e evidence.Execution) string {
	if e.Owner() == evidence.RootPackage {
		return "."
	}
	if dirs := l.named[e.Owner()]; len(dirs) == 1 {
		return dirs[0]
	}
	return ""
}

// reportDir returns the package in whose folder a report was uploaded, or "".
func (l layout) reportDir(file string) string {
	for dir := path.Dir(cleanPath(file)); strings.Contains(dir, "/") && dir != "/"; dir = path.Dir(dir) {
		if found := longestSuffix(dir, l.dirs); len(l.At(found)) > 0 {
			return found
		}
	}
	return ""
}

// move sets the execution's folder, and respells the files that do not lie under it as printed.
func (l layout) move(e *evidence.Execution, dir string) {
	spellings := map[string]string{"": ""}
	for _, printed := range printedFiles(*e) {
		spellings[printed] = printed
		file := cleanPath(printed)
		if evidence.IsAbs(file) {
			if found := longestSuffix(evidence.RepoPath(file), l.files); found != "" {
				spellings[printed] = relativeTo(dir, found)
			}
		} else if found := l.endingIn(file); len(found) == 1 && !l.files[path.Join(dir, file)] && !l.Incomplete {
			spellings[printed] = relativeTo(dir, found[0])
		}
	}
	e.Dir = dir
	eachFile(e, func(file *string) { *file = spellings[*file] })
}

func relativeTo(dir, file string) string {
	up := 0
	for ; !slash.Within(file, dir); dir = path.Dir(dir) {
		up++
	}
	return strings.Repeat("../", up) + strings.TrimPrefix(file, dir+"/")
}
