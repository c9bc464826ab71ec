// Package recorded finds the runs of real test tools that the ecosystems keep,
// each in a folder internal/tool/ECOSYSTEM/testdata/TOOL/CASE.
package recorded

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/greenproof/greenproof/internal/kit/list"
)

// start is taken before any test changes the folder.
var start, _ = os.Getwd()

// Root is the folder that holds the module.
var Root = sync.OnceValue(func() string {
	for dir := start; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	return start
})

// folders maps each recording's name, "TOOL/CASE", to its folder.
var folders = sync.OnceValue(func() map[string]string {
	found := map[string]string{}
	pattern := "internal/tool/*/testdata/*/*"
	_ = doublestar.GlobWalk(os.DirFS(Root()), pattern, func(name string, entry fs.DirEntry) error { // the pattern is valid
		if _, recording, _ := strings.Cut(name, "/testdata/"); entry.IsDir() {
			found[recording] = filepath.Join(Root(), name)
		}
		return nil
	})
	return found
})

// Names returns the sorted names of the recordings that start with prefix.
func Names(prefix string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(folders())), func(name string) bool { return !strings.HasPrefix(name, prefix) })
}

// Path returns the place of a recording, or of a file in it: "TOOL/CASE/output.log".
func Path(name string) string {
	if folder, ok := folders()[name]; ok {
		return folder
	}
	return filepath.Join(folders()[path.Dir(name)], path.Base(name))
}

// File returns the content of a recording's file.
func File(tb testing.TB, name string) string {
	tb.Helper()
	data, err := os.ReadFile(Path(name))
	if err != nil {
		tb.Fatalf("recording %s: %v", name, err)
	}
	return string(data)
}

// Logs returns the sorted names of the recordings that have a log. The others are only reports.
var Logs = sync.OnceValue(func() []string {
	return slices.DeleteFunc(Names(""), func(name string) bool {
		_, err := os.Stat(Path(name + "/output.log"))
		return err != nil
	})
})

// Reports returns the paths of the files, at any depth, that a recording holds besides its log and its truth.
func Reports(name string) []string {
	files, _ := doublestar.Glob(os.DirFS(Path(name)), "**", doublestar.WithFilesOnly()) // the pattern is valid
	files = slices.DeleteFunc(files, func(file string) bool { return file == "output.log" || file == "truth.json" })
	return list.Map(files, func(file string) string { return filepath.Join(Path(name), file) })
}

// Log returns what the tool printed in a recording.
func Log(tb testing.TB, name string) string {
	tb.Helper()
	return File(tb, name+"/output.log")
}
