package php

import (
	"slices"
	"strings"
	"unicode"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

type phpParser struct {
	testsource.File
	testsource.Definitions
	src string
}

func parseSource(_ string, src []byte) testsource.File {
	p := phpParser{Definitions: idioms.Define(), src: string(src)}
	c := syntax.Code(src)
	p.statements(c, testsource.Scope{}, 0)
	p.AddHelpers(c, p.runtimeSkips)
	return p.File
}

// declaration is a statement or a member, with the comments before it, which may hold annotations.
type declaration struct {
	testsource.Code
	comments string
}

// declarations cuts code after each semicolon, and after each block in braces.
func (p *phpParser) declarations(c testsource.Code) (all []declaration) {
	const longestComment = 4 << 10
	for c = c.From(openingTag(c)); len(c) > 0; {
		end := len(c)
		if at := c.Index(";", "{"); at >= 0 {
			end = min(end, c.After(at))
		}
		before := strings.TrimSpace(p.src[max(0, c[0].Offset-longestComment):c[0].Offset])
		d := declaration{Code: c[:end]}
		if strings.HasSuffix(before, "*/") {
			d.comments = before[max(0, strings.LastIndex(before, "/*")):]
		}
		all, c = append(all, d), c[end:]
	}
	return all
}

func openingTag(c testsource.Code) int {
	if c.Is(0, "<", "?", "php") {
		return 3
	}
	return 0
}

// statements reads a file, a namespace or one of Pest's describe blocks.
func (p *phpParser) statements(c testsource.Code, outer testsource.Scope, depth int) {
	if depth > testsource.MaxNesting {
		return
	}
	all := p.declarations(c)
	for _, d := range all {
		if d.Is(0, "beforeEach", "(") {
			outer = outer.With(p.runtimeSkips(closureBody(d.Inside(1)))...).With(p.chainedSkips(d.From(d.After(1)))...)
		}
	}
	for _, d := range all {
		switch keyword := d.Index("class", "trait", "namespace", "if", "foreach"); {
		case d.Is(0, "use"):
			p.readUse(d.From(1))
		case d.Is(1, "(") && slices.Contains([]string{"it", "test", "todo", "arch", "describe"}, d.Code[0].Text):
			p.pestCall(d.Code, outer, depth)
		case keyword < 0 || d.Is(keyword-1, "::") || d.Is(keyword-1, "new"):
		case d.Is(keyword, "class") || d.Is(keyword, "trait"):
			p.class(d, keyword, outer)
		default:
			inner := outer
			inner.Parametrized = inner.Parametrized || d.Is(keyword, "foreach")
			p.statements(d.Inside(d.Index("{")), inner, depth+1)
		}
	}
}

func (p *phpParser) readUse(c testsource.Code) {
	if name := c.Cut(0, c.Index(";", "as", "{", ",")); len(name) > 0 && !c.Is(0, "function") && !c.Is(0, "const") && !c.Is(len(name), "{") {
		p.Imports = append(p.Imports, strings.TrimPrefix(name.String(), `\`))
	}
}

func (p *phpParser) class(d declaration, keyword int, outer testsource.Scope) {
	name, members := d.At(keyword+1).Text, p.declarations(d.Inside(d.Index("{")))
	// The tests of these run under the names of other classes.
	if d.Is(keyword, "trait") || d.Cut(0, keyword).Index("abstract") >= 0 {
		p.Exports = true
	} else {
		outer = outer.Enter(name)
	}
	outer = outer.With(requirements(d)...).Tagged(groupsOf(d)...)
	for _, m := range members {
		if at := m.Index("function"); at >= 0 && (m.Is(at+1, "setUp") || m.Is(at+1, "setUpBeforeClass")) {
			outer = outer.With(p.runtimeSkips(m.Inside(m.Index("{")))...)
		}
	}
	before := len(p.Tests)
	for _, m := range members {
		p.method(m, outer)
	}
	if len(p.Tests) > before {
		p.Suites = append(p.Suites, testsource.Suite{Name: name, Span: d.Span()})
	}
}

var testAnnotation = lazyre.New(`@test\b`)

func (p *phpParser) method(m declaration, outer testsource.Scope) {
	at, body := m.Index("function"), m.Index("{")
	if at < 0 || body < 0 {
		return
	}
	name := m.At(at + 1).Text
	isMarked := testAnnotation.MatchString(m.comments) || slices.ContainsFunc(attributes(m.Code), func(a attribute) bool { return a.name == "Test" })
	if hidden := m.Cut(0, at).Index("private", "protected", "static") >= 0; !isMarked && (hidden || !strings.HasPrefix(name, "test")) {
		return
	}
	own := outer.With(requirements(m)...).Tagged(groupsOf(m)...).WithBody(p.runtimeSkips(m.Inside(body)))
	own.Parametrized = len(m.Inside(at+2)) > 0
	test := own.Test(name, m.Code, at+1)
	test.Titles = []string{sentence(name), name + " with data set %s", sentence(name) + " with data set %s"}
	p.Tests = append(p.Tests, test)
}

// sentence is a method's name as Pest and "artisan test" print it.
func sentence(method string) string {
	var text strings.Builder
	for _, r := range strings.ReplaceAll(method, "_", " ") {
		if 'A' <= r && r <= 'Z' {
			text.WriteByte(' ')
		}
		text.WriteRune(unicode.ToLower(r))
	}
	return strings.Join(strings.Fields(strings.TrimPrefix(text.String(), "test")), " ")
}

// pestCall reads it("…", function () {…})->skip(), and its like.
func (p *phpParser) pestCall(c testsource.Code, outer testsource.Scope, depth int) {
	first, chain := c.Argument(1, 0), c.From(c.After(1))
	name, fixed := first.Literal()
	if len(first) == 0 {
		// A test without a description, or the running test's object.
		return
	}
	if !fixed {
		name = "%s"
	}
	own := outer.With(p.chainedSkips(chain)...)
	own.Parametrized = own.Parametrized || chain.Index("with", "repeat") >= 0 || strings.Contains(name, "$") || !fixed
	body := closureBody(c.Argument(1, 1))
	switch c[0].Text {
	case "describe":
		p.Suites = append(p.Suites, testsource.Suite{Name: name, Span: c.Span(), Skips: own.Skips})
		p.statements(body, own.Enter(name), depth+1)
		return
	case "todo":
		own = own.With(testsource.Always(c[0].Line))
	}
	test := own.WithBody(p.runtimeSkips(body)).Test(name, c, 2)
	if c.Is(0, "it") {
		test.Name = "it " + name
	}
	// The log leaves out backticks, and the report has them around each describe block.
	title := variable.ReplaceAllLiteralString(test.Name, "%s")
	if len(own.Suites) > 0 {
		title = "%s → " + title
	}
	for _, title := range slices.Compact([]string{title, strings.ReplaceAll(title, "`", "")}) {
		test.Titles = append(test.Titles, title)
		if test.Parametrized {
			test.Titles = append(test.Titles, title+" with %s", title+" @ repetition %s")
		}
	}
	p.Tests = append(p.Tests, test)
}

var variable = lazyre.New(`\{\$[^}]*\}|\$\w+`)

func closureBody(closure testsource.Code) testsource.Code {
	if at := closure.Index("{"); at >= 0 {
		return closure.Inside(at)
	}
	return closure.From(closure.Index("=>") + 1)
}
