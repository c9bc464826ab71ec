package golang

import (
	"cmp"
	"path"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/tool"
)

// Language is Go.
var Language = &tool.Language{
	Extensions: ".go",
	Packaging: &tool.Packaging{
		Manifests: "go.mod", Companions: `go\.(sum|work|work\.sum)`, Find: findPackages, ByFolder: true,
		TestCommand: func(packages []*tool.Package) []string {
			return append([]string{"go", "test"}, list.Map(packages, func(p *tool.Package) string { return cmp.Or(p.Name, "./"+p.Dir) })...)
		},
	},
	IsTest: func(file string) bool {
		return strings.HasSuffix(file, "_test.go") && !isHidden(strings.TrimSuffix(file, path.Base(file)))
	},
	// An import names a package and no file, so it counts only where the package has no tests of its own.
	Imports: func(_, imported, _ string, owner *tool.Package) bool {
		return owner != nil && owner.IsCalled(imported) && owner.Tests == tool.HasNoTests
	},
	Grammar: testsource.Grammar{Syntax: syntax, Parse: parseSource, Checks: checks},
	Naming:  tool.Naming{Split: tool.SplitAt("/")},
	Advice: tool.Advice{
		Names:   "Run `go test -v` or `go test -json` in CI.",
		Subtest: "Check the subtest's name against the output of `go test -v`, or name its parent test.",
	},
}

var syntax = testsource.Syntax{LineComment: "//", BlockComments: true, Literal: func(l *testsource.Lexer) testsource.TokenKind {
	if l.At("`") {
		return l.Until(1, "`", false)
	}
	return l.InlineString()
}}

var idioms = &testsource.Idioms{
	Lookups: "os.Getenv os.LookupEnv", Platforms: "runtime.GOOS",
	Call: func(name string, _ testsource.Code) (testsource.Clause, bool) {
		return testsource.Is("-short", "set"), name == "testing.Short"
	},
}

func findPackages(repo tool.Repository) []*tool.Package {
	modules := map[string]string{}
	for _, dir := range repo.ManifestDirs() {
		data, _ := repo.Manifest(dir, "go.mod")
		modules[dir] = modfile.ModulePath(data)
	}
	var packages []*tool.Package
	seen := map[string]bool{}
	for _, file := range repo.Paths() {
		dir := path.Dir(file)
		if path.Ext(file) != ".go" || seen[dir] || isHidden(file) {
			continue
		}
		seen[dir] = true
		for _, root := range slash.Ancestry(dir) {
			if module, ok := modules[root]; ok {
				p := &tool.Package{Dir: dir, Tests: tool.HasNoTests, Loose: tool.IsExample(root)}
				if module != "" {
					p.Name = path.Join(module, strings.TrimPrefix(dir, root))
				}
				packages = append(packages, p)
				break
			}
		}
	}
	return packages
}

// isHidden reports whether "./..." passes over the file.
func isHidden(file string) bool {
	return strings.Contains("/"+file, "/_") || strings.Contains("/"+file, "/.")
}
