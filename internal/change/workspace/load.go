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
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/read/text"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// MaxReads is the most files that Load reads. A package whose manifest is left
// unread has no name.
const MaxReads = 130

// Load finds the packages of a tree, and learns the details of those that hold
// the changed files. What the evidence has seen of the packages saves it reads.
func Load(ctx context.Context, tree change.Tree, changed []string, seen ...Sighting) (Workspace, error) {
	paths, complete, err := tree.Paths(ctx)
	if errors.Is(err, change.ErrNotRead) {
		return Workspace{Incomplete: true}, nil
	}
	if err != nil {
		return Workspace{}, fmt.Errorf("listing the repository's files: %w", err)
	}
	l := loader{ctx: ctx, tree: tree, paths: paths, changed: changed, wanted: map[string]bool{".": true}, sightings: newSightings(seen)}
	for _, file := range changed {
		for _, dir := range slash.Ancestry(path.Dir(file)) {
			l.wanted[dir] = true
		}
	}
	l.own = slices.DeleteFunc(slices.Clone(paths), catalog.IsFixture)
	l.ration()
	var packages []*tool.Package
	for _, language := range catalog.Packaged {
		for _, p := range language.Packaging.Find(repository{&l, language}) {
			p.Language, packages = language, append(packages, p)
			if p.Name == "" && !l.wanted[p.Dir] {
				p.Name = l.names[place{p.Dir, language}]
			}
		}
	}
	w := Of(packages...)
	w.Incomplete, w.HasOtherCI = !complete, slices.ContainsFunc(l.own, otherCISettings.MatchString)
	w.testLanguages, w.codeFolders = testLanguages(l.own), codeFolders(l.own)
	l.findTests(w)
	return w, l.err
}

// otherCISettings leaves out .travis.yml, which most repositories that have one no longer use.
var otherCISettings = lazyre.New(`^(?:\.(?:circleci|buildkite|teamcity|semaphore)/|Jenkinsfile$|\.?azure-pipelines|(?:\.gitlab-ci|\.cirrus|\.?appveyor|bitrise)\.ya?ml$)`)

type loader struct {
	ctx  context.Context
	tree change.Tree
	// own is paths without the fixtures.
	paths, own []string
	changed    []string
	// wanted holds the folders whose manifests are worth a request.
	wanted map[string]bool
	sightings
	reads int
	// err is the first failure that is not a missing or oversized file.
	err error
}

// repository is the tool.Repository of one language.
type repository struct {
	*loader
	language *tool.Language
}

func (r repository) Paths() []string { return r.own }

func (r repository) RunsOtherWork(script string) bool {
	parsed := purpose.Parse(script, "")
	return !parsed.Opaque && list.All(parsed.Commands, func(command purpose.Command) bool {
		tested := catalog.LanguageTestedBy(command.Runner())
		return command.IsChore() || tested != tool.Unknown && tested != r.language
	})
}

func (r repository) ManifestDirs() []string {
	var dirs []string
	for _, file := range r.own {
		if r.language.Packaging.IsManifest(path.Base(file)) && IsManifest(file) {
			dirs = append(dirs, path.Dir(file))
		}
	}
	slices.Sort(dirs)
	if root := slices.Index(dirs, "."); root > 0 {
		dirs = slices.Insert(slices.DeleteFunc(dirs, func(dir string) bool { return dir == "." }), 0, ".")
	}
	return slices.Compact(dirs)
}

func (l *loader) Has(file string) bool {
	_, found := slices.BinarySearch(l.paths, file)
	return found
}

func (l *loader) Manifest(dir, name string) ([]byte, bool) {
	if !l.wanted[dir] {
		return nil, false
	}
	return l.Read(path.Join(dir, name))
}

func (l *loader) Read(file string) ([]byte, bool) {
	if l.err != nil || l.reads == MaxReads || !l.Has(file) {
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
		if !catalog.IsTestFile(file) {
			continue
		}
		if owner := w.Owner(file); owner != nil && owner.Language == catalog.LanguageOf(file) {
			owner.Tests = tool.HasTests
		}
	}
	for _, p := range w.Packages {
		if slices.ContainsFunc(p.TestedBy, func(other *tool.Package) bool { return other.Tests == tool.HasTests }) {
			p.Tests = tool.HasTests
		}
		if p.Language.InlineTests != "" && p.Tests != tool.HasTests && l.wanted[p.Dir] && !l.sawRun(p) {
			p.Tests = l.inlineTests(w, p)
		}
		if p.Tests == tool.HasNoTests && w.Incomplete {
			p.Tests = tool.MayHaveTests
		}
	}
}

// maxInlineSearch is how many of a package's files are read in search of a test.
const maxInlineSearch = 6

// inlineTests looks for a test in a package's sources, the changed ones first.
func (l *loader) inlineTests(w Workspace, p *tool.Package) tool.Presence {
	if !slices.ContainsFunc(l.changed, func(file string) bool { return w.Owner(file) == p }) {
		return tool.MayHaveTests
	}
	searched := map[string]bool{}
	likely := list.Map(p.Language.InlineTests.Fields(), func(file string) string { return path.Join(p.Dir, file) })
	for _, file := range slices.Concat(l.changed, likely, l.paths) {
		if searched[file] || catalog.LanguageOf(file) != p.Language || !l.Has(file) || w.Owner(file) != p {
			continue
		}
		if len(searched) == maxInlineSearch {
			return tool.MayHaveTests
		}
		searched[file] = true
		if src, ok := l.Read(file); !ok {
			return tool.MayHaveTests
		} else if len(catalog.Parse(file, src).Tests) > 0 {
			return tool.HasTests
		}
	}
	return tool.HasNoTests
}
