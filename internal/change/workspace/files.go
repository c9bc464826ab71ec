package workspace

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

var (
	inertName = lazyre.New(`^(CODEOWNERS|OWNERS|AUTHORS|CONTRIBUTORS|MAINTAINERS|NOTICE|COPYING|CITATION\.cff|` +
		`(LICEN[CS]E(-\w+)?|README|CHANGELOG)(\.(txt|rst|md))?|\.(gitignore|editorconfig|mailmap|git-blame-ignore-revs)|\.?renovate(rc)?\.json5?)$`)
	inertPlace = lazyre.New(`^(\.vscode/|\.idea/|\.changeset/|\.github/((ISSUE|PULL_REQUEST|DISCUSSION)_TEMPLATE/|` +
		`[^/]*\.(md|png|svg)$|(dependabot|FUNDING|labeler|release|greenproof)\.ya?ml$))`)
	linterSettings = catalog.All.Settings.Linters.Whole()
	// companions has a pattern for each of catalog.Packaged.
	companions = list.Map(catalog.Packaged, func(l *tool.Language) lazyre.Regexp { return l.Packaging.Companions.Whole() })
)

// IsManifest reports whether the file makes its folder a package or a module.
func IsManifest(file string) bool {
	language := manifestLanguage(file)
	if language == nil || catalog.IsFixture(file) {
		return false
	}
	// tests/fixture-app/MANIFEST is a test's input, but tests/MANIFEST may be a package.
	// So may one that carries its project's name, since such projects keep their tests apart.
	namedAfterProject := !language.Packaging.Manifests.Has(path.Base(file))
	return namedAfterProject || !slash.Under(path.Dir(file), "test tests __tests__")
}

// IsInert reports whether no test can depend on the file: a licence, a list of
// owners, an issue template, the repository's settings for a linter.
func IsInert(file string) bool {
	byName := inertName.MatchString(path.Base(file)) && !catalog.IsFixture(file)
	return byName || inertPlace.MatchString(file) || linterSettings.MatchString(file)
}

// MayAffectTests reports whether a change to the file may bear on a test, as
// far as the packages tell.
func (w Workspace) MayAffectTests(file string) bool {
	if IsInert(file) {
		return false
	}
	switch owner := w.Owner(file); {
	case w.Incomplete || len(w.Packages) == 0:
		return true
	case path.Dir(file) == ".":
		return owner == nil || owner.Language != languageOf(file) ||
			slices.ContainsFunc(w.Packages, func(p *tool.Package) bool { return p.Tests != tool.HasNoTests })
	case owner == nil:
		return isRepositoryConfig(file) || isUnpackaged(file) || languageOf(file) != tool.Unknown || catalog.IsSupport(file)
	case owner.Loose && (IsManifest(file) || companionLanguage(file) != nil):
		return true
	default:
		return owner.Tests != tool.HasNoTests && !owner.Excluded
	}
}

// IsSharedSetting reports whether the file sets up the repository as a whole, as
// a workflow or a workspace's lock file does, and is no package's own.
func (w Workspace) IsSharedSetting(file string) bool {
	owner := w.Owner(file)
	inLooseRoot := !w.Incomplete && path.Dir(file) == "." && owner != nil && owner.Loose
	return isRepositoryConfig(file) || inLooseRoot && catalog.WrittenIn(file) == nil
}

// LockedBy returns the language whose dependencies the file pins for a whole workspace, or nil.
func (w Workspace) LockedBy(file string) *tool.Language {
	const lockWords words.List = "lock lockb lockfile shrinkwrap"
	language := companionLanguage(file)
	if language == nil || !lockWords.HasAny(words.Of(path.Base(file))) || !w.IsWorkspaceRoot(path.Dir(file), language) {
		return nil
	}
	return language
}

// IsWorkspaceRoot reports whether a folder holds no package of the language that has code of its own to test.
func (w Workspace) IsWorkspaceRoot(dir string, language *tool.Language) bool {
	return !w.Incomplete && !slices.ContainsFunc(w.At(dir), func(p *tool.Package) bool { return p.Language == language && !p.Loose })
}

