package dart

import (
	"cmp"
	"path"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/purpose/shell"
	"github.com/greenproof/greenproof/internal/tool"
)

const manifest = "pubspec.yaml"

// Language is Dart.
var Language = &tool.Language{
	Extensions: ".dart",
	Packaging: &tool.Packaging{
		Manifests: manifest, Companions: `pubspec\.lock|(dart_test|build|melos|l10n|pubspec_overrides)\.yaml|.*\.arb`,
		Find: findPackages, Anonymous: true, TestCommand: testCommand,
	},
	IsTest:  isTestFile,
	Imports: imports,
	Grammar: testsource.Grammar{Syntax: syntax, Parse: parseSource, Checks: checks},
	Naming:  tool.Naming{Titles: true},
	Advice:  advice,
}

// isTestFile leaves out integration_test and test_driver, which need a device and a command of their own.
func isTestFile(file string) bool {
	return strings.HasSuffix(file, "_test.dart") && slash.Under(file, "test")
}

var (
	nameKey      = lazyre.New(`(?m)^name:\s*["']?(\w+)`)
	workspaceKey = lazyre.New(`(?m)^(?:workspace|melos):`)
	flutterSDK   = lazyre.New(`\bsdk:\s*["']?flutter\b`)
)

// programKey holds the program that tests a package, where that is not dart.
const programKey = "program"

func findPackages(repo tool.Repository) []*tool.Package {
	var packages []*tool.Package
	for _, dir := range repo.ManifestDirs() {
		data, _ := repo.Manifest(dir, manifest)
		isWorkspace := workspaceKey.Match(data) || repo.Has(path.Join(dir, "melos.yaml"))
		p := &tool.Package{Dir: dir, Tests: tool.HasNoTests, Loose: isWorkspace || tool.IsExample(dir) || path.Base(dir) == "example"}
		if match := nameKey.FindSubmatch(data); match != nil {
			p.Name = string(match[1])
		}
		if flutterSDK.Match(data) {
			p.Scripts = map[string]string{programKey: "flutter"}
		}
		packages = append(packages, p)
	}
	return packages
}

func testCommand(packages []*tool.Package) []string {
	p := packages[0]
	command := []string{cmp.Or(p.Scripts[programKey], "dart"), "test"}
	if p.Dir == "." {
		return command
	}
	return []string{"sh", "-c", "cd " + shell.Quote([]string{p.Dir}) + " && " + shell.Quote(command)}
}

func imports(test, imported, source string, owner *tool.Package) bool {
	address, inPackage := strings.CutPrefix(imported, "package:")
	if !inPackage {
		return path.Join(path.Dir(test), imported) == source
	}
	name, file, _ := strings.Cut(address, "/")
	return owner != nil && owner.IsCalled(name) && path.Join(owner.Dir, "lib", file) == source
}
