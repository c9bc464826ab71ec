package js

import (
	"encoding/json"
	"path"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/tool"
)

// emptyScript matches a test script that promises no tests: npm's placeholder,
// other scripts that only print or exit, and runners told not to mind.
var emptyScript = lazyre.New(`^\s*((echo\b("[^"]*"|'[^']*'|[^&;|"'])*|exit( \d+)?|true|:)\s*(&&|;|\|\|)?\s*)*$|--pass-?[wW]ith-?[nN]o-?[tT]ests`)

type packageJSON struct {
	Name    string            `json:"name"`
	Scripts map[string]string `json:"scripts"`
	// Workspaces is a list of globs, or yarn's object that holds one.
	Workspaces json.RawMessage `json:"workspaces"`
	Nx         nxProject       `json:"nx"`
}

func findPackages(repo tool.Repository) []*tool.Package {
	var packages []*tool.Package
	var workspaces []tool.Members
	if !repo.Has("package.json") && repo.Has(pnpmWorkspace) {
		workspaces = append(workspaces, members(".", pnpmGlobs(repo, ".")))
	}
	for _, dir := range repo.ManifestDirs() {
		p := &tool.Package{Dir: dir, Loose: tool.IsExample(dir)}
		if m, ok := tool.Innermost(workspaces, dir); ok {
			p.Excluded, p.Loose = m.Match(m.Exclude, dir), !m.Match(m.Include, dir)
		}
		if globs := describePackage(repo, p); len(globs) > 0 {
			// Its test script runs the members' tests, not its own.
			p.Loose, p.Tests = true, tool.HasNoTests
			workspaces = append(workspaces, members(dir, globs))
		}
		packages = append(packages, p)
	}
	return withNxProjects(repo, packages)
}

// members sorts globs into plain ones and those negated with '!'.
func members(dir string, globs []string) tool.Members {
	m := tool.Members{Dir: dir}
	for _, glob := range globs {
		if negated, ok := strings.CutPrefix(glob, "!"); ok {
			m.Exclude = append(m.Exclude, negated)
		} else {
			m.Include = append(m.Include, glob)
		}
	}
	return m
}

// describePackage fills in what the manifest says, and returns the globs of the
// workspace whose root the package is.
func describePackage(repo tool.Repository, p *tool.Package) []string {
	data, ok := repo.Manifest(p.Dir, "package.json")
	if !ok || !json.Valid(data) {
		return pnpmGlobs(repo, p.Dir)
	}
	var manifest packageJSON
	_ = json.Unmarshal(data, &manifest) // a field of another type leaves the others usable
	p.Name, p.Scripts, p.Tests = manifest.Name, manifest.Scripts, tool.HasTests
	if manifest.Nx.Name != "" {
		p.Aliases = append(p.Aliases, manifest.Nx.Name)
	}
	if script := manifest.Scripts["test"]; emptyScript.MatchString(script) || repo.RunsOtherWork(script) {
		p.Tests = tool.HasNoTests
	}
	if globs := pnpmGlobs(repo, p.Dir); len(globs) > 0 {
		return globs
	}
	var yarn struct{ Packages []string }
	if json.Unmarshal(manifest.Workspaces, &yarn) != nil {
		_ = json.Unmarshal(manifest.Workspaces, &yarn.Packages) // without either form there is no workspace
	}
	return yarn.Packages
}

const pnpmWorkspace = "pnpm-workspace.yaml"

func pnpmGlobs(repo tool.Repository, dir string) []string {
	if !repo.Has(path.Join(dir, pnpmWorkspace)) {
		return nil
	}
	var manifest struct{ Packages []string }
	if data, ok := repo.Manifest(dir, pnpmWorkspace); !ok || yaml.Unmarshal(data, &manifest) != nil {
		return []string{"**"}
	}
	// A single package may keep its settings in this file, and list only itself.
	if len(manifest.Packages) == 1 && path.Clean(manifest.Packages[0]) == "." {
		return nil
	}
	return manifest.Packages
}
