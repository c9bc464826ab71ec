package python

import (
	"cmp"
	"path"
	"slices"

	"github.com/BurntSushi/toml"

	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/tool"
)

type pyproject struct {
	Project struct{ Name string }
	Tool    struct{ Poetry struct{ Name string } }
}

func findProjects(repo tool.Repository) []*tool.Package {
	var projects []*tool.Package
	byDir := map[string]*tool.Package{}
	for _, dir := range repo.ManifestDirs() {
		byDir[dir] = &tool.Package{Dir: dir, Tests: tool.HasNoTests, Loose: tool.IsExample(dir)}
		projects = append(projects, byDir[dir])
	}
	for _, file := range repo.Paths() {
		if !isTestFile(file) || slash.Within(file, ".github") {
			continue
		}
		folders := slash.Ancestry(path.Dir(file))
		if i := slices.IndexFunc(folders, func(dir string) bool { return byDir[dir] != nil }); i >= 0 {
			byDir[folders[i]].Tests = tool.HasTests
			continue
		}
		// These show that the root is a Python project, though it has no manifest.
		plain := slices.ContainsFunc([]string{"pytest.ini", "tox.ini", "requirements.txt", "Pipfile", "conftest.py"}, repo.Has)
		byDir["."] = &tool.Package{Dir: ".", Tests: tool.HasTests, Loose: !plain}
		projects = slices.Insert(projects, 0, byDir["."])
	}
	// A project without tests inside one that has some is tested from there.
	hasTests := func(dir string) bool { return byDir[dir] != nil && byDir[dir].Tests == tool.HasTests }
	projects = slices.DeleteFunc(projects, func(p *tool.Package) bool {
		return !hasTests(p.Dir) && slices.ContainsFunc(slash.Ancestry(p.Dir), hasTests)
	})
	for _, p := range projects {
		var manifest pyproject
		if data, ok := repo.Manifest(p.Dir, "pyproject.toml"); ok && toml.Unmarshal(data, &manifest) == nil {
			p.Name = cmp.Or(manifest.Project.Name, manifest.Tool.Poetry.Name)
		}
	}
	return projects
}
