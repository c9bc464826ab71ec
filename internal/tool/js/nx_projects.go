package js

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/tool"
)

// nxProject is a project.json, or the key "nx" of a package.json.
type nxProject struct {
	Name    string                     `json:"name"`
	Targets map[string]json.RawMessage `json:"targets"`
}

// withNxProjects gives packages the names by which nx calls them, and makes a
// package of each project that has no package.json.
func withNxProjects(repo tool.Repository, packages []*tool.Package) []*tool.Package {
	if !repo.Has("nx.json") {
		return packages
	}
	byDir := map[string]*tool.Package{}
	for _, p := range packages {
		byDir[p.Dir] = p
		if project, _ := readProject(repo, p.Dir); project.Name != "" {
			p.Aliases = append(p.Aliases, project.Name)
		}
	}
	var projects []*tool.Package
	for _, file := range repo.Paths() {
		if dir := path.Dir(file); path.Base(file) == "project.json" && byDir[dir] == nil {
			if p := bareProject(repo, dir); p != nil {
				projects, byDir[dir] = append(projects, p), p
			}
		}
	}
	if root := byDir["."]; root != nil && len(projects) > 0 && !hasOwnTests(repo, byDir) {
		// Its test script runs the projects' tests.
		root.Loose, root.Tests = true, tool.HasNoTests
	}
	return append(packages, projects...)
}

func readProject(repo tool.Repository, dir string) (project nxProject, ok bool) {
	if !repo.Has(path.Join(dir, "project.json")) {
		return project, false
	}
	data, ok := repo.Manifest(dir, "project.json")
	return project, ok && json.Unmarshal(data, &project) == nil
}

// bareProject returns nil for a project in another language.
func bareProject(repo tool.Repository, dir string) *tool.Package {
	hasCode, hasTests, configured := false, false, false
	first, _ := slices.BinarySearch(repo.Paths(), dir+"/")
	for _, file := range repo.Paths()[first:] {
		if !slash.Within(file, dir) {
			break
		}
		if extensions.Has(path.Ext(file)) {
			// nx infers a test target from a runner's configuration.
			runner, _, isConfig := strings.Cut(strings.TrimPrefix(file, dir+"/"), ".config.")
			hasCode, hasTests = true, hasTests || isTestFile(file)
			configured = configured || isConfig && (runner == "jest" || runner == "vitest" || runner == "vite")
		}
	}
	if !hasCode {
		return nil
	}
	p := &tool.Package{Dir: dir, Loose: tool.IsExample(dir), Tests: tool.HasNoTests}
	project, known := readProject(repo, dir)
	if known {
		p.Name = cmp.Or(project.Name, path.Base(dir))
	}
	switch {
	case hasTests && !known:
		p.Tests = tool.MayHaveTests
	case hasTests && (configured || project.Targets["test"] != nil):
		p.Tests = tool.HasTests
	}
	return p
}

// hasOwnTests reports whether a test file lies in no package but the root.
func hasOwnTests(repo tool.Repository, byDir map[string]*tool.Package) bool {
	return slices.ContainsFunc(repo.Paths(), func(file string) bool {
		if !extensions.Has(path.Ext(file)) || !isTestFile(file) {
			return false
		}
		dir := path.Dir(file)
		for dir != "." && byDir[dir] == nil {
			dir = path.Dir(dir)
		}
		return dir == "."
	})
}
