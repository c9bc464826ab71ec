package rust

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
)

type rustParser struct{ testsource.File }

func parseSource(_ string, src []byte) testsource.File {
	c := syntax.Code(src)
	var p rustParser
	for i := 0; c.Is(i, "#", "!", "["); i = c.After(i + 2) {
		p.Skips = append(p.Skips, rustSkips(c.Inside(i+2))...)
	}
	p.items(c, testsource.Scope{}.With(p.Skips...))
	return p.File
}

func (p *rustParser) items(c testsource.Code, outer testsource.Scope) {
	for len(c) > 0 && len(outer.Suites) < testsource.MaxNesting {
		end := c.Index("{", ";")
		if end < 0 {
			return
		}
		if c.Index("use", "{", ";") < end {
			p.readUse(c.Cut(c.Index("use")+1, c.After(end)))
		} else {
			p.item(c.Cut(0, c.After(end)), end, outer)
		}
		c = c.From(c.After(end))
	}
}

// readUse records "a::b" as it is, and "a::{b, c}" as "a::b" and "a::c".
func (p *rustParser) readUse(c testsource.Code) {
	end := c.Index("{", ";", "as")
	prefix := c.Cut(0, end).Brief()
	if !c.Is(end, "{") {
		p.Imports = append(p.Imports, prefix)
	}
	for _, item := range c.Inside(end).Split(",") {
		p.Imports = append(p.Imports, prefix+item.At(0).Text)
	}
}

// item reads a module or a function whose body opens at the index open.
func (p *rustParser) item(c testsource.Code, open int, outer testsource.Scope) {
	for c.Is(0, "#", "!") {
		open -= c.After(2)
		c = c.From(c.After(2))
	}
	isTest := false
	for i := 0; c.Is(i, "#", "["); i = c.After(i + 1) {
		attribute := c.Inside(i + 1)
		name := attribute.At(len(attribute) - 1).Text
		if arguments := attribute.Index("("); arguments > 0 {
			name = attribute[arguments-1].Text
		}
		cases := name == "rstest" || name == "test_case"
		isTest = isTest || cases || name == "test" || strings.HasSuffix(name, "_test")
		outer.Parametrized = outer.Parametrized || cases
		outer = outer.With(rustSkips(attribute)...)
	}
	keyword := c.Index("mod", "fn")
	name := c.At(keyword + 1).Text
	if c.Is(keyword, "fn") && isTest {
		p.Tests = append(p.Tests, outer.Test(name, c, keyword+1))
	} else if c.Is(keyword, "mod") && c.Is(open, "{") {
		p.Suites = append(p.Suites, testsource.Suite{Name: name, Span: c.Span()})
		p.items(c.Inside(open), outer.Enter(name))
	}
}

func rustSkips(attribute testsource.Code) []testsource.Condition {
	line, condition := attribute.At(0).Line, attribute.Argument(1, 0)
	switch {
	case attribute.Is(0, "ignore"):
		return []testsource.Condition{{Line: line, Text: "skipped unless cargo test is given --ignored"}}
	case attribute.Is(0, "cfg", "(", "any", "(", ")"), attribute.Is(0, "cfg", "(", "false", ")"):
		return []testsource.Condition{testsource.Always(line)}
	case attribute.Is(0, "cfg_attr") && attribute.Argument(1, 1).Is(0, "ignore"):
		return []testsource.Condition{rustConfig(condition).Skips(line)}
	case attribute.Is(0, "cfg") && condition.Brief() != "test":
		return []testsource.Condition{rustConfig(condition).Not().Skips(line)}
	default:
		return nil
	}
}

func rustConfig(c testsource.Code) testsource.Clause {
	negated := false
	for c.Is(0, "not", "(") {
		c, negated = c.Inside(1), !negated
	}
	if c.Is(0, "all", "(", "test", ",") && len(c.Inside(1).Split(",")) == 2 {
		c = c.Argument(1, 1)
	}
	result := testsource.Is("cfg("+c.Brief()+")", "set")
	if c.Is(0, "feature", "=") {
		result = testsource.Is("the feature "+c.At(2).Value(), "on")
	} else if slices.Contains([]string{"windows", "unix", "target_os"}, c.At(0).Text) {
		result = testsource.Is("the platform", c[len(c)-1].Value())
	}
	if negated {
		return result.Not()
	}
	return result
}
