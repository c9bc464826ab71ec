package testsource

import (
	"slices"
	"strings"
)

var (
	suiteWords = []string{"describe", "suite", "context", "xdescribe", "fdescribe", "xcontext"}
	testWords  = []string{"it", "test", "specify", "xit", "xtest", "fit"}
	hookWords  = []string{"before", "beforeAll", "beforeEach"}
	// plainModifiers change nothing about whether a test is skipped.
	plainModifiers = []string{"only", "concurrent", "sequential", "serial", "parallel", "shuffle", "fails", "failing"}
)

type scriptParser struct {
	File
	definitions
}

func parseJavaScript(c code) File {
	p := scriptParser{definitions: definitions{}}
	for i := range c {
		p.readImport(c, i)
		p.Exports = p.Exports || c[i].Column == 0 && (c.is(i, "export") && !c.is(i+1, "{", "}") || c.is(i, "exports") || c.is(i, "module", ".", "exports"))
		if c.is(i, "const") || c.is(i, "let") || c.is(i, "var") {
			p.define(c.from(i + 1))
		}
	}
	p.block(c, scope{}, 0)
	return p.File
}

func (p *scriptParser) readImport(c code, i int) {
	switch {
	case c[i].Kind != String:
	case c.is(i-1, "import"), c.is(i-2, "import", "("), c.is(i-2, "require", "("):
		p.Imports = append(p.Imports, c[i].Value())
	case c.is(i-1, "from"):
		start := i - 1
		for start > 0 && c[start].Kind != String && !c.is(start, "import") && !c.is(start, "export") {
			start--
		}
		if !c.is(start+1, "type") { // a type runs no code
			p.Imports = append(p.Imports, c[i].Value())
		}
	}
}

// define records the declaration at the start of c. The first of a name counts.
func (p *scriptParser) define(c code) {
	const longest = 200
	equals := c.cut(0, 8).index("=", ";")
	if _, known := p.definitions[c.at(0).Text]; known || c.at(0).Kind != Word || !c.is(equals, "=") {
		return
	}
	end := c.after(equals + 1)
	for end < min(len(c), longest) && !endsExpression(c, end) {
		end = c.after(end)
	}
	p.definitions[c[0].Text] = c.cut(equals+1, end)
}

func endsExpression(c code, i int) bool {
	if slices.Contains([]string{";", ",", ")", "}"}, c[i].Text) {
		return true
	}
	complete := c[i-1].Kind != Punct || slices.Contains([]string{")", "]", "}"}, c[i-1].Text)
	return complete && c[i].Line > c[i-1].EndLine() && (c[i].Kind != Punct || c.is(i, "("))
}

// callee is what stands before the arguments of a test or a suite.
type callee struct {
	suite, each, todo bool
	skips             []Condition
	// next is the index that follows it.
	next int
}

// callee reads a chain such as describe.skipIf(x).each(rows), a choice such
// as (x ? it : it.skip), or a constant that stands for either.
func (p *scriptParser) callee(c code, i, depth int) (callee, bool) {
	word := c.at(i).Text
	found, ok := callee{suite: slices.Contains(suiteWords, word)}, true
	switch definition, defined := p.definitions[word]; {
	case depth > 3:
		return found, false
	case found.suite || slices.Contains(testWords, word):
		if word[0] == 'x' {
			found.skips = []Condition{always(c[i].Line)}
		}
	case word == "(":
		found, ok = p.choice(c.inside(i), depth+1)
	case defined:
		found, ok = p.choice(definition, depth+1)
	default:
		return found, false
	}
	found.next = c.after(i)
	for ok && c.is(found.next, ".") {
		ok = p.modify(&found, c)
	}
	return found, ok
}

