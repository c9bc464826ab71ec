package dotnet

import (
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/words"
)

type csharpParser struct {
	testsource.File
	testsource.Definitions
}

func parseSource(file string, src []byte) testsource.File {
	p := csharpParser{Definitions: idioms.Define()}
	if path.Ext(file) == ".cs" {
		c := syntax.Code(src)
		p.members(c, testsource.Scope{}, 0)
		p.AddHelpers(c, p.runtimeSkips)
	}
	// A file without tests serves others, or is in a language whose files are not named after their tests.
	p.Exports = p.Exports || len(p.Tests) == 0
	return p.File
}

// member is a declaration in a namespace or a type.
type member struct {
	testsource.Code
	attributes []attribute
	// start is the index after the attributes.
	start int
}

type attribute struct {
	name      string
	arguments []testsource.Code
	line      int
}

// named returns the value of an argument such as Skip = "why".
func (a attribute) named(key string) testsource.Code {
	for _, argument := range a.arguments {
		if argument.Is(0, key, "=") || argument.Is(0, key, ":") {
			return argument[2:]
		}
	}
	return nil
}

func members(c testsource.Code) (all []member) {
	for len(c) > 0 {
		if isDirective(c[0]) {
			c = c[1:]
			continue
		}
		end := c.Index(";", "{", "=>", "=")
		if c.Is(end, "=>") || c.Is(end, "=") {
			end = c.Find(end, func(i int) bool { return c.Is(i, ";") })
		} else if end < 0 {
			break
		}
		m := member{Code: c.Cut(0, c.After(end))}
		for ; m.Is(m.start, "[") || isDirective(m.At(m.start)); m.start = m.After(m.start) {
			for _, one := range m.Inside(m.start).Split(",") {
				name, next := one.Dotted(0)
				name = strings.TrimSuffix(name[strings.LastIndexByte(name, '.')+1:], "Attribute")
				m.attributes = append(m.attributes, attribute{name, one.Arguments(next), m.Code[m.start].Line})
			}
		}
		all, c = append(all, m), c.From(len(m.Code))
	}
	return all
}

func isDirective(p testsource.Piece) bool { return p.Kind == testsource.Verbatim }

func (m member) has(attributes words.List) bool {
	return slices.ContainsFunc(m.attributes, func(a attribute) bool { return attributes.Has(a.name) })
}

// body is a method's block or expression.
func (m member) body() testsource.Code {
	if at := m.Index("{", "=>"); m.Is(at, "=>") {
		return m.From(at + 1)
	}
	return m.Inside(m.Index("{"))
}

func (p *csharpParser) members(c testsource.Code, outer testsource.Scope, depth int) {
	if depth > testsource.MaxNesting {
		return
	}
	all := members(c)
	for _, m := range all {
		if m.has("SetUp OneTimeSetUp TestInitialize ClassInitialize Before") {
			outer = outer.With(p.runtimeSkips(m.body())...)
		}
	}
	for _, m := range all {
		switch keyword := m.Index("namespace", "class", "record", "struct", "(", "="); {
		case m.Is(keyword, "namespace"):
			p.members(m.Inside(m.Index("{")), outer, depth+1)
		case m.Is(keyword, "("):
			p.method(m, keyword, outer)
		case keyword >= 0 && !m.Is(keyword, "="):
			p.class(m, keyword, outer, depth)
		}
	}
}

func (p *csharpParser) class(m member, keyword int, outer testsource.Scope, depth int) {
	name, tests, suites := m.At(keyword+1).Text, len(p.Tests), len(p.Suites)
	if m.Cut(0, keyword).Index("abstract") >= 0 {
		// Its tests run under the names of its heirs.
		p.Exports = true
	} else {
		outer = outer.Enter(name)
	}
	// A run names the class, and so cannot show that this part of it ran.
	p.Exports = p.Exports || m.Cut(0, keyword).Index("partial") >= 0
	p.members(m.Inside(m.Index("{")), outer.With(p.attributeSkips(m.attributes)...).Tagged(tagsOf(m.attributes)...), depth+1)
	if len(p.Tests) > tests {
		p.Suites = slices.Insert(p.Suites, suites, testsource.Suite{Name: name, Span: m.Span()})
	}
}

// marksTest also holds for an attribute of the project's own, such as WindowsFact.
func marksTest(a attribute) bool {
	endsLikeOne := strings.HasSuffix(a.name, "Fact") || strings.HasSuffix(a.name, "Theory") || strings.HasSuffix(a.name, "TestMethod")
	return endsLikeOne || words.List("Test TestCase TestCaseSource").Has(a.name)
}

