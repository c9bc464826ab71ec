package python

import (
	"path"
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

func parseSource(file string, src []byte) testsource.File {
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
	p.readHelpers(module, 0)
	whole := p.shared(testsource.Scope{}, module)
	p.Skips = whole.Skips
	if path.Base(file) == "conftest.py" {
		p.Helpers = append(p.Helpers, testsource.Helper{Skips: slices.Concat(whole.Skips, whole.Waivers)})
	}
	p.block(module, whole, 0)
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
	for i, s := range block {
		name := s.head.At(1).Text
		switch {
		case s.head.Is(0, "class"):
			body, before := statements(s.body), len(p.Tests)
			if !isTestClass(name, s.head.Inside(2).Brief()) || slices.ContainsFunc(body, statement.optsOut) {
				continue
			}
			p.block(body, p.class(p.decorate(outer, s), s, body).With(shadowing(name, block[i+1:])...).Enter(name), depth+1)
			if len(p.Tests) > before {
				p.Suites = append(p.Suites, testsource.Suite{Name: name, Span: s.source().Span()})
			}
		case s.head.Is(0, "if", "False", ":") || s.head.Is(0, "if", "0", ":"):
			p.block(statements(s.body), outer.With(testsource.Always(s.head[0].Line)), depth+1)
		case s.head.Is(0, "del") || s.head.Is(1, "=", "None") || s.head.Is(1, ".", "__test__", "=", "False"):
			p.forget(s.head, outer)
		case s.head.Is(0, "if") && len(s.body) > 0:
			p.block(statements(s.body), outer.With(testsource.Hiding(p.SkipUnless(s.head.Cut(1, len(s.head)-1), s.head[0].Line))...), depth+1)
		case !s.head.Is(0, "def"):
			p.block(statements(s.body), outer, depth+1)
		case strings.HasPrefix(name, "test"):
			p.function(s, outer.With(shadowing(name, block[i+1:])...))
		}
	}
}

// class returns what a class hands down to its tests.
func (p *pythonParser) class(outer testsource.Scope, s statement, body []statement) testsource.Scope {
	own := p.shared(outer, body)
	if len(s.head.Inside(2)) > 0 {
		return own
	}
	own.Framework = string(Pytest)
	if i := slices.IndexFunc(body, func(member statement) bool { return member.head.Is(0, "def", "__init__") }); i >= 0 {
		own = own.With(testsource.Condition{Line: body[i].head[0].Line, Text: "never collected, since its class has a constructor", Always: true, Hides: true})
	}
	return own
}

// shadowing finds a later definition that takes a name over. A run still shows the name.
func shadowing(name string, later []statement) []testsource.Condition {
	i := slices.IndexFunc(later, func(s statement) bool { return s.head.Is(0, "def", name) || s.head.Is(0, "class", name) })
	if i < 0 {
		return nil
	}
	return []testsource.Condition{{Line: later[i].head[0].Line, Text: "shadowed by a later definition of its name", Always: true, Partial: true}}
}

// forget drops the tests that a later statement unbinds.
func (p *pythonParser) forget(unbinding testsource.Code, scope testsource.Scope) {
	p.Tests = slices.DeleteFunc(p.Tests, func(test testsource.Test) bool {
		names, depth := append(slices.Clip(test.Suites), test.Name), len(scope.Suites)
		return len(names) > depth && slices.Equal(names[:depth], scope.Suites) && unbinding.Index(names[depth]) >= 0
	})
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
	if len(own.Suites) == 0 {
		own.Framework = string(Pytest)
	}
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
		outer = p.marked(outer, decorator[1:])
	}
	return outer
}
