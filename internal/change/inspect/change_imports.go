package inspect

import (
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/workspace"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// isCode reports whether the file is source in this language, and no test or test support.
func isCode(file string, language *tool.Language) bool {
	onlyDeclares := language.Declarations != "" && strings.HasSuffix(file, language.Declarations)
	return catalog.LanguageOf(file) == language && !catalog.IsTestFile(file) && !catalog.IsSupport(file) && !onlyDeclares
}

// isAbout reports whether a test file is named after a source file, or imports it directly.
func isAbout(w workspace.Workspace, test string, imports []string, source string) bool {
	language := catalog.LanguageOf(test)
	if !isCode(source, language) {
		return false
	}
	owner := w.Owner(source)
	if catalog.NamedAfter(test, source) {
		switch tester := w.Owner(test); {
		case tester == owner && !hasCloserNamesake(test, imports, source):
			return true
		case tester != owner && owner != nil && slices.Contains(owner.TestedBy, tester) && !hasCloserNamesake(relativeTo(tester.Dir, test), imports, source):
			return true
		}
	}
	return language.Imports != nil && slices.ContainsFunc(imports, func(imported string) bool { return language.Imports(test, imported, source, owner) })
}

// hasCloserNamesake reports whether the test file is named after another file of
// the same name: a test of cart/utils is not about user/utils.
func hasCloserNamesake(test string, imports []string, source string) bool {
	folders := func(file string) []string {
		const neutral words.List = ". src lib app sources test tests __tests__ spec unit feature integration e2e"
		names := slices.DeleteFunc(strings.Split(strings.ToLower(path.Dir(file)), "/"), neutral.Has)
		// The tests of Shop may lie in ShopTests.
		return list.Map(names, func(name string) string { return strings.TrimSuffix(name, "tests") })
	}
	own, others := folders(test), folders(source)
	if len(own) > 0 && !slices.Contains(others, own[len(own)-1]) {
		return true
	}
	namesOwn := catalog.LanguageOf(test).OwnNamesake
	// If it imports something of that name, the import says which one it means.
	return namesOwn != nil && slices.ContainsFunc(imports, func(imported string) bool { return namesOwn(imported, slash.Stem(source)) })
}
