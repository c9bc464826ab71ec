package python

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
)

// logicalLines cuts code into logical lines.
func logicalLines(c testsource.Code) []testsource.Code {
	var lines []testsource.Code
	start := 0
	for i := 0; i < len(c); {
		i = min(c.After(i), len(c))
		if i == len(c) || c[i].Line > c[i-1].EndLine() && !c.Is(i-1, `\`) {
			lines, start = append(lines, c[start:i]), i
		}
	}
	return lines
}

// statement is a logical line with its decorators and the lines indented under it.
type statement struct {
	decorators []testsource.Code
	head       testsource.Code
	body       []testsource.Code
}

func statements(lines []testsource.Code) []statement {
	var all []statement
	var decorators []testsource.Code
	for i := 0; i < len(lines); {
		head, end := lines[i], i+1
		if head.Is(0, "@") {
			decorators, i = append(decorators, head), end
			continue
		}
		for end < len(lines) && lines[end][0].Column > head[0].Column {
			end++
		}
		if head.Is(0, "async") && len(head) > 1 {
			head = head[1:]
		}
		all = append(all, statement{decorators: decorators, head: head, body: lines[i+1 : end]})
		decorators, i = nil, end
	}
	return all
}

type pythonParser struct {
	testsource.File
	testsource.Definitions
	// fixtures holds the skips of the fixtures that a test may ask for.
	fixtures map[string][]testsource.Condition
}

func parseSource(_ string, src []byte) testsource.File {
	c := syntax.Code(src)
	p := pythonParser{Definitions: idioms.Define(), fixtures: map[string][]testsource.Condition{}}
	lines := logicalLines(c)
	for _, line := range lines {
		p.readImport(line)
		if equals := line.Index("="); line[0].Column == 0 && (equals == 1 || equals > 1 && line.Is(1, ":")) {
			p.Of[line[0].Text] = line[equals+1:]
		}
	}
	module := statements(lines)
	for _, s := range module {
		if s.head.Is(0, "def") && slices.ContainsFunc(s.decorators, func(d testsource.Code) bool { return d.Index("fixture") >= 0 }) {
			p.fixtures[s.head.At(1).Text] = p.runtimeSkips(statements(s.body), nil, 0)
		}
	}
	p.Skips = p.sharedSkips(module)
	p.block(module, testsource.Scope{}.With(p.Skips...), 0)
	return p.File
}

func (p *pythonParser) readImport(line testsource.Code) {
	keyword := line.Index("import")
	if keyword < 0 || keyword > 0 && !line.Is(0, "from") {
		return
	}
	prefix := ""
	if keyword > 0 {
		module := line[1:keyword].Brief()
		p.Imports, prefix = append(p.Imports, module), strings.TrimSuffix(module, ".")+"."
	}
	for _, item := range testsource.Unwrap(line[keyword+1:]).Split(",") {
		if name, _ := item.Dotted(0); name != "" {
			p.Imports = append(p.Imports, prefix+name)
		}
	}
}

func (p *pythonParser) block(block []statement, outer testsource.Scope, depth int) {
	if depth > testsource.MaxNesting {
		return
	}
	for _, s := range block {
		name := s.head.At(1).Text
		switch {
		case s.head.Is(0, "class"):
			if !isTestClass(name, s.head.Inside(2).Brief()) {
				continue
			}
			body, before := statements(s.body), len(p.Tests)
			p.block(body, p.decorate(outer, s).Enter(name).With(p.sharedSkips(body)...), depth+1)
			if len(p.Tests) > before {
				p.Suites = append(p.Suites, testsource.Suite{Name: name, Span: s.source().Span()})
			}
		case !s.head.Is(0, "def"):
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

func (p *pythonParser) function(s statement, outer testsource.Scope) {
	name := s.head[1].Text
	if _, fixture := p.fixtures[name]; fixture {
		return
	}
	own := p.decorate(outer, s)
	for _, parameter := range s.head.Inside(2).Split(",") {
		own = own.With(p.fixtures[parameter.At(0).Text]...)
	}
	own = own.WithBody(p.runtimeSkips(statements(s.body), nil, 0))
	p.Tests = append(p.Tests, own.Test(name, s.source(), len(slices.Concat(s.decorators...))+1))
}

func (s statement) source() testsource.Code {
	return slices.Concat(slices.Concat(s.decorators...), s.head, slices.Concat(s.body...))
}

func (p *pythonParser) decorate(outer testsource.Scope, s statement) testsource.Scope {
	for _, decorator := range s.decorators {
		name, _ := decorator.Dotted(1)
		outer.Parametrized = outer.Parametrized || strings.Contains(name, "parametrize") || strings.Contains(name, "parameterized")
		outer = outer.With(p.mark(decorator[1:])...)
	}
	return outer
}

// sharedSkips returns the switches that a module's or a class's own statements
// put on all of its tests.
func (p *pythonParser) sharedSkips(block []statement) []testsource.Condition {
	skips := p.runtimeSkips(block, nil, 0)
	for _, s := range block {
		if s.head.Is(0, "pytestmark", "=") {
			marks := s.head[2:]
			if marks.Is(0, "[") || marks.Is(0, "(") {
				marks = marks.Inside(0)
			}
			for _, mark := range marks.Split(",") {
				skips = append(skips, p.mark(mark)...)
			}
		}
		name := s.head.At(1).Text
		if s.head.Is(0, "def") && (strings.HasPrefix(name, "setUp") || strings.HasPrefix(name, "setup_") ||
			slices.ContainsFunc(s.decorators, func(d testsource.Code) bool { return strings.Contains(d.Brief(), "autouse=True") })) {
			skips = append(skips, p.runtimeSkips(statements(s.body), nil, 0)...)
		}
	}
	return skips
}

// mark reads a decorator or a pytest mark, which may be a constant's name.
func (p *pythonParser) mark(expr testsource.Code) []testsource.Condition {
	line := expr.At(0).Line
	expr = p.Resolve(expr)
	name, open := expr.Dotted(0)
	condition := expr.Argument(open, 0)
	if condition.Is(0, "condition", "=") {
		condition = condition[2:]
	}
	switch name[strings.LastIndex(name, ".")+1:] {
	case "skip":
		return []testsource.Condition{testsource.Always(line)}
	case "skipif", "skipIf":
		if text, ok := condition.Literal(); ok {
			condition = syntax.Code([]byte(text))
		}
		return p.SkipIf(condition, line)
	case "skipUnless":
		return p.SkipUnless(condition, line)
	case "skipUnlessDBFeature":
		return []testsource.Condition{testsource.Is("the database feature "+condition.At(0).Value(), "present").Not().Skips(line)}
	default:
		return nil
	}
}

// runtimeSkips finds the calls that skip. guard is the line that opens the block.
func (p *pythonParser) runtimeSkips(block []statement, guard testsource.Code, depth int) []testsource.Condition {
	var skips []testsource.Condition
	for _, s := range block {
		if s.head.Is(0, "def") || s.head.Is(0, "class") || depth > testsource.MaxNesting {
			continue
		}
		skips = append(skips, p.runtimeSkips(statements(s.body), s.head, depth+1)...)
		call, opener := s.head, guard
		if colon := call.Index(":"); call.Is(0, "if") && colon > 0 {
			call, opener = call[colon+1:], call[:colon+1]
		}
		name, open := call.Dotted(call.Index("=", "raise") + 1)
		switch name {
		case "pytest.importorskip", "importorskip":
			skips = append(skips, testsource.Is(call.Inside(open).At(0).Value(), "installed").Not().Skips(call[0].Line))
		case "pytest.skip", "self.skipTest", "unittest.SkipTest", "SkipTest":
			skips = append(skips, p.guarded(opener, call[0].Line)...)
		}
	}
	return skips
}

func (p *pythonParser) guarded(guard testsource.Code, line int) []testsource.Condition {
	switch {
	case len(guard) == 0:
		return []testsource.Condition{testsource.Always(line)}
	case guard.Is(0, "if") || guard.Is(0, "elif"):
		return p.SkipIf(guard.Cut(1, len(guard)-1), guard[0].Line)
	default:
		return []testsource.Condition{testsource.Sometimes(line)}
	}
}