func (p *scriptParser) modify(found *callee, c code) bool {
	modifier, open := c.at(found.next+1), found.next+2
	found.next = open
	switch modifier.Text {
	case "skip", "fixme":
		found.skips = append(found.skips, always(modifier.Line))
	case "todo":
		found.todo = true
	case "describe":
		found.suite = true
	case "skipIf":
		found.skips, found.next = append(found.skips, p.skipIf(c.argument(open, 0), modifier.Line)...), c.after(open)
	case "runIf":
		found.skips, found.next = append(found.skips, p.skipUnless(c.argument(open, 0), modifier.Line)...), c.after(open)
	case "each", "for":
		if c.is(open, "<") {
			open += c.from(open).index(">") + 1
		}
		found.each, found.next = true, c.after(open)
	default:
		return slices.Contains(plainModifiers, modifier.Text)
	}
	return true
}

// choice reads an expression that is a callee, or picks one of two.
func (p *scriptParser) choice(expr code, depth int) (callee, bool) {
	question := expr.index("?")
	if question < 0 {
		found, ok := p.callee(expr, 0, depth)
		return found, ok && found.next == len(expr)
	}
	yes, ok := p.callee(expr, question+1, depth)
	if !ok || !expr.is(yes.next, ":") {
		return yes, false
	}
	no, ok := p.callee(expr, yes.next+1, depth)
	if len(yes.skips) > 0 {
		yes.skips = p.skipIf(expr[:question], expr[0].Line)
	} else if len(no.skips) > 0 {
		yes.skips = p.skipUnless(expr[:question], expr[0].Line)
	}
	return yes, ok
}

func (p *scriptParser) block(c code, outer scope, depth int) {
	for i := 0; i < len(c) && depth < maxNesting; i++ {
		if c.is(i-1, ".") || c.is(i-1, "?.") || c.is(i-1, "function") {
			continue
		}
		if slices.Contains(hookWords, c[i].Text) && c.is(i+1, "(") {
			outer = outer.with(p.runtimeSkips(c.inside(i + 1))...)
			i = c.after(i+1) - 1
		} else if found, ok := p.callee(c, i, 0); ok && c.is(found.next, "(") {
			p.call(c.cut(i, c.after(found.next)), found.next-i, found, outer, depth)
			i = c.after(found.next) - 1
		}
	}
}

// call records a test or a suite whose arguments open at the index open.
func (p *scriptParser) call(source code, open int, found callee, outer scope, depth int) {
	args := source.inside(open).split(",")
	if len(args) < 2 || found.todo {
		return
	}
	name, literal := args[0].literal()
	if !literal {
		name = "${" + args[0].String() + "}"
	}
	own := outer.with(found.skips...)
	own.parametrized = own.parametrized || found.each || strings.Contains(name, "${")
	for _, arg := range args[1:] {
		own = own.with(p.options(p.resolve(arg))...)
	}
	if found.suite {
		p.Suites = append(p.Suites, Suite{Name: name, Span: source.span(), Skips: own.skips})
		p.block(source.inside(open), own.enter(name), depth+1)
		return
	}
	p.Tests = append(p.Tests, own.withBody(p.runtimeSkips(source.inside(open))).test(name, source, open+1))
}

// options reads an argument such as {skip: !ready}.
func (p *scriptParser) options(arg code) []Condition {
	if !arg.is(0, "{") {
		return nil
	}
	for _, option := range arg.inside(0).split(",") {
		if option.is(0, "skip", ":") {
			return p.skipIf(option[2:], option[0].Line)
		}
		if option.is(0, "skip") {
			return p.skipIf(option, option[0].Line)
		}
	}
	return nil
}

// runtimeSkips finds the first this.skip(), t.skip() or ctx.skip(condition) in a body.
func (p *scriptParser) runtimeSkips(body code) []Condition {
	guard := -1
	for i := range body {
		if body.is(i, "if", "(") {
			guard = i
		}
		if !body.is(i+1, ".", "skip", "(") || !slices.Contains([]string{"this", "t", "ctx", "context", "test"}, body[i].Text) {
			continue
		}
		if first := body.argument(i+3, 0); len(first) > 0 && first[0].Kind != String {
			return p.skipIf(first, body[i].Line)
		}
		if then := body.after(guard + 1); guard >= 0 && i <= body.after(then) {
			return p.skipIf(body.inside(guard+1), body[guard].Line)
		}
		return []Condition{sometimes(body[i].Line)}
	}
	return nil
}
