package inspect

import (
	"cmp"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

func (l layout) indexClass(file string) {
	if !catalog.LanguageOf(file).Naming.Classes || catalog.IsFixture(file) {
		return
	}
	for ending, more := slash.WithoutExt(file), true; more; _, ending, more = strings.Cut(ending, "/") {
		l.classes[ending] = append(l.classes[ending], file)
	}
}

// nameClasses gives a file to the tests that have only a class, and puts it in place of a listed class.
func (l layout) nameClasses(e *evidence.Execution) {
	language := catalog.Runner(e.Runner).Language
	if len(l.classes) == 0 || language != nil && !language.Naming.Classes {
		return
	}
	dir := e.Dir
	if dir == "" || evidence.IsAbs(dir) {
		dir = "."
	}
	mayHold := func(file string) bool {
		return slash.Within(file, dir) && (language == nil || catalog.WrittenIn(file) == language)
	}
	known := map[string]string{"": ""}
	fileOf := func(class string) string {
		file, ok := known[class]
		if !ok {
			if file = l.fileOfClass(class, mayHold); file != "" {
				e.Dir, file = dir, relativeTo(dir, file)
			}
			known[class] = file
		}
		return file
	}
	for i, test := range e.Tests {
		if test.File == "" {
			e.Tests[i].File = fileOf(test.Suite)
		}
	}
	for i, group := range e.Skips {
		if catalog.WrittenIn(group.File) == nil {
			e.Skips[i].File = cmp.Or(fileOf(cmp.Or(group.File, group.Suite)), group.File)
		}
	}
	if language != nil {
		e.Files = filesOfClasses(e.Files, fileOf)
	}
}

// filesOfClasses puts each listed class under its file. A file's nested classes are listed one by one.
func filesOfClasses(listed []evidence.TestFile, fileOf func(class string) string) (files []evidence.TestFile) {
	at := map[string]int{}
	for _, file := range listed {
		if catalog.WrittenIn(file.Path) == nil {
			file.Path = cmp.Or(fileOf(file.Path), file.Path)
		}
		if i, known := at[file.Path]; known {
			files[i].Counts, files[i].Failed = files[i].Counts.Plus(file.Counts), files[i].Failed || file.Failed
		} else {
			at[file.Path], files = len(files), append(files, file)
		}
	}
	return files
}

// fileOfClass returns the one file that is named after a class or after one around it, or "".
// The folders need not follow the class's namespace, so the longest ending that they share decides.
func (l layout) fileOfClass(class string, mayHold func(file string) bool) string {
	const deepest = 20
	class, _, _ = strings.Cut(class, " > ")
	parts := strings.FieldsFunc(class, func(r rune) bool { return strings.ContainsRune(`./\$+`, r) })
	for end := min(len(parts), deepest); end > 0; end-- {
		for start := range end {
			found := list.Filter(l.classes[strings.Join(parts[start:end], "/")], mayHold)
			if tests := list.Filter(found, catalog.IsTestFile); len(tests) > 0 || start > 0 || end == 1 {
				found = tests
			}
			if len(found) == 1 {
				return found[0]
			}
			if len(found) > 1 {
				return ""
			}
		}
	}
	return ""
}
