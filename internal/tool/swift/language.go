package swift

import (
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/tool"
)

const manifest = "Package.swift"

// Language is Swift, with the Objective-C that the same tools build and test.
var Language = &tool.Language{
	Extensions: ".swift .m .mm",
	Packaging: &tool.Packaging{
		Manifests: manifest, Find: findPackages, Anonymous: true, TestCommand: testCommand,
		Companions: `Package\.resolved|project\.pbxproj|Podfile(\.lock)?|Cartfile(\.resolved)?|.*\.(podspec|xcscheme|xctestplan|xcconfig|xcworkspacedata)`,
	},
	IsTest:  isTestFile,
	Grammar: testsource.Grammar{Syntax: syntax, Parse: parseSource, Checks: checks},
	Naming:  tool.Naming{Titles: true, Split: splitName},
	Advice:  tool.Advice{Names: namesAdvice},
}

var (
	testName   = lazyre.New(`(?:Tests?|Spec|TestCase)(?:\+\w+)?$`)
	testFolder = lazyre.New(`(?:^|/)[^/]*(?:Tests?|tests|Specs)/`)
)

func isTestFile(file string) bool {
	return testName.MatchString(slash.Stem(file)) && testFolder.MatchString(file)
}

var packageName = lazyre.New(`\bPackage\s*\(\s*name\s*:\s*"([^"]+)"`)

// findPackages returns the Swift packages, and the Xcode projects that lie beside none.
func findPackages(repo tool.Repository) []*tool.Package {
	var packages []*tool.Package
	for _, dir := range repo.ManifestDirs() {
		p := &tool.Package{Dir: dir, Manifest: manifest, Loose: isExample(dir)}
		if data, ok := repo.Manifest(dir, manifest); ok {
			if match := packageName.FindSubmatch(data); match != nil {
				p.Name = string(match[1])
			}
			p.Tests = tool.HasNoTests
			if code := syntax.Code(data); slices.ContainsFunc(code, func(piece testsource.Piece) bool { return piece.Text == "testTarget" }) {
				p.Tests = tool.HasTests
			}
		}
		packages = append(packages, p)
	}
	for _, file := range repo.Paths() {
		project, isProject := strings.CutSuffix(file, ".xcodeproj/project.pbxproj")
		dir := path.Dir(project)
		if !isProject || isShell(repo, dir) || slices.ContainsFunc(packages, func(p *tool.Package) bool { return p.Dir == dir }) {
			continue
		}
		name := path.Base(project)
		packages = append(packages, &tool.Package{Dir: dir, Name: name, Manifest: name + ".xcodeproj", Tests: tool.HasNoTests, Loose: isExample(dir)})
	}
	return packages
}

func isExample(dir string) bool {
	return tool.IsExample(strings.ToLower(dir)) || slash.Under(dir+"/.", "Demo Demos Sample")
}

// isShell reports whether the project only wraps a Flutter or React Native app. Their
// templates bring a test that nobody runs, so it is no package.
func isShell(repo tool.Repository, dir string) bool {
	platform, app := path.Base(dir), path.Dir(dir)
	return (platform == "ios" || platform == "macos") && (repo.Has(path.Join(app, "pubspec.yaml")) || repo.Has(path.Join(app, "package.json")))
}

func testCommand(packages []*tool.Package) []string {
	switch p := packages[0]; {
	case p.Manifest != manifest:
		return []string{"xcodebuild", "test", "-project", path.Join(p.Dir, p.Manifest), "-scheme", p.Name}
	case p.Dir == ".":
		return []string{"swift", "test"}
	default:
		return []string{"swift", "test", "--package-path", p.Dir}
	}
}

// signature is how Swift Testing and Xcode write a function: "adds(a:b:)".
var signature = lazyre.New(`^(\w+)\((?:\w+:)*\)$`)

func splitName(test evidence.Test) (outer, name string) {
	return test.Suite, signature.ReplaceAllString(test.Name, "$1")
}
