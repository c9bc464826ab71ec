package testsource

import (
	"slices"
	"strings"
)

type rustParser struct{ File }

func parseRust(c code) File {
	var p rustParser
	for i := 0; c.is(i, "#", "!", "["); i = c.after(i + 2) {
		p.Skips = append(p.Skips, rustSkips(c.inside(i+2))...)
	}
	p.items(c, scope{}.with(p.Skips...))
	return p.File
}

func (p *rustParser) items(c code, outer scope) {
	for len(c) > 0 && len(outer.suites) < maxNesting {
		end := c.index("{", ";")
		if end < 0 {
			return
		}
		if c.index("use", "{", ";") < end {
			p.readUse(c.cut(c.index("use")+1, c.after(end)))
		} else {
			p.item(c.cut(0, c.after(end)), end, outer)
		}
		c = c.from(c.after(end))
	}
}

// readUse records "a::b" as it is, and "a::{b, c}" as "a::b" and "a::c".
func (p *rustParser) readUse(c code) {
	end := c.index("{", ";", "as")
	prefix := c.cut(0, end).String()
	if !c.is(end, "{") {
		p.Imports = append(p.Imports, prefix)
	}
	for _, item := range c.inside(end).split(",") {
		p.Imports = append(p.Imports, prefix+item.at(0).Text)
	}
}

// item reads a module or a function whose body opens at the index open.
func (p *rustParser) item(c code, open int, outer scope) {
	for c.is(0, "#", "!") {
		open -= c.after(2)
		c = c.from(c.after(2))
	}
	isTest := false
	for i := 0; c.is(i, "#", "["); i = c.after(i + 1) {
		attribute := c.inside(i + 1)
		name := attribute.at(len(attribute) - 1).Text
		if arguments := attribute.index("("); arguments > 0 {
			name = attribute[arguments-1].Text
		}
		cases := name == "rstest" || name == "test_case"
		isTest = isTest || cases || name == "test" || strings.HasSuffix(name, "_test")
		outer.parametrized = outer.parametrized || cases
		outer = outer.with(rustSkips(attribute)...)
	}
	keyword := c.index("mod", "fn")
	name := c.at(keyword + 1).Text
	if c.is(keyword, "fn") && isTest {
		p.Tests = append(p.Tests, outer.test(name, c, keyword+1))
	} else if c.is(keyword, "mod") && c.is(open, "{") {
		p.Suites = append(p.Suites, Suite{Name: name, Span: c.span()})
		p.items(c.inside(open), outer.enter(name))
	}
}

func rustSkips(attribute code) []Condition {
	line, condition := attribute.at(0).Line, attribute.argument(1, 0)
	switch {
	case attribute.is(0, "ignore"):
		return []Condition{{Line: line, Text: "skipped unless cargo test is given --ignored"}}
	case attribute.is(0, "cfg_attr") && attribute.argument(1, 1).is(0, "ignore"):
		return []Condition{rustConfig(condition).skips(line)}
	case attribute.is(0, "cfg") && condition.String() != "test":
		return []Condition{rustConfig(condition).not().skips(line)}
	default:
		return nil
	}
}

func rustConfig(c code) clause {
	negated := false
	for c.is(0, "not", "(") {
		c, negated = c.inside(1), !negated
	}
	if c.is(0, "all", "(", "test", ",") && len(c.inside(1).split(",")) == 2 {
		c = c.argument(1, 1)
	}
	result := is("cfg("+c.String()+")", "set")
	if c.is(0, "feature", "=") {
		result = is("the feature "+c.at(2).Value(), "on")
	} else if slices.Contains([]string{"windows", "unix", "target_os"}, c.at(0).Text) {
		result = is("the platform", c[len(c)-1].Value())
	}
	if negated {
		return result.not()
	}
	return result
}
