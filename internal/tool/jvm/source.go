package jvm

import (
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
)

const (
	testAnnotations words.List = "Test UiThreadTest Example ArchTest"
	// caseAnnotations make a method stand for several tests, and caseRunners all of a class's.
	caseAnnotations words.List = "ParameterizedTest RepeatedTest TestFactory TestTemplate Theory Property RetryingTest CartesianTest FuzzTest"
	caseRunners     words.List = "Parameterized JUnitParamsRunner TestParameterInjector Theories"
	classKeywords   words.List = "class interface enum record object trait"
)

type sourceParser struct {
	testsource.File
	switches
	extension string
}

func parseSource(file string, src []byte) testsource.File {
	p := sourceParser{extension: path.Ext(file)}
	lexing := syntax
	if p.extension == ".groovy" {
		lexing.Literal = groovyLiteral
	}
	lexing.NestedComments = p.extension == ".kt" || p.extension == ".scala"
	c := lexing.Code(src)
	p.switches, p.Imports = switchesOf(c), importsOf(c)
	p.members(c, class{})
	p.AddHelpers(c, p.inBody)
	return p.File
}

func groovyLiteral(l *testsource.Lexer) testsource.TokenKind {
	if l.At("'") && !l.At("'''") {
		return l.InlineString()
	}
	if l.At("/") && words.List("~ ( , =").Has(l.Previous.Text) {
		return l.Until(1, "/", true)
	}
	return syntax.Literal(l)
}

// class is what a class hands down to its methods.
type class struct {
	testsource.Scope
	// byPrefix is set in JUnit 3, where "test" starts a test's name. allPublic is set
	// by TestNG's @Test on a class.
	byPrefix, allPublic bool
	// shared is set when its tests run only in the classes that extend it.
	shared bool
	// plainInner is set for a class in another that is neither static, shared nor marked for a runner.
	plainInner bool
}

// annotation has the last part of its name, and what its brackets hold.
type annotation struct {
	name      string
	arguments testsource.Code
	line      int
}

// value returns the argument of this name. For "value", that is also a first one without a name.
func (a annotation) value(name string) testsource.Code {
	for n, argument := range a.arguments.Split(",") {
		if argument.Is(0, name, "=") {
			return argument[2:]
		}
		if n == 0 && name == "value" && !argument.Is(1, "=") {
			return argument
		}
	}
	return nil
}

func (a annotation) text(name string) string {
	text, _ := a.value(name).Literal()
	return text
}

// declaration is a class or a method, from its first annotation on.
type declaration struct {
	start       int
	annotations []annotation
}

func (d declaration) has(names words.List) bool {
	return slices.ContainsFunc(d.annotations, func(a annotation) bool { return names.Has(a.name) })
}

// tags returns JUnit's tags and categories, and TestNG's groups.
func (d declaration) tags() (tags []string) {
	for _, a := range d.annotations {
		values := a.value("groups")
		if a.name == "Tag" || a.name == "Category" {
			values = a.value("value")
		}
		for i, token := range values {
			if token.Kind == testsource.String || values.Is(i+2, "class") {
				tags = append(tags, token.Value())
			}
		}
	}
	return tags
}

// members reads the classes and methods that lie directly in a file or a class.
func (p *sourceParser) members(c testsource.Code, in class) {
	var d declaration
	for i := 0; i < len(c); {
		next := c.After(i)
		switch {
		case c.Is(i, "@") && !c.Is(i+1, "interface"):
			name, end := c.Dotted(i + 1)
			a := annotation{name: name[strings.LastIndexByte(name, '.')+1:], line: c[i].Line}
			if next = end; c.Is(end, "(") {
				a.arguments, next = c.Inside(end), c.After(end)
			}
			if len(d.annotations) == 0 {
				d.start = i
			}
			d.annotations, i = append(d.annotations, a), next
			continue
		case startsClass(c, i):
			next = p.class(c, i, d.from(c, i), in)
		case c.Is(i, "(") && len(in.Suites) > 0:
			next = p.method(c, i, d.from(c, i), in)
		case !words.List("; { =").Has(c[i].Text):
			i = next
			continue
		}
		d, i = declaration{}, max(next, i+1)
	}
}

