package workspace

import (
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

// manifests holds the files that make their folder a package or a Go module.
var manifests = map[string]testsource.Language{
	"package.json":   testsource.JavaScript,
	"go.mod":         testsource.Go,
	"Cargo.toml":     testsource.Rust,
	"pyproject.toml": testsource.Python,
	"setup.py":       testsource.Python,
	"setup.cfg":      testsource.Python,
	"manage.py":      testsource.Python,
}

// companions holds the other files that belong to one language's tools.
var companions = map[testsource.Language]lazyre.Regexp{
	testsource.JavaScript: lazyre.New(`^(package-lock\.json|pnpm-.*\.yaml|yarn\.lock|bun\.lockb?|turbo\.jsonc?|` +
		`tsconfig.*\.json|\.mocharc\..*|(jest|vitest|vite)\.(config|workspace)\..*|.*\.(vue|svelte))$`),
	testsource.Python: lazyre.New(`^(requirements.*\.(txt|in)|(uv|poetry|pdm)\.lock|Pipfile(\.lock)?|(pytest|tox)\.ini)$`),
	testsource.Go:     lazyre.New(`^go\.(sum|work|work\.sum)$`),
	testsource.Rust:   lazyre.New(`^(Cargo\.lock|rust-toolchain(\.toml)?)$`),
}

var (
	inertName = lazyre.New(`^(CODEOWNERS|OWNERS|AUTHORS|CONTRIBUTORS|MAINTAINERS|NOTICE|COPYING|CITATION\.cff|` +
		`(LICEN[CS]E(-\w+)?|README|CHANGELOG)(\.(txt|rst|md))?|\.(gitignore|editorconfig|mailmap|git-blame-ignore-revs)|\.?renovate(rc)?\.json5?)$`)
	// toolSettings are read by linters, formatters and bots alone.
	toolSettings = lazyre.New(`^(\.(eslint|prettier|stylelint|commitlint|lintstaged|release|pylint)(rc|ignore)(\.\w+)?|\.flake8|` +
		`(eslint|prettier|stylelint|commitlint)\.config\.\w+|\.?(biome|ruff|mypy|golangci|goreleaser|rustfmt|clippy|cspell|codecov|` +
		`markdownlint|yamllint|readthedocs|mergify|pre-commit-config)\.(json[c5]?|ya?ml|toml|ini))$`)
	inertPlace = lazyre.New(`^(\.vscode/|\.idea/|\.changeset/|\.github/((ISSUE|PULL_REQUEST|DISCUSSION)_TEMPLATE/|` +
		`[^/]*\.(md|png|svg)$|(dependabot|FUNDING|labeler|release|greenproof)\.ya?ml$))`)

	foreignSources = []string{
		".java", ".kt", ".scala", ".groovy", ".clj", ".rb", ".php", ".cs", ".fs", ".swift", ".dart", ".ex", ".exs",
		".erl", ".hs", ".ml", ".zig", ".lua", ".pl", ".r", ".jl", ".c", ".cc", ".cpp", ".h", ".hpp", ".m",
	}
)

// IsManifest reports whether the file makes its folder a package or a Go module.
func IsManifest(file string) bool {
	_, ok := manifests[path.Base(file)]
	// tests/fixture-app/package.json is a test's input, but tests/package.json may be a package.
	inTests := slices.ContainsFunc(strings.Split(path.Dir(path.Dir(file)), "/"), func(folder string) bool {
		return folder == "test" || folder == "tests" || folder == "__tests__"
	})
	return ok && !inTests && !testsource.IsFixture(file)
}

// IsInert reports whether no test can depend on the file: a licence, a list of
// owners, an issue template, the repository's settings for a linter.
func IsInert(file string) bool {
	return !testsource.IsFixture(file) && inertName.MatchString(path.Base(file)) || inertPlace.MatchString(file) || toolSettings.MatchString(file)
}

// MayAffectTests reports whether a change to the file may bear on a test, as
// far as the packages tell.
func (w Workspace) MayAffectTests(file string) bool {
	if IsInert(file) {
		return false
	}
	owner := w.Owner(file)
	switch {
	case w.Incomplete || len(w.Packages) == 0:
		return true
	case path.Dir(file) == ".":
		return owner == nil || owner.Language != languageOf(file) ||
			slices.ContainsFunc(w.Packages, func(p *Package) bool { return p.Tests != HasNoTests })
	case owner == nil:
		return isRepositoryConfig(file) || isForeignSource(file) || languageOf(file) != testsource.Unknown || testsource.IsSupport(file)
	case owner.Loose && (IsManifest(file) || isCompanion(file)):
		return true
	default:
		return owner.Tests != HasNoTests && !owner.Excluded
	}
}

// IsSharedSetting reports whether the file sets up the repository as a whole, as
// a workflow or a workspace's lock file does, and is no package's own.
func (w Workspace) IsSharedSetting(file string) bool {
	owner := w.Owner(file)
	isCode := isForeignSource(file) || testsource.LanguageOf(file) != testsource.Unknown
	return isRepositoryConfig(file) || !w.Incomplete && path.Dir(file) == "." && !isCode && owner != nil && owner.Loose
}

// IsExample reports whether a folder shows or measures the repository's code, rather than being part of it.
func IsExample(dir string) bool {
	for folder := range strings.SplitSeq(dir, "/") {
		switch folder {
		case "test", "tests", "__tests__":
			return false
		case "examples", "samples", "templates", "playground", "benchmarks":
			return true
		}
	}
	return Within(dir, "example") || strings.Contains(dir, "{{")
}

// languageOf also knows a language's manifests, lock files and settings.
func languageOf(file string) testsource.Language {
	if language, ok := manifests[path.Base(file)]; ok {
		return language
	}
	if language := testsource.LanguageOf(file); language != testsource.Unknown {
		return language
	}
	for language, names := range companions {
		if names.MatchString(path.Base(file)) {
			return language
		}
	}
	return testsource.Unknown
}

func isCompanion(file string) bool {
	names, ok := companions[languageOf(file)]
	return ok && names.MatchString(path.Base(file))
}

func isRepositoryConfig(file string) bool { return strings.HasPrefix(file, ".github/") }

// isForeignSource reports whether the file is code whose packages are not known.
func isForeignSource(file string) bool {
	return slices.Contains(foreignSources, strings.ToLower(path.Ext(file))) && !testsource.IsFixture(file)
}

// IsUnmapped reports whether the file is code in a language whose tests only a
// JUnit report can show. C and its kin are often tested from another language.
func IsUnmapped(file string) bool {
	return isForeignSource(file) && !slices.Contains([]string{".c", ".cc", ".cpp", ".h", ".hpp", ".m"}, path.Ext(file))
}
