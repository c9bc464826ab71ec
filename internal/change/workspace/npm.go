package workspace

import (
	"encoding/json"
	"path"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/shell"
)

// emptyScript matches a test script that promises no tests: npm's placeholder,
// other scripts that only print or exit, and runners told not to mind.
var emptyScript = lazyre.New(`^\s*((echo\b("[^"]*"|'[^']*'|[^&;|"'])*|exit( \d+)?|true|:)\s*(&&|;|\|\|)?\s*)*$|--pass-?[wW]ith-?[nN]o-?[tT]ests`)

type packageJSON struct {
	Name    string            `json:"name"`
	Scripts map[string]string `json:"scripts"`
	// Workspaces is a list of globs, or yarn's object that holds one.
	Workspaces json.RawMessage `json:"workspaces"`
}

func (l *loader) npmPackages() []*Package {
	var packages []*Package
	var workspaces []members
	if !l.has("package.json") && l.has("pnpm-workspace.yaml") {
		workspaces = append(workspaces, newMembers(".", l.pnpmGlobs(".")))
	}
	for _, dir := range l.manifestDirs(testsource.JavaScript) {
		p := &Package{Dir: dir, Language: testsource.JavaScript, Loose: IsExample(dir)}
		if m, ok := innermost(workspaces, dir); ok {
			p.Excluded, p.Loose = m.matches(m.exclude, dir), !m.matches(m.include, dir)
		}
		if globs := l.describeNPM(p); len(globs) > 0 {
			// Its test script runs the members' tests, not its own.
			p.Loose, p.Tests = true, HasNoTests
			workspaces = append(workspaces, newMembers(dir, globs))
		}
		packages = append(packages, p)
	}
	return packages
}

// describeNPM fills in what the manifest says, and returns the globs of the
// workspace whose root the package is.
func (l *loader) describeNPM(p *Package) []string {
	data, ok := l.manifest(p.Dir, "package.json")
	if !ok || !json.Valid(data) {
		return l.pnpmGlobs(p.Dir)
	}
	var manifest packageJSON
	_ = json.Unmarshal(data, &manifest) // a field of another type leaves the others usable
	p.Name, p.Scripts, p.Tests = manifest.Name, manifest.Scripts, HasTests
	if script := manifest.Scripts["test"]; emptyScript.MatchString(script) || runsOtherWork(script) {
		p.Tests = HasNoTests
	}
	if globs := l.pnpmGlobs(p.Dir); len(globs) > 0 {
		return globs
	}
	var yarn struct{ Packages []string }
	if json.Unmarshal(manifest.Workspaces, &yarn) != nil {
		_ = json.Unmarshal(manifest.Workspaces, &yarn.Packages) // without either form there is no workspace
	}
	return yarn.Packages
}

// runsOtherWork reports whether a script only lints, builds, or tests another language.
func runsOtherWork(script string) bool {
	parsed := shell.Parse(script, "")
	return !parsed.Opaque && !slices.ContainsFunc(parsed.Commands, func(command shell.Command) bool {
		foreign := slices.Contains([]evidence.Runner{evidence.Pytest, evidence.Unittest, evidence.GoTest, evidence.Cargo}, command.Runner())
		return !foreign && !command.PlainlyNoTests()
	})
}

func (l *loader) pnpmGlobs(dir string) []string {
	const name = "pnpm-workspace.yaml"
	if !l.has(path.Join(dir, name)) {
		return nil
	}
	var manifest struct{ Packages []string }
	if data, ok := l.manifest(dir, name); !ok || yaml.Unmarshal(data, &manifest) != nil {
		return []string{"**"}
	}
	// A single package may keep its settings in this file, and list only itself.
	if len(manifest.Packages) == 1 && path.Clean(manifest.Packages[0]) == "." {
		return nil
	}
	return manifest.Packages
}