// from starts a declaration without annotations on the line of the token at i.
func (d declaration) from(c testsource.Code, i int) declaration {
	if len(d.annotations) == 0 {
		const mostModifiers = 12
		d.start = i
		for d.start > max(0, i-mostModifiers) && c[d.start-1].Line == c[i].Line && c[d.start-1].Kind != testsource.Punct {
			d.start--
		}
	}
	return d
}

func startsClass(c testsource.Code, i int) bool {
	isMember := c.Is(i-1, ".") || c.Is(i-1, "::")
	return classKeywords.Has(c[i].Text) && !isMember && c.At(i+1).Kind == testsource.Word && !classKeywords.Has(c[i+1].Text)
}

// class reads the class whose keyword is at i, and returns the index after it.
func (p *sourceParser) class(c testsource.Code, i int, d declaration, outer class) int {
	header, body, end := p.partsOfClass(c, i, c[d.start].Column)
	if len(outer.Suites) >= testsource.MaxNesting {
		return end
	}
	name, style := c[i+1].Text, specStyle(header)
	skips := slices.Concat(p.ofAnnotations(d.annotations), p.inSetUp(body))
	in := class{
		Scope: outer.Enter(name).With(skips...).Tagged(d.tags()...), allPublic: d.has("Test"),
		byPrefix: slices.ContainsFunc(header, func(t testsource.Piece) bool { return strings.HasSuffix(t.Text, "TestCase") }) && body.Index("Test") < 0,
		shared:   c[d.start:i+1].Index("abstract", "interface", "trait") >= 0,
	}
	in.plainInner = len(outer.Suites) > 0 && len(d.annotations) == 0 && !in.shared && c[d.start:i].Index("static") < 0 && !isExtended(c, name)
	in.Parametrized = in.Parametrized || d.has("ParameterizedClass") || slices.ContainsFunc(d.annotations, func(a annotation) bool {
		return a.name == "RunWith" && caseRunners.Has(a.arguments.At(0).Text)
	})
	before := len(p.Tests)
	p.Suites = append(p.Suites, testsource.Suite{Name: name, Span: c.Cut(d.start, end).Span(), Skips: skips})
	p.members(body, in)
	if p.extension == ".kt" && style != nil || p.extension == ".scala" {
		p.specs(style, spec{Scope: in.Scope})
		p.specs(body, spec{Scope: in.Scope})
	}
	if len(outer.Suites) == 0 && len(p.Tests) > before {
		p.Exports = in.shared && (before == 0 || p.Exports)
	}
	return end
}

func isExtended(c testsource.Code, class string) bool {
	for i := range c {
		if c.Is(i, "extends", class) {
			return true
		}
	}
	return false
}

// partsOfClass returns what follows a class's name. In Kotlin and Scala it needs no body,
// and Scala 3 may indent one after a colon.
func (p *sourceParser) partsOfClass(c testsource.Code, keyword, column int) (header, body testsource.Code, end int) {
	open := c.Find(keyword+2, func(i int) bool {
		indents := p.extension == ".scala" && c.Is(i, ":") && c.At(i+1).Line > c[i].Line
		annotatesNext := c.Is(i, "@") && c[i].Line > c[keyword].Line
		return indents || annotatesNext || words.List("{ ; fun def val var").Has(c[i].Text) || startsClass(c, i)
	})
	switch header = c.Cut(keyword+2, open); {
	case c.Is(open, "{"):
		return header, c.Inside(open), c.After(open)
	case c.Is(open, ":"):
		end = c.Find(open+1, func(i int) bool { return c[i].Column <= column })
		return header, c.Cut(open+1, end), end
	default:
		return header, nil, open
	}
}

