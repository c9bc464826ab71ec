package tool

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/kit/words"
)

// Packaging is how a language's code is cut into packages.
type Packaging struct {
	// Manifests make their folder a package or a module. One that starts with '*' is an ending.
	Manifests words.List
	// Companions matches the names of its tools' other files, such as lock files.
	Companions Pattern
	// Find returns the repository's packages.
	Find func(Repository) []*Package
	// Names, if it is set, returns the names of many packages by their folders, from one file.
	// It is asked when there are too many manifests to read.
	Names func(Repository) map[string]string
	// ByFolder is set when each folder of source files is a package. A switch on a
	// whole file then leaves no skip, since the file is not compiled.
	ByFolder bool
	// Anonymous is set when runners never print a package's name.
	Anonymous bool
	// TestCommand tests the first package and, where it can, the others.
	TestCommand func([]*Package) []string
	// TestScript is the command that starts a package's own "test" script.
	TestScript words.List
}

// IsManifest reports whether a file of this name is one of the Manifests.
func (p *Packaging) IsManifest(name string) bool {
	for manifest := range strings.FieldsSeq(string(p.Manifests)) {
		if ending, isEnding := strings.CutPrefix(manifest, "*"); name == manifest || isEnding && strings.HasSuffix(name, ending) {
			return true
		}
	}
	return false
}

// Repository is a tree, as the Packaging of one language sees it.
type Repository interface {
	// Paths lists every file that is no fixture, sorted.
	Paths() []string
	Has(file string) bool
	// ManifestDirs returns the folders that hold one of the Manifests, each before those inside it.
	ManifestDirs() []string
	// Manifest reads a file. It reports false for a folder that the change does not lie in, to save requests.
	Manifest(dir, name string) ([]byte, bool)
	// Read reads a file wherever it lies, while the budget of requests lasts.
	Read(file string) ([]byte, bool)
	// RunsOtherWork reports whether a script only lints, builds, or tests another language.
	RunsOtherWork(script string) bool
}

// Package is a unit of code whose tests run together.
type Package struct {
	// Name is what runners call it. It is empty when its manifest was not read.
	Name string
	// Aliases are the names of its targets.
	Aliases []string
	// Dir is "." for the repository's root.
	Dir      string
	Language *Language
	Tests    Presence
	// Manifest is the name of the file that tells its build tool, in a language that has several.
	Manifest string
	// TestedBy are the packages that hold its tests, where those lie outside its own folder.
	TestedBy []*Package
	// Scripts are the commands that its manifest names.
	Scripts map[string]string
	// Loose is set when nothing says that its tests belong to its code: the root
	// of a workspace, a package that the workspace does not list, an example
	// project, or source files with no project around them.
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

// Members holds a workspace's globs, relative to its folder.
type Members struct {
	Dir              string
	Include, Exclude []string
}

// Match reports whether one of the globs matches a folder of the repository.
func (m Members) Match(globs []string, dir string) bool {
	relative := strings.TrimPrefix(dir, m.Dir+"/")
	return slices.ContainsFunc(globs, func(glob string) bool {
		matched, _ := doublestar.Match(path.Clean(glob), relative) // a broken glob matches nothing
		return matched
	})
}

// Innermost returns the nearest workspace above dir. Outer ones come first in the list.
func Innermost(workspaces []Members, dir string) (Members, bool) {
	for _, m := range slices.Backward(workspaces) {
		if m.Dir != dir && slash.Within(dir, m.Dir) {
			return m, true
		}
	}
	return Members{}, false
}

// IsExample reports whether a folder shows or measures the repository's code, rather than being part of it.
func IsExample(dir string) bool {
	for folder := range strings.SplitSeq(dir, "/") {
		switch folder {
		case "test", "tests", "__tests__":
			return false
		case "examples", "samples", "templates", "playground", "benchmarks":
			return true
		}
	}
	return slash.Within(dir, "example") || strings.Contains(dir, "{{")
}
