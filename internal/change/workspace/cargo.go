package workspace

import (
	"path"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/greenproof/greenproof/internal/change/testsource"
)

// maxInlineSearch is how many of a crate's files are read in search of a #[test].
const maxInlineSearch = 6

type cargoTarget struct{ Name string }

type cargoManifest struct {
	Package, Lib cargoTarget
	Bin          []cargoTarget
	Workspace    *struct{ Exclude []string }
}

func (l *loader) crates() []*Package {
	var packages []*Package
	var workspaces []members
	for _, dir := range l.manifestDirs(testsource.Rust) {
		p := &Package{Dir: dir, Language: testsource.Rust}
		// Any other crate inside is a member, by a glob or as a path dependency.
		if m, ok := innermost(workspaces, dir); ok {
			p.Excluded = slices.ContainsFunc(ancestry(dir), func(folder string) bool { return m.matches(m.exclude, folder) })
		}
		var manifest cargoManifest
		data, ok := l.manifest(dir, "Cargo.toml")
		if ok && toml.Unmarshal(data, &manifest) == nil && manifest.Workspace != nil {
			workspaces = append(workspaces, members{dir: dir, exclude: manifest.Workspace.Exclude})
			if manifest.Package.Name == "" {
				continue
			}
		}
		p.Name = manifest.Package.Name
		for _, target := range append(manifest.Bin, manifest.Package, manifest.Lib) {
			if target.Name != "" {
				p.Aliases = append(p.Aliases, strings.ReplaceAll(target.Name, "-", "_"))
			}
		}
		packages = append(packages, p)
	}
	return packages
}

// inlineTests looks for a #[test] in a crate's sources, the changed ones first.
func (l *loader) inlineTests(w Workspace, crate *Package) Presence {
	foreign := func(file string) bool { return path.Ext(file) != ".rs" || !l.has(file) || w.Owner(file) != crate }
	if !slices.ContainsFunc(l.changed, func(file string) bool { return w.Owner(file) == crate }) {
		return MayHaveTests
	}
	searched := map[string]bool{}
	likely := []string{path.Join(crate.Dir, "src/lib.rs"), path.Join(crate.Dir, "src/tests.rs")}
	for _, file := range slices.Concat(l.changed, likely, l.paths) {
		if searched[file] || foreign(file) {
			continue
		}
		if len(searched) == maxInlineSearch {
			return MayHaveTests
		}
		searched[file] = true
		src, ok := l.read(file)
		if !ok {
			return MayHaveTests
		}
		if len(testsource.Parse(file, src).Tests) > 0 {
			return HasTests
		}
	}
	return HasNoTests
}
