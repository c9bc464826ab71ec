package dotnet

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

// Language is C#, with F# and Visual Basic, whose projects refer to each other. Only the source of C# is read.
var Language = &tool.Language{
	Extensions: extensions,
	Packaging: &tool.Packaging{
		Manifests: projectFiles, Companions: `.*\.slnx?|Directory\.(Build|Packages)\.(props|targets)|global\.json|packages\.lock\.json`,
		Find: findProjects, TestCommand: testCommand,
	},
	IsTest:  isTestFile,
	Grammar: testsource.Grammar{Syntax: syntax, Parse: parseSource, Inherits: mayInherit, Checks: checks},
	Naming:  tool.Naming{Dotted: true, Classes: true, Split: splitName},
	Advice:  tool.Advice{Names: namesAdvice},
}

var (
	// testsName matches Shop.Tests, Shop.UnitTests.Api, shop-specs and tests, but not Contest or Shop.Testing.
	testsName   = lazyre.New(`(?:(?:^|[._-])(?i:tests?|specs?|(?:unit|integration)tests?)|[a-z\d](?:Tests?|Specs?))\d*(?:$|[._-])`)
	testClass   = lazyre.New(`(?:Tests?|Specs?|Facts|Fixture|Tester|Should|Scenarios?)\d*(?:$|[._])|^(?:When|Given)[A-Z_]|_(?:tests?|specs?|should)$`)
	helperClass = lazyre.New(`(?:Helpers?|Utils?|Utilities|Base|Data|Extensions|Factory|Builder|Attribute|Context|Server|Startup|Constants|Usings|AssemblyInfo|Program)$`)
	// helperFolder matches a project or a folder of what tests share: Shop.TestUtils, Shop.Tests.Common, Helpers.
	helperFolder = lazyre.New(`(?:Tests?\.?(?:Utils?|Utilities|Helpers?|Common|Shared|Support|Kit|Base|Assets|Data|Apps?)|\.Testing)$|^(?:obj|bin|Fakes|Mocks|Stubs|Snapshots)$`)
)

func namesTests(project string) bool { return testsName.MatchString(project) }

// isTestFile asks for the folder too, since Shop/Experiments/SplitTest.cs is no test.
func isTestFile(file string) bool {
	name, folders := slash.Stem(file), strings.Split(path.Dir(file), "/")
	if !slices.ContainsFunc(folders, namesTests) || helperClass.MatchString(name) || slices.ContainsFunc(folders, helperFolder.MatchString) {
		return false
	}
	// In a test project a class may have any name, such as Issue1234.
	return testClass.MatchString(name) || slices.ContainsFunc(folders, namesOneProject)
}

// splitName leaves out a test's arguments.
func splitName(test evidence.Test) (outer, name string) {
	if end := strings.IndexAny(test.Name, "(<"); end > 0 && !strings.Contains(strings.TrimSpace(test.Name[:end]), " ") {
		return test.Suite, strings.TrimSpace(test.Name[:end])
	}
	return test.Suite, test.Name
}

// mayInherit reports whether the class has a base, or goes on in another file.
func mayInherit(source, class string) bool {
	return strings.Contains(source, "class "+class+" :") || strings.Contains(source, "class "+class+":") || strings.Contains(source, "partial class "+class)
}

var syntax = testsource.Syntax{LineComment: "//", BlockComments: true, Literal: literal, Openers: "@#", Prefixed: func(l *testsource.Lexer, word string) bool {
	return strings.Trim(word, "$") == "" && stringEnd(l, true, 0)
}}

func literal(l *testsource.Lexer) testsource.TokenKind {
	switch {
	case l.At("#region") || l.At("#endregion") || l.At("#pragma") || l.At("#nullable"):
		return l.RestOfLine()
	case l.At("#"):
		// A condition of the preprocessor is code, but none that a parser could trip over.
		l.RestOfLine()
		return testsource.Verbatim
	case l.At("'"):
		return l.InlineString()
	case stringEnd(l, false, 0):
		return testsource.String
	default:
		return testsource.Punct
	}
}

// stringEnd moves past a string of any kind, if one starts here.
func stringEnd(l *testsource.Lexer, interpolated bool, depth int) bool {
	const longestOpening = 16
	ahead := l.Src[l.Pos:min(len(l.Src), l.Pos+longestOpening)]
	rest := strings.TrimLeft(ahead, "@$")
	prefix, quotes := ahead[:len(ahead)-len(rest)], len(rest)-len(strings.TrimLeft(rest, `"`))
	verbatim := strings.Contains(prefix, "@")
	switch {
	case quotes == 0:
		return false
	case quotes >= 3 && !verbatim:
		l.Until(len(prefix)+quotes, rest[:quotes], false)
		return true
	}
	interpolated = (interpolated || strings.Contains(prefix, "$")) && depth < testsource.MaxNesting
	braces := 0
	for l.Pos += len(prefix) + 1; l.Pos < len(l.Src); l.Pos++ {
		switch c := l.Src[l.Pos]; {
		case c == '\n' && !verbatim && braces == 0:
			return true
		case braces > 0 && l.At(`'"'`):
			l.Pos += 2
		case braces > 0 && stringEnd(l, false, depth+1):
			l.Pos--
		case c == '\\' && !verbatim, verbatim && l.At(`""`), braces == 0 && l.At("{{"):
			l.Pos++
		case c == '"':
			l.Pos++
			return true
		case interpolated && c == '{':
			braces++
		case c == '}' && braces > 0:
			braces--
		}
	}
	l.Pos = len(l.Src)
	return true
}
