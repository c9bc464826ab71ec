package workspace

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/greenproof/greenproof/internal/change/testsource"
)

func (l *loader) goPackages() []*Package {
	modules := map[string]string{}
	for _, dir := range l.manifestDirs(testsource.Go) {
		data, _ := l.manifest(dir, "go.mod")
		modules[dir] = modfile.ModulePath(data)
	}
	var packages []*Package
	seen := map[string]bool{}
	for _, file := range l.paths {
		dir := path.Dir(file)
		if path.Ext(file) != ".go" || seen[dir] || testsource.IsFixture(file) || hiddenFromGo(file) {
			continue
		}
		seen[dir] = true
		folders := ancestry(dir)
		root := slices.IndexFunc(folders, func(folder string) bool {
			_, ok := modules[folder]
			return ok
		})
		if root < 0 {
			continue
		}
		p := &Package{Dir: dir, Language: testsource.Go, Tests: HasNoTests, Loose: IsExample(folders[root])}
		if module := modules[folders[root]]; module != "" {
			p.Name = path.Join(module, strings.TrimPrefix(dir, folders[root]))
		}
		packages = append(packages, p)
	}
	return packages
}

// hiddenFromGo reports whether "./..." passes over the file.
func hiddenFromGo(file string) bool {
	return strings.Contains("/"+file, "/_") || strings.Contains("/"+file, "/.")
}
