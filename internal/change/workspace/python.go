package workspace

import (
	"cmp"
	"path"
	"slices"

	"github.com/BurntSushi/toml"

	"github.com/greenproof/greenproof/internal/change/testsource"
)

type pyproject struct {
	Project struct{ Name string }
	Tool    struct{ Poetry struct{ Name string } }
}

func (l *loader) pythonProjects() []*Package {
	var projects []*Package
	for _, dir := range l.manifestDirs(testsource.Python) {
		projects = append(projects, &Package{Dir: dir, Language: testsource.Python, Tests: HasNoTests, Loose: IsExample(dir)})
	}
	declared := Of(projects...)
	var root *Package
	for _, file := range l.paths {
		if path.Ext(file) != ".py" || !testsource.IsTestFile(file) || isRepositoryConfig(file) {
			continue
		}
		if project := declared.Around(path.Dir(file), testsource.Python); project != nil {
			project.Tests = HasTests
		} else if root == nil {
			root = &Package{Dir: ".", Language: testsource.Python, Tests: HasTests, Loose: !l.hasPythonSettings()}
		}
	}
	if root != nil {
		projects = slices.Insert(projects, 0, root)
	}
	tested := Of(slices.DeleteFunc(slices.Clone(projects), func(p *Package) bool { return p.Tests != HasTests })...)
	// A project without tests inside one that has some is tested from there.
	projects = slices.DeleteFunc(projects, func(p *Package) bool {
		return p.Tests != HasTests && tested.Around(p.Dir, testsource.Python) != nil
	})
	for _, p := range projects {
		var manifest pyproject
		if data, ok := l.manifest(p.Dir, "pyproject.toml"); ok && toml.Unmarshal(data, &manifest) == nil {
			p.Name = cmp.Or(manifest.Project.Name, manifest.Tool.Poetry.Name)
		}
	}
	return projects
}

// hasPythonSettings reports whether the root is plainly a Python project, though it has no manifest.
func (l *loader) hasPythonSettings() bool {
	return slices.ContainsFunc([]string{"pytest.ini", "tox.ini", "requirements.txt", "Pipfile", "conftest.py"}, l.has)
}
