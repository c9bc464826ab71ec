package js

import (
	"slices"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/words"
)

var (
	suiteWords = []string{"describe", "suite", "context", "xdescribe", "fdescribe", "xcontext"}
	testWords  = []string{"it", "test", "specify", "xit", "xtest", "fit"}
	hookWords  = []string{"before", "beforeAll", "beforeEach"}
	// plainModifiers change nothing about whether a test is skipped.
	plainModifiers = []string{"only", "concurrent", "sequential", "serial", "parallel", "shuffle"}
)

const skipMethods words.List = "skip fixme"

type scriptParser struct {
	testsource.File
	testsource.Definitions
	// uses counts how often each name occurs.
	uses map[string]int
}

func parseSource(_ string, src []byte) testsource.File {
	c := syntax.Code(src)
	p := scriptParser{Definitions: idioms.Define(), uses: map[string]int{}}
	for i := range c {
		p.uses[c[i].Text]++
		p.readImport(c, i)
		p.readGlobal(c, i)
		exportsName := c.Is(i, "export") && !c.Is(i+1, "{", "}")
		if c[i].Column == 0 && (exportsName || c.Is(i, "exports") || c.Is(i, "module", ".", "exports")) {
			p.Exports = true
		}
		if c.Is(i, "const") || c.Is(i, "let") || c.Is(i, "var") {
			p.define(c.From(i + 1))
		}
	}
	p.block(c, testsource.Scope{}, 0)
	p.AddHelpers(c, p.runtimeSkips)
	return p.File
}

func (p *scriptParser) readImport(c testsource.Code, i int) {
	switch {
	case c[i].Kind != testsource.String:
	case c.Is(i-1, "import"), c.Is(i-2, "import", "("), c.Is(i-2, "require", "("):
		p.Imports = append(p.Imports, c[i].Value())
	case c.Is(i-1, "from"):
		start := i - 1
		for start > 0 && c[start].Kind != testsource.String && !c.Is(start, "import") && !c.Is(start, "export") {
			start--
		}
		if !c.Is(start+1, "type") { // a type runs no code
			p.Imports = append(p.Imports, c[i].Value())
		}
	}
}

// readGlobal notes as an import the global by which a file shows its runner.
func (p *scriptParser) readGlobal(c testsource.Code, i int) {
	var module string
	switch {
	case c.Is(i, "Deno", ".", "test"):
		module = "Deno.test"
	case c.Is(i, "cy", ".") && c.Is(i+3, "(") && words.List("visit get contains mount request").Has(c.At(i+2).Text):
		module = "cypress"
	}
	if module != "" && !c.Is(i-1, ".") && !slices.Contains(p.Imports, module) {
		p.Imports = append(p.Imports, module)
	}
}

// define records the declaration at the start of c. The first of a name counts.
func (p *scriptParser) define(c testsource.Code) {
	const longest = 200
	equals := c.Cut(0, 8).Index("=", ";")
	if _, known := p.Of[c.At(0).Text]; known || c.At(0).Kind != testsource.Word || !c.Is(equals, "=") {
		return
	}
	end := c.After(equals + 1)
	for end < min(len(c), longest) && !endsExpression(c, end) {
		end = c.After(end)
	}
	p.Of[c[0].Text] = c.Cut(equals+1, end)
}

func endsExpression(c testsource.Code, i int) bool {
	if slices.Contains([]string{";", ",", ")", "}"}, c[i].Text) {
		return true
	}
	complete := c[i-1].Kind != testsource.Punct || slices.Contains([]string{")", "]", "}"}, c[i-1].Text)
	return complete && c[i].Line > c[i-1].EndLine() && (c[i].Kind != testsource.Punct || c.Is(i, "("))
}

// callee is what stands before the arguments of a test or a suite.
type callee struct {
	suite, each bool
	// deno is set for Deno.test, which may take its name from an object or a function.
	deno  bool
	skips []testsource.Condition
	// next is the index that follows it.
	next int
}

// callee reads a chain such as describe.skipIf(x).each(rows), a choice such
// as (x ? it : it.skip), or a constant that stands for either.
func (p *scriptParser) callee(c testsource.Code, i, depth int) (callee, bool) {
	word := c.At(i).Text
	found, ok := callee{suite: slices.Contains(suiteWords, word)}, true
	switch definition, defined := p.Of[word]; {
	case depth > 3:
		return found, false
	case found.suite || slices.Contains(testWords, word):
		if word[0] == 'x' {
			found.skips = []testsource.Condition{testsource.Always(c[i].Line)}
		}
	case c.Is(i, "Deno", ".", "test"):
		found.deno, i = true, i+2
	case word == "(":
		found, ok = p.choice(c.Inside(i), depth+1)
	case defined:
		found, ok = p.choice(definition, depth+1)
	default:
		return found, false
	}
	found.next = c.After(i)
	for ok && c.Is(found.next, ".") {
		ok = p.modify(&found, c)
	}
	if key := c.At(found.next + 1); c.Is(found.next, "[") && skipMethods.Has(key.Value()) {
		found.skips, found.next = append(found.skips, testsource.Always(key.Line)), c.After(found.next)
	}
	return found, ok
}

func (p *scriptParser) modify(found *callee, c testsource.Code) bool {
	modifier, open := c.At(found.next+1), found.next+2
	found.next = open
	switch modifier.Text {
	case "skip", "fixme", "ignore", "todo":
		found.skips = append(found.skips, testsource.Always(modifier.Line))
	case "fails", "failing", "fail":
		found.skips = append(found.skips, testsource.ExpectedToFail(modifier.Line))
	case "describe":
		found.suite = true
	case "skipIf", "todoIf":
		found.skips, found.next = append(found.skips, p.SkipIf(c.Argument(open, 0), modifier.Line)...), c.After(open)
	case "runIf", "if":
		found.skips, found.next = append(found.skips, p.SkipUnless(c.Argument(open, 0), modifier.Line)...), c.After(open)
	case "each", "for":
		if c.Is(open, "<") {
			open += c.From(open).Index(">") + 1
		}
		found.each, found.next = true, c.After(open)
	default:
		return slices.Contains(plainModifiers, modifier.Text)
	}
	return true
}

// choice reads an expression that is a callee, or picks one of two.
func (p *scriptParser) choice(expr testsource.Code, depth int) (callee, bool) {
	question := expr.Index("?")
	if question < 0 {
		found, ok := p.callee(expr, 0, depth)
		return found, ok && found.next == len(expr)
	}
	yes, ok := p.callee(expr, question+1, depth)
	if !ok || !expr.Is(yes.next, ":") {
		return yes, false
	}
	no, ok := p.callee(expr, yes.next+1, depth)
	if len(yes.skips) > 0 {
		yes.skips = p.SkipIf(expr[:question], expr[0].Line)
	} else if len(no.skips) > 0 {
		yes.skips = p.SkipUnless(expr[:question], expr[0].Line)
	}
	return yes, ok
}
