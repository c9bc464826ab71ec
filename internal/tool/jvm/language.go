package jvm

import (
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/tool"
)

const extensions words.List = ".java .kt .scala .groovy"

// Language is Java, Kotlin, Scala and Groovy in one, since a module mixes them
// and the tests in one are often of code in another.
var Language = &tool.Language{
	Extensions: extensions,
	Packaging: &tool.Packaging{
		Manifests: pom + " " + gradleBuilds + " " + gradleSettings + " " + sbtBuild + " " + antBuild,
		Companions: `(gradlew|mvnw)(\.bat|\.cmd)?|(gradle|gradle-wrapper|maven-wrapper)\.properties|gradle\.lockfile|` +
			`.*\.(versions\.toml|gradle|gradle\.kts|sbt)|(maven|jvm)\.config|ivy\.xml|lombok\.config`,
		Find: findModules, TestCommand: testCommand,
	},
	IsTest:  isTestFile,
	Imports: imports,
	Grammar: testsource.Grammar{Syntax: syntax, Parse: parseSource, Inherits: mayInherit, Checks: checks},
	Naming:  tool.Naming{Dotted: true, Classes: true, Split: splitName, Holds: inClass},
	Advice:  tool.Advice{Names: "Upload the build's JUnit XML with `actions/upload-artifact`."},
}

var syntax = testsource.Syntax{LineComment: "//", BlockComments: true, Literal: func(l *testsource.Lexer) testsource.TokenKind {
	if l.At(`"""`) || l.At("'''") {
		l.Until(3, l.Src[l.Pos:l.Pos+3], false)
		// A raw string may end in quotes of its own.
		for l.At(`"`) {
			l.Pos++
		}
		return testsource.String
	}
	// Scala writes a symbol as 'name.
	const longestCharacter = len(`\u0000'`)
	if l.At("'") && !strings.Contains(l.Src[l.Pos+1:min(len(l.Src), l.Pos+1+longestCharacter)], "'") {
		return testsource.Punct
	}
	return l.InlineString()
}}

var (
	// sourcePlace finds the module and the source set of "core/src/integrationTest/java/...".
	sourcePlace = lazyre.New(`^(?:(.*?)/)??src/([^/]+)/(?:java|kotlin|groovy|scala)[^/]*/`)
	testSet     = lazyre.New(`^(?:it|e2e|integ(?:ration)?|tests?(?:[A-Z\d_-].*)?|.*(?:[_-]t|T)ests?(?:[A-Z\d].*)?)$`)
	// embedded matches what lies in a project that is a test's input, or a template.
	embedded = lazyre.New(`(?:^|/)src/(?:[^/]+/resources|(?:it|main|test|sbt-test)(?:/.+)?/src)/`)

	testClass   = lazyre.New(`^(?:Test|IT)[A-Z_\d]|(?:Tests?|TestCase|IT|ITCase|Spec|Specification|Suite|Should)$`)
	helperClass = lazyre.New(`^(?:Abstract|Base)[A-Z]|(?:Utils?|Utilities|Helpers?|Support|Base|Config|Configuration|Data|Fixtures?|Constants|Application)$`)
)

// inTestSources reports whether a source file lies where a build looks for tests.
func inTestSources(file string) bool {
	if !extensions.Has(path.Ext(file)) || embedded.MatchString(file) {
		return false
	}
	if place := sourcePlace.FindStringSubmatch(file); place != nil {
		return testSet.MatchString(place[2]) && !strings.Contains(place[2], "Fixtures")
	}
	return slash.Under(file, "test tests javatests")
}

func isTestFile(file string) bool {
	class := slash.Stem(file)
	return testClass.MatchString(class) && !helperClass.MatchString(class) && inTestSources(file)
}

// imports also finds the class of an imported member or inner class.
func imports(_, imported, source string, _ *tool.Package) bool {
	class := "/" + slash.WithoutExt(source)
	for name := strings.ReplaceAll(imported, ".", "/"); strings.LastIndexByte(name, '/') > 0; name = path.Dir(name) {
		if strings.HasSuffix(class, "/"+name) {
			return true
		}
	}
	return false
}

// splitName leaves out the number of a case, as in "adds[2]".
func splitName(test evidence.Test) (class, name string) {
	if method, _, isCase := strings.Cut(test.Name, "["); isCase && isIdentifier(method) {
		return test.Suite, method
	}
	return test.Suite, test.Name
}

// inClass reports whether a runner's "com.acme.CartTest$Empty" or "CartTest > Empty" means these classes of a file.
func inClass(printed, file string, classes []string) bool {
	parts := strings.FieldsFunc(printed, func(r rune) bool { return strings.ContainsRune(".$> ", r) })
	if len(parts) == 0 || len(classes) == 0 {
		return true
	}
	outermost := slices.Index(parts, classes[0])
	if outermost < 0 {
		// Once its file is known, a test's suite holds only the inner classes.
		return slices.Equal(parts, classes[1:])
	}
	// Only Java must keep a class in the folder of its package.
	inPackage := path.Ext(file) != ".java" || outermost == 0 || strings.HasSuffix("/"+path.Dir(file), "/"+path.Join(parts[:outermost]...))
	return inPackage && slices.Equal(parts[outermost:], classes)
}

func isIdentifier(name string) bool {
	return name != "" && !slices.ContainsFunc([]byte(name), func(b byte) bool { return !testsource.IsWordByte(b) })
}

// mayInherit reports whether a class has a supertype, which may hold further tests.
func mayInherit(source, class string) bool {
	_, rest, found := strings.Cut(source, "class "+class)
	header, _, _ := strings.Cut(rest, "{")
	return found && (strings.Contains(header, ":") || words.List("extends implements").HasAny(strings.Fields(header)))
}
