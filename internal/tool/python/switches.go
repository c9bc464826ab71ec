package python

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
)

// shared adds what a module's or a class's own statements put on all of its tests.
func (p *pythonParser) shared(scope testsource.Scope, block []statement) testsource.Scope {
	scope = scope.With(p.runtimeSkips(block, nil, 0)...)
	for _, s := range block {
		name := s.head.At(1).Text
		switch {
		case s.head.Is(0, "pytestmark", "="):
			marks := s.head[2:]
			if marks.Is(0, "[") || marks.Is(0, "(") {
				marks = marks.Inside(0)
			}
			for _, mark := range marks.Split(",") {
				scope = p.marked(scope, mark)
			}
		case s.optsOut():
			scope = scope.With(testsource.Condition{Line: s.head[0].Line, Text: "never collected, since __test__ is False", Always: true})
		case s.head.Is(0, "def") && (strings.HasPrefix(name, "setUp") || strings.HasPrefix(name, "setup_") || s.isAutomatic()):
			scope = scope.With(p.runtimeSkips(statements(s.body), nil, 0)...)
		}
	}
	return scope
}

func (s statement) optsOut() bool { return s.head.Is(0, "__test__", "=", "False") }

func (s statement) isFixture() bool {
	return slices.ContainsFunc(s.decorators, func(d testsource.Code) bool { return d.Index("fixture") >= 0 })
}

func (s statement) isAutomatic() bool {
	return slices.ContainsFunc(s.decorators, func(d testsource.Code) bool { return strings.Contains(d.Brief(), "autouse=True") })
}

// readHelpers records the fixtures, functions and named marks that skip.
func (p *pythonParser) readHelpers(block []statement, depth int) {
	for _, s := range block {
		helper := testsource.Helper{Name: s.head.At(1).Text}
		switch {
		case s.head.Is(0, "class") && depth < testsource.MaxNesting:
			p.readHelpers(statements(s.body), depth+1)
		case s.head.Is(1, "=") && !s.head.Is(0, "pytestmark"):
			helper = testsource.Helper{Name: s.head[0].Text, Skips: p.mark(s.head[2:])}
		case !s.head.Is(0, "def"):
		case s.isFixture():
			helper.Skips = p.runtimeSkips(statements(s.body), nil, 0)
			p.fixtures[helper.Name] = helper.Skips
		case !strings.HasPrefix(helper.Name, "test"):
			helper.Skips = p.runtimeSkips(statements(s.body), nil, 0)
		}
		if len(helper.Skips) > 0 {
			p.Helpers = append(p.Helpers, helper)
		}
	}
}

// marked adds what a decorator or a mark says: a tag, a switch, or a waiver for one of its rows.
func (p *pythonParser) marked(scope testsource.Scope, expr testsource.Code) testsource.Scope {
	name, open := p.Resolve(expr).Dotted(0)
	if _, tag, isMark := strings.Cut(name, "mark."); isMark && tag != "parametrize" {
		scope = scope.Tagged(tag)
	}
	rows := expr.Inside(open)
	for i := range rows {
		if !rows.Is(i, "marks", "=") {
			continue
		}
		for _, condition := range p.mark(rows.From(i + 2)) {
			condition.Partial, condition.Always = true, false
			scope = scope.With(condition)
		}
	}
	return scope.With(p.mark(expr)...)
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
	case "xfail", "expectedFailure":
		if len(condition) == 0 || condition.Is(1, "=") {
			return []testsource.Condition{testsource.ExpectedToFail(line)}
		}
		return failing(p.SkipIf(condition, line))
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
		case "pytest.xfail":
			skips = append(skips, failing(p.guarded(opener, call[0].Line))...)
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

// failing turns skips into expected failures on the same conditions.
func failing(skips []testsource.Condition) []testsource.Condition {
	for i, skip := range skips {
		skips[i].Fails, skips[i].Text = true, strings.Replace(strings.TrimPrefix(skip.Text, "always "), "skipped", "expected to fail", 1)
	}
	return skips
}
