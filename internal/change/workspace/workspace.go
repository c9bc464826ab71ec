// Package workspace maps a repository's files to its packages, in every language
// that has Packaging. It finds them by their paths, and reads only the manifests
// at the root and above the files that changed.
package workspace

import (
	"path"
	"slices"

	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// Workspace is the packages of one repository. The zero value has none.
type Workspace struct {
	Packages []*tool.Package
	// Incomplete is set when the tree's list of files was cut short, so that
	// packages and test files may be missing.
	Incomplete bool
	// HasOtherCI is set when the repository sets up another CI service, which may run tests that GitHub never sees.
	HasOtherCI bool

	byDir         map[string][]*tool.Package
	testLanguages map[*tool.Language]bool
	// codeFolders are the folders in the root that hold source code or tests.
	codeFolders map[string]bool
}

// Of returns the workspace that consists of these packages.
func Of(packages ...*tool.Package) Workspace {
	w := Workspace{Packages: packages, byDir: map[string][]*tool.Package{}}
	for _, p := range packages {
		w.byDir[p.Dir] = append(w.byDir[p.Dir], p)
	}
	return w
}

// At returns the packages whose folder is dir, one for each language at most.
func (w Workspace) At(dir string) []*tool.Package { return w.byDir[dir] }

// TestsOnlyIn reports whether the repository shows no tests in any other language.
func (w Workspace) TestsOnlyIn(language *tool.Language) bool {
	return len(w.testLanguages) == 0 || len(w.testLanguages) == 1 && w.testLanguages[language]
}

// Owner returns the package that a file belongs to, or nil. That is the nearest
// one of the file's language or, for a file that another language's tests may use, the nearest of any.
func (w Workspace) Owner(file string) *tool.Package {
	language, dir := languageOf(file), path.Dir(file)
	// A folder of code at the root does not own the rest of the repository.
	canOwn := func(p *tool.Package) bool { return !p.Language.ByFolder() || p.Dir != "." }
	switch {
	case isRepositoryConfig(file) || isUnpackaged(file):
		return nil
	case catalog.IsFixture(file):
		return w.nearest(dir, func(*tool.Package) bool { return true })
	case catalog.LanguageOf(file).ByFolder():
		return w.nearest(dir, func(p *tool.Package) bool { return p.Language == language && p.Dir == dir })
	}
	own := w.nearest(dir, func(p *tool.Package) bool { return p.Language == language && canOwn(p) })
	if own != nil || standsAlone(file) {
		return own
	}
	return w.nearest(dir, canOwn)
}

// Holders returns the packages of the nearest folder, at or above this one, that has any.
func (w Workspace) Holders(dir string) []*tool.Package {
	if p := w.nearest(dir, func(*tool.Package) bool { return true }); p != nil {
		return w.At(p.Dir)
	}
	return nil
}

// Around returns the nearest package of a language at or above a folder, or nil.
func (w Workspace) Around(dir string, language *tool.Language) *tool.Package {
	return w.nearest(dir, func(p *tool.Package) bool { return p.Language == language })
}

func (w Workspace) nearest(dir string, fits func(*tool.Package) bool) *tool.Package {
	for _, folder := range slash.Ancestry(dir) {
		if i := slices.IndexFunc(w.byDir[folder], fits); i >= 0 {
			return w.byDir[folder][i]
		}
	}
	return nil
}
