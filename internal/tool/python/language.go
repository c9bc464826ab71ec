package python

import (
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/tool"
)

// Language is Python.
var Language = &tool.Language{
	Extensions: ".py", Interpreters: "python python3", FolderFile: "__init__",
	Packaging: &tool.Packaging{
		Manifests:   "pyproject.toml setup.py setup.cfg manage.py",
		Companions:  `requirements.*\.(txt|in)|(uv|poetry|pdm)\.lock|Pipfile(\.lock)?|(pytest|tox)\.ini`,
		Find:        findProjects,
		Anonymous:   true,
		TestCommand: func(projects []*tool.Package) []string { return []string{"pytest", projects[0].Dir} },
	},
	IsTest:  isTestFile,
	Imports: imports,
	Grammar: testsource.Grammar{
		Syntax: syntax, Parse: parseSource, Inherits: mayInherit,
		Indents: func(c testsource.Code) []int {
			return list.Map(logicalLines(c), func(line testsource.Code) int { return line[0].Column })
		},
		Checks: checks,
	},
	Naming: tool.Naming{Dotted: true, Modules: true, Main: "__main__", Split: func(test evidence.Test) (string, string) {
		name, _, _ := strings.Cut(test.Name, "[")
		return test.Suite, name
	}},
	Advice: tool.Advice{Names: "Run the tests with `-v` in CI, or upload a JUnit report."},
}

var syntax = testsource.Syntax{LineComment: "#", Literal: stringLiteral, Prefixed: func(l *testsource.Lexer, prefix string) bool {
	atQuote := l.At(`"`) || l.At("'")
	return atQuote && words.List("r b f u t rb br fr rf").Has(strings.ToLower(prefix)) && stringLiteral(l) == testsource.String
}}

func stringLiteral(l *testsource.Lexer) testsource.TokenKind {
	if l.At(`"""`) || l.At("'''") {
		return l.Until(3, l.Src[l.Pos:l.Pos+3], true)
	}
	return l.InlineString()
}

var idioms = &testsource.Idioms{
	Environments: "os.environ environ", Lookups: "os.environ.get environ.get os.getenv getenv",
	Platforms: "sys.platform os.name platform.system()",
	Call: func(name string, arguments testsource.Code) (testsource.Clause, bool) {
		return testsource.Is("the platform", arguments.At(0).Value()), name == "sys.platform.startswith"
	},
	Installed: func(name string) bool { return name == "shutil.which" || strings.HasSuffix(name, "find_spec") },
}

var testFileName = lazyre.New(`^(test_.*|.*_test|tests?)\.py$`)

func isTestFile(file string) bool { return testFileName.MatchString(path.Base(file)) }

// mayInherit reports whether the class has a base other than the plain TestCase.
func mayInherit(source, class string) bool {
	declared := func(bases string) bool { return strings.Contains(source, "class "+class+"("+bases) }
	return declared("") && !declared("unittest.TestCase)") && !declared("TestCase)")
}

func imports(test, imported, source string, owner *tool.Package) bool {
	module := strings.TrimSuffix(slash.WithoutExt(source), "/__init__")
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