// method reads the method whose parameters open at i, and returns the index after it.
func (p *sourceParser) method(c testsource.Code, i int, d declaration, in class) int {
	at := i - 1
	if isQuoted := c.At(at).Kind == testsource.String; !isQuoted && c.At(at).Kind != testsource.Word || !p.isTest(c, at, d, in) {
		return c.After(i)
	}
	open := c.Find(c.After(i), func(j int) bool { return words.List("{ = ; @ fun def").Has(c[j].Text) })
	end := c.After(open)
	if c.Is(open, "=") {
		end = c.StatementEnd(open)
	} else if !c.Is(open, "{") {
		return open
	}
	body := c.Cut(open, end)
	scope := in.With(p.ofAnnotations(d.annotations)...).Tagged(d.tags()...).WithBody(p.inBody(body))
	if modifiers := c.Cut(d.start, at); p.extension == ".java" && !p.usesTestNG() {
		scope = scope.With(uncollected(modifiers, in)...)
	}
	hasCases := slices.ContainsFunc(d.annotations, func(a annotation) bool { return a.value("dataProvider") != nil || a.value("invocationCount") != nil })
	scope.Parametrized = scope.Parametrized || hasCases || d.has(caseAnnotations) || p.extension == ".groovy" && body.Inside(0).Index("where") >= 0
	test := scope.Test(c[at].Value(), c.Cut(d.start, end), at-d.start)
	test.Titles = titlesOf(test, d)
	p.Tests = append(p.Tests, test)
	return end
}

func (p *sourceParser) usesTestNG() bool {
	return slices.ContainsFunc(p.Imports, func(imported string) bool { return strings.HasPrefix(imported, "org.testng") })
}

// uncollected finds what makes JUnit pass over a method without a word.
func uncollected(modifiers testsource.Code, in class) []testsource.Condition {
	hidden := func(why string) []testsource.Condition {
		return []testsource.Condition{{Line: modifiers.At(len(modifiers) - 1).Line, Text: "never collected, since " + why, Always: true, Hides: true}}
	}
	switch at := modifiers.Index("private", "static"); {
	case modifiers.Index("ArchTest") >= 0:
		return nil
	case at >= 0:
		return hidden("it is " + modifiers[at].Text)
	case in.plainInner:
		return hidden("its inner class lacks @Nested")
	default:
		return nil
	}
}

func (p *sourceParser) isTest(c testsource.Code, name int, d declaration, in class) bool {
	isPublicVoid := c.Is(name-2, "public", "void")
	switch {
	case d.has(testAnnotations + " " + caseAnnotations):
		return true
	case p.extension == ".groovy" && c[name].Kind == testsource.String:
		return c.Is(name-1, "def") || c.Is(name-1, "void")
	case in.allPublic:
		return isPublicVoid && !slices.ContainsFunc(d.annotations, func(a annotation) bool { return isHook(a.name) || a.name == "Override" })
	default:
		return in.byPrefix && strings.HasPrefix(c[name].Text, "test") && (isPublicVoid || c.Is(name-1, "fun")) && c.Is(name+1, "(", ")")
	}
}

func isHook(annotation string) bool {
	return strings.HasPrefix(annotation, "Before") || strings.HasPrefix(annotation, "After")
}

// titlesOf returns what Gradle reports in place of a method's name: a display name, or a case's.
func titlesOf(test testsource.Test, d declaration) []string {
	var titles []string
	for _, a := range d.annotations {
		switch a.name {
		case "DisplayName":
			titles = append(titles, a.text("value"))
		case "ParameterizedTest":
			if pattern := a.text("name"); pattern != "" {
				titles = append(titles, caseField.ReplaceAllLiteralString(pattern, "%s"))
			} else {
				titles = append(titles, "[%s] %s")
			}
		case "RepeatedTest":
			titles = append(titles, "repetition %s of %s")
		}
	}
	if test.Parametrized && !isIdentifier(test.Name) {
		// Spock fills in "#name", and adds the values.
		titles = append(titles, caseField.ReplaceAllLiteralString(test.Name, "%s")+"%s")
	}
	return list.Filter(titles, func(title string) bool { return strings.TrimSpace(strings.ReplaceAll(title, "%s", "")) != "" })
}

var caseField = lazyre.New(`\{[^}]*\}|#[\w.]+`)
