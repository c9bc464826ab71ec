package js

import (
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/js/listing"
)

const (
	extensions = listing.Extensions
	components = listing.Components
)

// Language is JavaScript, with TypeScript.
var Language = &tool.Language{
	Extensions: extensions, Interpreters: "node tsx ts-node deno bun", FolderFile: "index", Declarations: ".d.ts",
	Packaging: &tool.Packaging{
		Manifests: "package.json",
		Companions: `package-lock\.json|pnpm-.*\.yaml|yarn\.lock|bun\.lockb?|bunfig\.toml|deno\.(jsonc?|lock)|turbo\.jsonc?|` +
			`tsconfig.*\.json|\.mocharc\..*|(jest|vitest|vite)\.(config|workspace)\..*|.*\.(vue|svelte)`,
		Find:        findPackages,
		Names:       lockedNames,
		TestCommand: func(packages []*tool.Package) []string { return []string{"npm", "test", "--prefix", packages[0].Dir} },
		TestScript:  "npm test",
	},
	IsTest:  isTestFile,
	Imports: imports,
	OwnNamesake: func(imported, name string) bool {
		return strings.HasPrefix(imported, ".") && path.Base(withoutScriptExt(imported)) == name
	},
	Grammar: testsource.Grammar{Syntax: syntax, Parse: parseSource, Checks: checks},
	Naming:  tool.Naming{Titles: true},
	Advice:  tool.Advice{Names: "Use the runner's verbose reporter in CI, or upload a JUnit report."},
}

var idioms = &testsource.Idioms{
	Environments: "process.env import.meta.env Bun.env", Lookups: "Deno.env.get", Platforms: "process.platform os.platform() Deno.build.os",
}

var (
	testFileName  = lazyre.New(`[._-](test|spec)$|\.cy$|^test$`)
	otherFileName = lazyre.New(`(?i)\.d$|^(jest|vitest)[._-]setup$`)
)

func isTestFile(file string) bool {
	name := slash.Stem(file)
	// Jasmine's are "spec/cartSpec.js".
	if testFileName.MatchString(name) || strings.HasSuffix(name, "Spec") && slash.Under(file, "spec") {
		return true
	}
	return slash.Under(file, "test __tests__") && !otherFileName.MatchString(name) && !testsource.NamesHelper(name) && !testsource.InSupportFolder(file)
}

// withoutScriptExt lets "./db.js" and "./db" both name db.ts.
func withoutScriptExt(name string) string {
	if extensions.Has(path.Ext(name)) {
		return slash.WithoutExt(name)
	}
	return name
}

func imports(test, imported, source string, owner *tool.Package) bool {
	imported = withoutScriptExt(imported)
	is := func(target string) bool {
		return target == slash.WithoutExt(source) || path.Join(target, "index") == slash.WithoutExt(source)
	}
	if strings.HasPrefix(imported, ".") {
		return is(path.Join(path.Dir(test), imported))
	}
	if owner == nil {
		return false
	}
	prefixes := []string{owner.Name}
	if slash.Within(test, owner.Dir) {
		prefixes = append(prefixes, "@", "~", "src")
	}
	return slices.ContainsFunc(prefixes, func(prefix string) bool {
		rest, ok := strings.CutPrefix(imported+"/", prefix+"/")
		return ok && prefix != "" && slices.ContainsFunc([]string{path.Join(owner.Dir, rest), path.Join(owner.Dir, "src", rest)}, is)
	})
}
