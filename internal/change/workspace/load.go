package workspace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/read/text"
)

// MaxReads is the most files that Load reads. A package whose manifest is left
// unread has no name.
const MaxReads = 60

// Load finds the packages of a tree, and learns the details of those that hold
// the changed files.
func Load(ctx context.Context, tree change.Tree, changed []string) (Workspace, error) {
	paths, complete, err := tree.Paths(ctx)
	if errors.Is(err, change.ErrNotRead) {
		return Workspace{Incomplete: true}, nil
	}
	if err != nil {
		return Workspace{}, fmt.Errorf("listing the repository's files: %w", err)
	}
	l := loader{ctx: ctx, tree: tree, paths: paths, changed: changed, wanted: map[string]bool{".": true}}
	for _, file := range changed {
		for _, dir := range ancestry(path.Dir(file)) {
			l.wanted[dir] = true
		}
	}
	w := Of(slices.Concat(l.npmPackages(), l.pythonProjects(), l.crates(), l.goPackages())...)
	w.Incomplete = !complete
	l.findTests(w)
	return w, l.err
}

type loader struct {
	ctx     context.Context
	tree    change.Tree
	paths   []string
	changed []string
	// wanted holds the folders whose manifests are worth a request.
	wanted map[string]bool
	reads  int
	// err is the first failure that is not a missing or oversized file.
	err error
}

// manifestDirs returns the folders that hold a language's manifest, each before those inside it.
func (l *loader) manifestDirs(language testsource.Language) []string {
	var dirs []string
	for _, file := range l.paths {
		if manifests[path.Base(file)] == language && IsManifest(file) {
			dirs = append(dirs, path.Dir(file))
		}
	}
	slices.Sort(dirs)
	if root := slices.Index(dirs, "."); root > 0 {
		dirs = slices.Insert(slices.DeleteFunc(dirs, func(dir string) bool { return dir == "." }), 0, ".")
	}
	return slices.Compact(dirs)
}

func (l *loader) has(file string) bool {
	_, found := slices.BinarySearch(l.paths, file)
	return found
}

// manifest reads a file of a folder that the change lies in.
func (l *loader) manifest(dir, name string) ([]byte, bool) {
	if !l.wanted[dir] {
		return nil, false
	}
	return l.read(path.Join(dir, name))
}

func (l *loader) read(file string) ([]byte, bool) {
	if l.err != nil || l.reads == MaxReads || !l.has(file) {
		return nil, false
	}
	l.reads++
	data, err := l.tree.Read(l.ctx, file)
	if err == nil {
		data, err = io.ReadAll(text.Decode(strings.NewReader(string(data))))
	}
	if err != nil && !errors.Is(err, change.ErrNotRead) && !errors.Is(err, fs.ErrNotExist) {
		l.err = fmt.Errorf("reading %s: %w", file, err)
	}
	return data, err == nil
}

// findTests settles what the manifests left open.
func (l *loader) findTests(w Workspace) {
	for _, file := range l.paths {
		if !testsource.IsTestFile(file) {
			continue
		}
		if owner := w.Owner(file); owner != nil && owner.Language == testsource.LanguageOf(file) {
			owner.Tests = HasTests
		}
	}
	for _, p := range w.Packages {
		if p.Language == testsource.Rust && p.Tests != HasTests && l.wanted[p.Dir] {
			p.Tests = l.inlineTests(w, p)
		}
		if p.Tests == HasNoTests && w.Incomplete {
			p.Tests = MayHaveTests
		}
	}
}

// Within reports whether a path is the folder dir or lies inside it.
func Within(name, dir string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}
