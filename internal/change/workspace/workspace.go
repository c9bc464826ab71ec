// Package workspace maps a repository's files to its packages: npm packages,
// Go packages, crates and Python projects. It finds them by their paths, and
// reads only the manifests at the root and above the files that changed.
package workspace

import (
	"cmp"
	"path"
	"slices"

	"github.com/greenproof/greenproof/internal/change/testsource"
)

// Package is a unit of code whose tests run together.
type Package struct {
	// Name is what runners call it. It is empty when its manifest was not read.
	Name string
	// Aliases are the names of a crate's targets.
	Aliases []string
	// Dir is "." for the repository's root.
	Dir      string
	Language testsource.Language
	Tests    Presence
	// Scripts are those of its package.json.
	Scripts map[string]string
	// Loose is set when nothing says that its tests belong to its code: the root
	// of a workspace, a package that the workspace does not list, an example
	// project, or Python files with no project around them.
	Loose bool
	// Excluded is set when the workspace leaves it out on purpose.
	Excluded bool
}

// Presence says whether a package has tests.
type Presence uint8

// The values of Presence.
const (
	MayHaveTests Presence = iota
	HasTests
	HasNoTests
)

// Title is the package's name or, failing that, its folder.
func (p *Package) Title() string { return cmp.Or(p.Name, p.Dir) }

// IsCalled reports whether a runner may print this name for the package.
func (p *Package) IsCalled(name string) bool {
	return name != "" && (name == p.Name || slices.Contains(p.Aliases, name))
}

// Workspace is the packages of one repository. The zero value has none.
type Workspace struct {
	Packages []*Package
	// Incomplete is set when the tree's list of files was cut short, so that
	// packages and test files may be missing.
	Incomplete bool

	byDir map[string][]*Package
}

// Of returns the workspace that consists of these packages.
func Of(packages ...*Package) Workspace {
	w := Workspace{Packages: packages, byDir: map[string][]*Package{}}
	for _, p := range packages {
		w.byDir[p.Dir] = append(w.byDir[p.Dir], p)
	}
	return w
}

// At returns the packages whose folder is dir, one for each language at most.
func (w Workspace) At(dir string) []*Package { return w.byDir[dir] }

// Owner returns the package that a file belongs to, or nil. That is the nearest
// one of the file's language or, failing that, the nearest of any.
func (w Workspace) Owner(file string) *Package {
	language := languageOf(file)
	if isRepositoryConfig(file) || isForeignSource(file) {
		return nil
	}
	if path.Ext(file) == ".go" && !testsource.IsFixture(file) {
		return w.nearest(path.Dir(file), func(p *Package) bool {
			return p.Language == testsource.Go && p.Dir == path.Dir(file)
		})
	}
	// Go code at the root does not own the rest of the repository.
	canOwn := func(p *Package) bool {
		return p.Language != testsource.Go || p.Dir != "." || testsource.IsFixture(file)
	}
	if !testsource.IsFixture(file) {
		if p := w.nearest(path.Dir(file), func(p *Package) bool { return p.Language == language && canOwn(p) }); p != nil {
			return p
		}
	}
	return w.nearest(path.Dir(file), canOwn)
}

// Around returns the nearest package of a language at or above a folder, or nil.
func (w Workspace) Around(dir string, language testsource.Language) *Package {
	return w.nearest(dir, func(p *Package) bool { return p.Language == language })
}

func (w Workspace) nearest(dir string, fits func(*Package) bool) *Package {
	for _, folder := range ancestry(dir) {
		if i := slices.IndexFunc(w.byDir[folder], fits); i >= 0 {
			return w.byDir[folder][i]
		}
	}
	return nil
}

// ancestry returns a folder and those above it, nearest first.
func ancestry(dir string) []string {
	folders := []string{dir}
	for parent := path.Dir(dir); parent != dir; dir, parent = parent, path.Dir(parent) {
		folders = append(folders, parent)
	}
	return folders
}
