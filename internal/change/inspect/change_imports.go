package inspect

import (
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/change/workspace"
)

// isCode reports whether the file is source in this language, and no test or test support.
func isCode(file string, language testsource.Language) bool {
	return testsource.LanguageOf(file) == language && !testsource.IsTestFile(file) && !testsource.IsSupport(file) &&
		!strings.HasSuffix(file, ".d.ts")
}

// isAbout reports whether a test file is named after a source file, or imports it directly.
func isAbout(w workspace.Workspace, test string, imports []string, source string) bool {
	language := testsource.LanguageOf(test)
	if !isCode(source, language) {
		return false
	}
	owner := w.Owner(source)
	if owner == w.Owner(test) && testsource.NamedAfter(test, source) && !hasCloserNamesake(test, imports, source) {
		return true
	}
	return slices.ContainsFunc(imports, func(imported string) bool {
		switch language {
		case testsource.JavaScript:
			return importsScript(test, imported, source, owner)
		case testsource.Python:
			return importsPython(test, imported, source, owner)
		case testsource.Rust:
			return importsRust(imported, source, owner)
		default:
			// A Go import names a package and no file, so it counts only where the package has no tests of its own.
			return owner != nil && owner.IsCalled(imported) && owner.Tests == workspace.HasNoTests
		}
	})
}

// hasCloserNamesake reports whether the test file is named after another file of
// the same name: cart/utils.test.js is not about user/utils.js.
func hasCloserNamesake(test string, imports []string, source string) bool {
	folders := func(file string) []string {
		return slices.DeleteFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool {
			return slices.Contains([]string{".", "src", "lib", "test", "tests", "__tests__", "spec", "unit", "integration", "e2e"}, folder)
		})
	}
	own, others := folders(test), folders(source)
	if len(own) > 0 && !slices.Contains(others, own[len(own)-1]) {
		return true
	}
	name := path.Base(withoutExt(source))
	// If it imports something of that name, the import says which one it means.
	return testsource.LanguageOf(test) == testsource.JavaScript && slices.ContainsFunc(imports, func(imported string) bool {
		return strings.HasPrefix(imported, ".") && path.Base(withoutScriptExt(imported)) == name
	})
}

func withoutExt(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }

// withoutScriptExt lets "./db.js" and "./db" both name db.ts.
func withoutScriptExt(name string) string {
	if testsource.LanguageOf(name) == testsource.JavaScript {
		return withoutExt(name)
	}
	return name
}

func importsScript(test, imported, source string, owner *workspace.Package) bool {
	imported = withoutScriptExt(imported)
	is := func(target string) bool {
		return target == withoutExt(source) || path.Join(target, "index") == withoutExt(source)
	}
	if strings.HasPrefix(imported, ".") {
		return is(path.Join(path.Dir(test), imported))
	}
	if owner == nil {
		return false
	}
	prefixes := []string{owner.Name}
	if workspace.Within(test, owner.Dir) {
		prefixes = append(prefixes, "@", "~", "src")
	}
	return slices.ContainsFunc(prefixes, func(prefix string) bool {
		rest, ok := strings.CutPrefix(imported+"/", prefix+"/")
		return ok && prefix != "" && (is(path.Join(owner.Dir, rest)) || is(path.Join(owner.Dir, "src", rest)))
	})
}

func importsPython(test, imported, source string, owner *workspace.Package) bool {
	module := strings.TrimSuffix(withoutExt(source), "/__init__")
	name := strings.TrimLeft(imported, ".")
	target := strings.ReplaceAll(name, ".", "/")
	if dots := len(imported) - len(name); dots > 0 {
		return module == path.Join(path.Dir(test), strings.Repeat("../", dots-1), target)
	}
	roots := []string{".", "src", path.Dir(test)}
	if owner != nil {
		roots = append(roots, owner.Dir, path.Join(owner.Dir, "src"))
	}
	return slices.ContainsFunc(roots, func(root string) bool { return module == path.Join(root, target) })
}

func importsRust(imported, source string, owner *workspace.Package) bool {
	crate, item, _ := strings.Cut(imported, "::")
	if owner == nil || !owner.IsCalled(crate) {
		return false
	}
	target, module := path.Join(owner.Dir, "src", strings.ReplaceAll(item, "::", "/")), strings.TrimSuffix(withoutExt(source), "/mod")
	return target == module || path.Dir(target) == module
}