func (p *csharpParser) method(m member, open int, outer testsource.Scope) {
	if !slices.ContainsFunc(m.attributes, marksTest) {
		return
	}
	nameAt := open - 1
	if hasTypeParameters := m.Is(nameAt, ">"); hasTypeParameters {
		for nameAt > m.start && !m.Is(nameAt+1, "<") {
			nameAt--
		}
	}
	own := outer.With(p.attributeSkips(m.attributes)...).Tagged(tagsOf(m.attributes)...).WithBody(p.runtimeSkips(m.body()))
	own.Parametrized = len(m.Inside(open)) > 0
	test := own.Test(m.At(nameAt).Text, m.Code, nameAt)
	names := []string{test.Name, strings.ReplaceAll(test.Name, "_", " ")}
	for _, a := range m.attributes {
		given := []testsource.Code{a.named("DisplayName"), a.named("TestName")}
		if len(a.arguments) > 0 && (a.name == "TestMethod" || a.name == "DisplayName") {
			given = append(given, a.arguments[0])
		}
		for _, title := range given {
			if text, ok := title.Literal(); ok {
				names = append(names, text)
			}
		}
	}
	for _, name := range slices.Compact(names) {
		if test.Titles = append(test.Titles, name); test.Parametrized {
			test.Titles = append(test.Titles, name+"(%s", name+" (%s", name+"<%s")
		}
	}
	p.Tests = append(p.Tests, test)
}

var idioms = &testsource.Idioms{
	Lookups: "Environment.GetEnvironmentVariable System.Environment.GetEnvironmentVariable",
	Call: func(name string, arguments testsource.Code) (testsource.Clause, bool) {
		if system, found := strings.CutPrefix(name, "OperatingSystem.Is"); found {
			return testsource.Is("the platform", system), true
		}
		if strings.HasSuffix(name, "IsOSPlatform") {
			return testsource.Is("the platform", arguments.At(len(arguments)-1).Value()), true
		}
		lookup, open := arguments.Dotted(0)
		isUnset := strings.Contains(name, ".IsNullOr") && strings.HasSuffix(lookup, "GetEnvironmentVariable")
		return testsource.Is(arguments.At(open+1).Value(), "set").Not(), isUnset
	},
}

// attributeSkips reads the attributes of xUnit, NUnit, MSTest and TUnit. One that skips a single row of data is no switch.
func (p *csharpParser) attributeSkips(attributes []attribute) (skips []testsource.Condition) {
	member := func(nameof testsource.Code) testsource.Code { return testsource.Unwrap(nameof.From(nameof.Index("("))) }
	for _, a := range attributes {
		ownsTests := marksTest(a) && a.name != "TestCase" || a.name == "TestFixture"
		switch {
		case ownsTests && a.named("SkipUnless") != nil:
			skips = append(skips, p.SkipUnless(member(a.named("SkipUnless")), a.line)...)
		case ownsTests && a.named("SkipWhen") != nil:
			skips = append(skips, p.SkipIf(member(a.named("SkipWhen")), a.line)...)
		case a.name == "Ignore", a.name == "Skip", ownsTests && (isGiven(a.named("Skip")) || isGiven(a.named("Ignore"))):
			skips = append(skips, testsource.Always(a.line))
		case a.name == "Explicit", ownsTests && a.named("Explicit").Is(0, "true"):
			skips = append(skips, testsource.Condition{Line: a.line, Text: "skipped unless it is asked for by name"})
		case a.name == "Platform" && a.named("Exclude") != nil:
			skips = append(skips, testsource.Is("the platform", a.named("Exclude").At(0).Value()).Skips(a.line))
		case a.name == "Platform" && len(a.arguments) > 0:
			first := a.arguments[0]
			skips = append(skips, testsource.Is("the platform", first.At(len(first)-1).Value()).Not().Skips(a.line))
		case a.name == "OSCondition" || a.name == "CICondition":
			skips = append(skips, testsource.Sometimes(a.line))
		}
	}
	return skips
}

func isGiven(value testsource.Code) bool { return len(value) > 0 && !value.Is(0, "null") }

func (p *csharpParser) runtimeSkips(body testsource.Code) []testsource.Condition {
	return p.BracedSkips(body, func(c testsource.Code, i int) []testsource.Condition {
		if !c.Is(i+1, ".") || !c.Is(i+3, "(") {
			return nil
		}
		switch line := c[i].Line; c[i].Text + "." + c[i+2].Text {
		case "Assert.Ignore", "Assert.Inconclusive", "Assert.Skip", "Skip.Test":
			return []testsource.Condition{testsource.Always(line)}
		case "Skip.If", "Skip.When", "Assert.SkipWhen":
			return p.SkipIf(c.Argument(i+3, 0), line)
		case "Skip.IfNot", "Skip.Unless", "Assert.SkipUnless":
			return p.SkipUnless(c.Argument(i+3, 0), line)
		case "Assume.That":
			return []testsource.Condition{testsource.Sometimes(line)}
		default:
			return nil
		}
	})
}
