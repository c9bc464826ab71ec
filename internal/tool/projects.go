package tool

import (
	"fmt"
	"path"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/slash"
)

// ProjectsWithTests returns a package for each folder with a manifest. One that has no
// tests and lies inside one that has some is left out, since it is tested from there.
func ProjectsWithTests(repo Repository, isTest func(file string) bool) []*Package {
	var projects []*Package
	byDir := map[string]*Package{}
	for _, dir := range repo.ManifestDirs() {
		byDir[dir] = &Package{Dir: dir, Tests: HasNoTests, Loose: IsExample(dir)}
		projects = append(projects, byDir[dir])
	}
	for _, file := range repo.Paths() {
		if len(projects) == 0 || !isTest(file) {
			continue
		}
		folders := slash.Ancestry(path.Dir(file))
		if i := slices.IndexFunc(folders, func(dir string) bool { return byDir[dir] != nil }); i >= 0 {
			byDir[folders[i]].Tests = HasTests
		}
	}
	hasTests := func(dir string) bool { return byDir[dir] != nil && byDir[dir].Tests == HasTests }
	return slices.DeleteFunc(projects, func(p *Package) bool {
		return !hasTests(p.Dir) && !p.Loose && slices.ContainsFunc(slash.Ancestry(p.Dir), hasTests)
	})
}

// PastedCounts puts a summary's numbers in plain words.
func PastedCounts(c evidence.Counts) Pasted {
	return Pasted{Plain: fmt.Sprintf("%d passed, %d failed, %d skipped", c.Passed, c.Failed+c.Errors, c.Skipped)}
}
