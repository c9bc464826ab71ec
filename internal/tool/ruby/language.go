package ruby

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/tool"
)

// Language is Ruby.
var Language = &tool.Language{
	Extensions: ".rb", Interpreters: "ruby",
	Packaging: &tool.Packaging{
		Manifests: "Gemfile gems.rb *.gemspec", Companions: `Gemfile\.lock|gems\.locked|Rakefile|\.rspec|\.ruby-version|config\.ru`,
		Find: findProjects, Anonymous: true, TestCommand: testCommand,
	},
	IsTest:  isTestFile,
	Imports: imports,
	Grammar: testsource.Grammar{Syntax: syntax, Parse: parseSource, Checks: checks},
	Naming:  tool.Naming{Titles: true},
	Advice:  tool.Advice{Names: "Run Minitest with `-v`, or upload RSpec's JSON or JUnit report."},
}

var testFileName = lazyre.New(`^(?:.+_(?:spec|test)|(?:test|spec)_.+)\.rb$`)

// isTestFile asks for the folder too, since app/models/blood_test.rb is no test.
func isTestFile(file string) bool {
	name := path.Base(file)
	if !testFileName.MatchString(name) || testsource.NamesHelper(slash.Stem(strings.TrimPrefix(name, "spec_"))) || name == "test_case.rb" {
		return false
	}
	_, inLibrary, _ := strings.Cut("/"+file, "/lib/")
	amongTests := slash.Under(file, "test tests spec specs") && !slash.Under(file, "support dummy templates")
	if inLibrary != "" && !slash.Under(strings.TrimSuffix(file, inLibrary), "test tests spec specs") {
		// lib/rack/test/ holds a library's code.
		amongTests = false
	}
	return amongTests
}

func imports(test, imported, source string, owner *tool.Package) bool {
	file := slash.WithoutExt(source)
	if imported = strings.TrimSuffix(imported, ".rb"); strings.HasPrefix(imported, ".") {
		return file == path.Join(path.Dir(test), imported)
	}
	return file == path.Join(cmp.Or(owner, &tool.Package{}).Dir, "lib", imported)
}

// rspecSettings stands for the projects whose tests are specs.
const rspecSettings = ".rspec"

func findProjects(repo tool.Repository) []*tool.Package {
	projects := tool.ProjectsWithTests(repo, isTestFile)
	for _, p := range projects {
		hasSpecs := slices.ContainsFunc([]string{rspecSettings, "spec/spec_helper.rb"}, func(file string) bool { return repo.Has(path.Join(p.Dir, file)) })
		switch {
		case hasSpecs:
			p.Manifest = rspecSettings
		case repo.Has(path.Join(p.Dir, "bin/rails")):
			p.Manifest = "bin/rails"
		}
	}
	return projects
}

func testCommand(projects []*tool.Package) []string {
	switch p := projects[0]; {
	case p.Manifest == rspecSettings:
		return []string{"bundle", "exec", "rspec", path.Join(p.Dir, "spec")}
	case p.Manifest != "":
		return []string{path.Join(p.Dir, p.Manifest), "test"}
	case p.Dir != ".":
		return []string{"bundle", "exec", "rake", "-C", p.Dir, "test"}
	default:
		return []string{"bundle", "exec", "rake", "test"}
	}
}
