package js

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
)

var (
	suiteWords = []string{"describe", "suite", "context", "xdescribe", "fdescribe", "xcontext"}
	testWords  = []string{"it", "test", "specify", "xit", "xtest", "fit"}
	hookWords  = []string{"before", "beforeAll", "beforeEach"}
	// plainModifiers change nothing about whether a test is skipped.
	plainModifiers = []string{"only", "concurrent", "sequential", "serial", "parallel", "shuffle", "fails", "failing"}
)

type scriptParser struct {
	testsource.File
	testsource.Definitions
}

func parseSource(_ string, src []byte) testsource.File {
	c := syntax.Code(src)
	p := scriptParser{Definitions: idioms.Define()}
	for i := range c {
		p.readImport(c, i)
		exportsName := c.Is(i, "export") && !c.Is(i+1, "{", "}")
		if c[i].Column == 0 && (exportsName || c.Is(i, "exports") || c.Is(i, "module", ".", "exports")) {
			p.Exports = true
		}
		if c.Is(i, "const") || c.Is(i, "let") || c.Is(i, "var") {
			p.define(c.From(i + 1))
		}
	}
	p.block(c, testsource.Scope{}, 0)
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
	suite, each, todo bool
	skips             []testsource.Condition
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
	return found, ok
}

func (p *scriptParser) modify(found *callee, c testsource.Code) bool {
	modifier, open := c.At(found.next+1), found.next+2
	found.next = open
	switch modifier.Text {
	case "skip", "fixme":
		found.skips = append(found.skips, testsource.Always(modifier.Line))
	case "todo":
		found.todo = true
	case "describe":
		found.suite = true
	case "skipIf":
		found.skips, found.next = append(found.skips, p.SkipIf(c.Argument(open, 0), modifier.Line)...), c.After(open)
	case "runIf":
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

func (p *scriptParser) block(c testsource.Code, outer testsource.Scope, depth int) {
	for i := 0; i < len(c) && depth < testsource.MaxNesting; i++ {
		if c.Is(i-1, ".") || c.Is(i-1, "?.") || c.Is(i-1, "function") {
			continue
		}
		if slices.Contains(hookWords, c[i].Text) && c.Is(i+1, "(") {
			outer = outer.With(p.runtimeSkips(c.Inside(i + 1))...)
			i = c.After(i+1) - 1
		} else if found, ok := p.callee(c, i, 0); ok && c.Is(found.next, "(") {
			p.call(c.Cut(i, c.After(found.next)), found.next-i, found, outer, depth)
			i = c.After(found.next) - 1
		}
	}
}

// call records a test or a suite whose arguments open at the index open.
func (p *scriptParser) call(source testsource.Code, open int, found callee, outer testsource.Scope, depth int) {
	args := source.Inside(open).Split(",")
	if len(args) < 2 || found.todo {
		return
	}
	name, literal := args[0].Literal()
	if !literal {
		name = "${" + args[0].Brief() + "}"
	}
	own := outer.With(found.skips...)
	own.Parametrized = own.Parametrized || found.each || strings.Contains(name, "${")
	for _, arg := range args[1:] {
		own = own.With(p.options(p.Resolve(arg))...)
	}
	if found.suite {
		p.Suites = append(p.Suites, testsource.Suite{Name: name, Span: source.Span(), Skips: own.Skips})
		p.block(source.Inside(open), own.Enter(name), depth+1)
		return
	}
	p.Tests = append(p.Tests, own.WithBody(p.runtimeSkips(source.Inside(open))).Test(name, source, open+1))
}

// options reads an argument such as {skip: !ready}.
func (p *scriptParser) options(arg testsource.Code) []testsource.Condition {
	if !arg.Is(0, "{") {
		return nil
	}
	for _, option := range arg.Inside(0).Split(",") {
		if option.Is(0, "skip", ":") {
			return p.SkipIf(option[2:], option[0].Line)
		}
		if option.Is(0, "skip") {
			return p.SkipIf(option, option[0].Line)
		}
	}
	return nil
}

// runtimeSkips finds the first this.skip(), t.skip() or ctx.skip(condition) in a body.
func (p *scriptParser) runtimeSkips(body testsource.Code) []testsource.Condition {
	guard := -1
	for i := range body {
		if body.Is(i, "if", "(") {
			guard = i
		}
		if !body.Is(i+1, ".", "skip", "(") || !slices.Contains([]string{"this", "t", "ctx", "context", "test"}, body[i].Text) {
			continue
		}
		if first := body.Argument(i+3, 0); len(first) > 0 && first[0].Kind != testsource.String {
			return p.SkipIf(first, body[i].Line)
		}
		if then := body.After(guard + 1); guard >= 0 && i <= body.After(then) {
			return p.SkipIf(body.Inside(guard+1), body[guard].Line)
		}
		return []testsource.Condition{testsource.Sometimes(body[i].Line)}
	}
	return nil
}