// languageOf also knows a language's manifests, lock files and settings.
func languageOf(file string) *tool.Language {
	language := cmp.Or(manifestLanguage(file), catalog.LanguageOf(file))
	if language != tool.Unknown {
		return language
	}
	return cmp.Or(companionLanguage(file), language)
}

func manifestLanguage(file string) *tool.Language {
	return packagedAt(slices.IndexFunc(catalog.Packaged, func(l *tool.Language) bool { return l.Packaging.IsManifest(path.Base(file)) }))
}

func companionLanguage(file string) *tool.Language {
	return packagedAt(slices.IndexFunc(companions, func(names lazyre.Regexp) bool { return names.MatchString(path.Base(file)) }))
}

func packagedAt(i int) *tool.Language {
	if i < 0 {
		return nil
	}
	return catalog.Packaged[i]
}

func isRepositoryConfig(file string) bool { return strings.HasPrefix(file, ".github/") }

// isUnpackaged reports whether the file is code whose packages are not known.
func isUnpackaged(file string) bool {
	language := catalog.WrittenIn(file)
	return language != nil && language.Packaging == nil && !catalog.IsFixture(file)
}

// standsAlone reports whether the file is code that only tests in its own language reach,
// unlike a script or an extension that another language's package keeps for itself.
func standsAlone(file string) bool {
	language := catalog.WrittenIn(file)
	return language != nil && language.Interpreters == "" && !language.TestedFromOthers
}

// IsUnmapped reports whether the file is code whose package cannot be told.
func (w Workspace) IsUnmapped(file string) bool {
	if isUnpackaged(file) {
		return !catalog.WrittenIn(file).TestedFromOthers
	}
	// A folder of code is a package wherever its tool would build it.
	mayBeBuilt := standsAlone(file) && !catalog.LanguageOf(file).ByFolder() && !catalog.IsFixture(file) && !isRepositoryConfig(file)
	return mayBeBuilt && len(w.Packages) > 0 && w.Owner(file) == nil
}

// IsAside reports whether the file is no part of what a package with tests builds or tests: a setting
// of the repository, a workspace's tooling, a picture in the manual. Tests may still depend on it.
func (w Workspace) IsAside(file string) bool {
	owner := w.Owner(file)
	top, _, inFolder := strings.Cut(file, "/")
	isCode := catalog.IsSource(file) || catalog.IsSupport(file)
	switch {
	case isRepositoryConfig(file):
		return true
	case w.Incomplete:
		return false
	case owner == nil:
		// A module whose folders are its packages has no owner for its manifest.
		return !isCode && (!IsManifest(file) || !manifestLanguage(file).ByFolder())
	case owner.Loose && owner.Tests == tool.HasNoTests:
		return true
	default:
		return owner.Dir == "." && !isCode && !IsManifest(file) && (!inFolder || !w.codeFolders[top])
	}
}

func codeFolders(paths []string) map[string]bool {
	const manuals words.List = "docs doc"
	found := map[string]bool{}
	for _, file := range paths {
		if top, _, inFolder := strings.Cut(file, "/"); inFolder && !found[top] && !manuals.Has(top) {
			found[top] = catalog.WrittenIn(file) != nil
		}
	}
	return found
}

// testLanguages returns the languages that the repository may have tests in. Scripts among tests count as tool.Unknown.
func testLanguages(paths []string) map[*tool.Language]bool {
	found := map[*tool.Language]bool{}
	for _, file := range paths {
		switch language := catalog.WrittenIn(file); {
		case language == nil:
			if catalog.All.Files.Scripts.Has(path.Ext(file)) && testsource.AmongTests(file) {
				found[tool.Unknown] = true
			}
		case !found[language] && (language.Packaging == nil && !language.TestedFromOthers || catalog.IsTestFile(file)):
			found[language] = true
		}
	}
	return found
}
