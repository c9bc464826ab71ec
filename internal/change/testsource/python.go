package testsource

import (
	"slices"
	"strings"
)

// pythonLines cuts code into logical lines.
func pythonLines(c code) []code {
	var lines []code
	start := 0
	for i := 0; i < len(c); {
		i = min(c.after(i), len(c))
		if i == len(c) || c[i].Line > c[i-1].EndLine() && !c.is(i-1, `\`) {
			lines, start = append(lines, c[start:i]), i
		}
	}
	return lines
}

// statement is a logical line with its decorators and the lines indented under it.
type statement struct {
	decorators []code
	head       code
	body       []code
}

func statements(lines []code) []statement {
	var all []statement
	var decorators []code
	for i := 0; i < len(lines); {
		head, end := lines[i], i+1
		if head.is(0, "@") {
			decorators, i = append(decorators, head), end
			continue
		}
		for end < len(lines) && lines[end][0].Column > head[0].Column {
			end++
		}
		if head.is(0, "async") && len(head) > 1 {
			head = head[1:]
		}
		all = append(all, statement{decorators: decorators, head: head, body: lines[i+1 : end]})
		decorators, i = nil, end
	}
	return all
}

type pythonParser struct {
	File
	definitions
	// fixtures holds the skips of the fixtures that a test may ask for.
	fixtures map[string][]Condition
}

func parsePython(c code) File {
	p := pythonParser{definitions: definitions{}, fixtures: map[string][]Condition{}}
	lines := pythonLines(c)
	for _, line := range lines {
		p.readImport(line)
		if equals := line.index("="); line[0].Column == 0 && (equals == 1 || equals > 1 && line.is(1, ":")) {
			p.definitions[line[0].Text] = line[equals+1:]
		}
	}
	module := statements(lines)
	for _, s := range module {
		if s.head.is(0, "def") && slices.ContainsFunc(s.decorators, func(d code) bool { return d.index("fixture") >= 0 }) {
			p.fixtures[s.head.at(1).Text] = p.runtimeSkips(statements(s.body), nil, 0)
		}
	}
	p.Skips = p.sharedSkips(module)
	p.block(module, scope{}.with(p.Skips...), 0)
	return p.File
}

func (p *pythonParser) readImport(line code) {
	keyword := line.index("import")
	if keyword < 0 || keyword > 0 && !line.is(0, "from") {
		return
	}
	prefix := ""
	if keyword > 0 {
		module := line[1:keyword].String()
		p.Imports, prefix = append(p.Imports, module), strings.TrimSuffix(module, ".")+"."
	}
	for _, item := range unwrap(line[keyword+1:]).split(",") {
		if name, _ := item.dotted(0); name != "" {
			p.Imports = append(p.Imports, prefix+name)
		}
	}
}

func (p *pythonParser) block(block []statement, outer scope, depth int) {
	if depth > maxNesting {
		return
	}
	for _, s := range block {
		name := s.head.at(1).Text
		switch {
		case s.head.is(0, "class"):
			if !isTestClass(name, s.head.inside(2).String()) {
				continue
			}
			body, before := statements(s.body), len(p.Tests)
			p.block(body, p.decorate(outer, s).enter(name).with(p.sharedSkips(body)...), depth+1)
			if len(p.Tests) > before {
				p.Suites = append(p.Suites, Suite{Name: name, Span: s.source().span()})
			}
		case !s.head.is(0, "def"):
			p.block(statements(s.body), outer, depth+1)
		case strings.HasPrefix(name, "test"):
			p.function(s, outer)
		}
	}
}

// isTestClass tells a class that runners collect from a mixin, whose tests run only in its heirs.
func isTestClass(name, bases string) bool {
	plain := slices.Contains([]string{"", "object", "ABC", "abc.ABC"}, bases)
	return strings.HasPrefix(name, "Test") || !plain && strings.Contains(name+bases, "Test")
}

func (p *pythonParser) function(s statement, outer scope) {
	name := s.head[1].Text
	if _, fixture := p.fixtures[name]; fixture {
		return
	}
	own := p.decorate(outer, s)
	for _, parameter := range s.head.inside(2).split(",") {
		own = own.with(p.fixtures[parameter.at(0).Text]...)
	}
	own = own.withBody(p.runtimeSkips(statements(s.body), nil, 0))
	p.Tests = append(p.Tests, own.test(name, s.source(), len(slices.Concat(s.decorators...))+1))
}

func (s statement) source() code {
	return slices.Concat(slices.Concat(s.decorators...), s.head, slices.Concat(s.body...))
}

func (p *pythonParser) decorate(outer scope, s statement) scope {
	for _, decorator := range s.decorators {
		name, _ := decorator.dotted(1)
		outer.parametrized = outer.parametrized || strings.Contains(name, "parametrize") || strings.Contains(name, "parameterized")
		outer = outer.with(p.mark(decorator[1:])...)
	}
	return outer
}

// sharedSkips returns the switches that a module's or a class's own statements
// put on all of its tests.
func (p *pythonParser) sharedSkips(block []statement) []Condition {
	skips := p.runtimeSkips(block, nil, 0)
	for _, s := range block {
		if s.head.is(0, "pytestmark", "=") {
			marks := s.head[2:]
			if marks.is(0, "[") || marks.is(0, "(") {
				marks = marks.inside(0)
			}
			for _, mark := range marks.split(",") {
				skips = append(skips, p.mark(mark)...)
			}
		}
		name := s.head.at(1).Text
		if s.head.is(0, "def") && (strings.HasPrefix(name, "setUp") || strings.HasPrefix(name, "setup_") ||
			slices.ContainsFunc(s.decorators, func(d code) bool { return strings.Contains(d.String(), "autouse=True") })) {
			skips = append(skips, p.runtimeSkips(statements(s.body), nil, 0)...)
		}
	}
	return skips
}

// mark reads a decorator or a pytest mark, which may be a constant's name.
func (p *pythonParser) mark(expr code) []Condition {
	line := expr.at(0).Line
	expr = p.resolve(expr)
	name, open := expr.dotted(0)
	condition := expr.argument(open, 0)
	if condition.is(0, "condition", "=") {
		condition = condition[2:]
	}
	switch name[strings.LastIndex(name, ".")+1:] {
	case "skip":
		return []Condition{always(line)}
	case "skipif", "skipIf":
		if text, ok := condition.literal(); ok {
			condition = newCode(Python, []byte(text))
		}
		return p.skipIf(condition, line)
	case "skipUnless":
		return p.skipUnless(condition, line)
	case "skipUnlessDBFeature":
		return []Condition{is("the database feature "+condition.at(0).Value(), "present").not().skips(line)}
	default:
		return nil
	}
}

// runtimeSkips finds the calls that skip. guard is the line that opens the block.
func (p *pythonParser) runtimeSkips(block []statement, guard code, depth int) []Condition {
	var skips []Condition
	for _, s := range block {
		if s.head.is(0, "def") || s.head.is(0, "class") || depth > maxNesting {
			continue
		}
		skips = append(skips, p.runtimeSkips(statements(s.body), s.head, depth+1)...)
		call, opener := s.head, guard
		if colon := call.index(":"); call.is(0, "if") && colon > 0 {
			call, opener = call[colon+1:], call[:colon+1]
		}
		name, open := call.dotted(call.index("=", "raise") + 1)
		switch name {
		case "pytest.importorskip", "importorskip":
			skips = append(skips, is(call.inside(open).at(0).Value(), "installed").not().skips(call[0].Line))
		case "pytest.skip", "self.skipTest", "unittest.SkipTest", "SkipTest":
			skips = append(skips, p.guarded(opener, call[0].Line)...)
		}
	}
	return skips
}

func (p *pythonParser) guarded(guard code, line int) []Condition {
	switch {
	case len(guard) == 0:
		return []Condition{always(line)}
	case guard.is(0, "if") || guard.is(0, "elif"):
		return p.skipIf(guard.cut(1, len(guard)-1), guard[0].Line)
	default:
		return []Condition{sometimes(line)}
	}
}
