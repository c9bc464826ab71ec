package swift

import (
	"slices"
	"strconv"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/words"
)

var syntax = testsource.Syntax{LineComment: "//", BlockComments: true, NestedComments: true, Literal: literal}

func literal(l *testsource.Lexer) testsource.TokenKind {
	before := l.Src[max(0, l.Pos-testsource.MaxNesting):l.Pos]
	hashes := before[len(strings.TrimRight(before, "#")):]
	switch {
	case l.At(`"""`):
		return l.Until(len(`"""`), `"""`+hashes, hashes == "")
	case l.At(`"`) && hashes != "":
		return l.Until(1, `"`+hashes, false)
	default:
		// Backticks hold a name, which may be a sentence.
		return l.InlineString()
	}
}

const typeKeywords words.List = "class struct extension enum actor"

type parser struct{ testsource.File }

func parseSource(_ string, src []byte) testsource.File {
	var p parser
	p.declarations(syntax.Code(src), testsource.Scope{})
	return p.File
}

func (p *parser) declarations(c testsource.Code, outer testsource.Scope) {
	// start is where the attributes of the present declaration begin.
	start, conditions := -1, []testsource.Condition(nil)
	for i := 0; i < len(c) && len(outer.Suites) < testsource.MaxNesting; i = c.After(i) {
		isType := typeKeywords.Has(c[i].Text) && c.At(i+1).Kind == testsource.Word && !words.List("func var let").Has(c.At(i+1).Text)
		isMethod := c.Is(i, "-", "(", "void", ")")
		switch {
		case c.Is(i, "#", "if"):
			condition := c.Within(testsource.Span{Start: c[i].Line, End: c[i].Line}).From(2)
			conditions = append(conditions, testsource.Is(condition.Brief(), "true").Not().Skips(c[i].Line))
		case c.Is(i, "#", "endif") && len(conditions) > 0:
			conditions = conditions[:len(conditions)-1]
		case (c.Is(i, "#", "else") || c.Is(i, "#", "elseif")) && len(conditions) > 0:
			conditions[len(conditions)-1] = testsource.Condition{Line: c[i].Line, Text: "skipped where an earlier #if holds"}
		case c.Is(i, "import") && !c.Is(i-1, "#"):
			p.Imports, start = append(p.Imports, c.At(i+1).Text), -1
		case c.Is(i, "@", "implementation"):
			outer.Suites = []string{c.At(i + 2).Text}
		case c.Is(i, "@") && start < 0:
			start = i
		case c.Is(i, "var"), c.Is(i, "let"), c.Is(i, "{"):
			start = -1
		case isType, isMethod, c.Is(i, "func"):
			if start < 0 || isMethod {
				start = i
			}
			open := c.Find(i, func(j int) bool { return c.Is(j, "{") || c.Is(j, ";") })
			p.declaration(c.Cut(start, c.After(open)), i-start, open-start, outer.With(conditions...))
			start, i = -1, open
		}
	}
}

// declaration reads a type or a function, given the places of its keyword and of its body.
func (p *parser) declaration(c testsource.Code, keyword, open int, scope testsource.Scope) {
	attributes, nameAt := c.Cut(0, keyword), keyword+1
	if c.Is(keyword, "-") {
		nameAt = c.After(keyword + 1)
	}
	name, marked := c.At(nameAt).Value(), false
	var titles []string
	for i := range attributes {
		if attributes.Is(i, "@", "Test") || attributes.Is(i, "@", "Suite") {
			marked, scope = true, withTraits(scope, attributes.Arguments(i+2))
			if title, given := attributes.Argument(i+2, 0).Literal(); given && attributes.Is(i+2, "(") {
				titles = []string{title}
			}
		}
	}
	takesNothing := c.Is(nameAt+1, "(", ")") || c.Is(keyword, "-") && nameAt+1 == open
	switch {
	case !c.Is(open, "{"):
	case typeKeywords.Has(c[keyword].Text):
		before := len(p.Tests)
		if p.declarations(c.Inside(open), scope.Enter(name)); len(p.Tests) > before {
			p.Suites = append(p.Suites, testsource.Suite{Name: name, Span: c.Span()})
		}
	case marked, strings.HasPrefix(name, "test") && takesNothing && len(scope.Suites) > 0:
		test := scope.WithBody(skipsIn(c.Inside(open))).Test(name, c, nameAt)
		// Swift Testing prints a function with the labels of its arguments.
		test.Titles = slices.Concat(titles, []string{name + "(%s)"})
		p.Tests = append(p.Tests, test)
	}
}

// withTraits reads the arguments of @Test or @Suite.
func withTraits(scope testsource.Scope, traits []testsource.Code) testsource.Scope {
	for _, trait := range traits {
		line, condition := trait.At(0).Line, trait.Argument(2, 0).From(2)
		switch {
		case trait.Is(0, "arguments", ":"):
			scope.Parametrized = true
		case trait.Is(0, ".", "enabled", "(", "if"):
			scope = scope.With(skipWhen(condition, false, line))
		case trait.Is(0, ".", "disabled", "(", "if"):
			scope = scope.With(skipWhen(condition, true, line))
		case trait.Is(0, ".", "disabled") && trait.Index("{") < 0:
			scope = scope.With(testsource.Always(line))
		case trait.Is(0, ".", "disabled"), trait.Is(0, ".", "enabled"):
			scope = scope.With(testsource.Sometimes(line))
		}
	}
	return scope
}

// skipsIn finds the calls with which an XCTest skips itself.
func skipsIn(body testsource.Code) (skips []testsource.Condition) {
	for i, piece := range body {
		switch piece.Text {
		case "XCTSkipIf", "XCTSkipUnless":
			skips = append(skips, skipWhen(body.Argument(i+1, 0), piece.Text == "XCTSkipIf", piece.Line))
		case "XCTSkip":
			if i <= 1 {
				return []testsource.Condition{testsource.Always(piece.Line)}
			}
			skips = append(skips, testsource.Sometimes(piece.Line))
		}
		if len(skips) == testsource.MaxNesting {
			break
		}
	}
	return skips
}

// skipWhen is the switch that skips a test when the condition has this value.
func skipWhen(condition testsource.Code, value bool, line int) testsource.Condition {
	clause := testsource.Is(condition.Brief(), "true")
	variable := condition.Index("[")
	isLookup := condition.Is(variable-1, "environment") && condition.Is(variable+4, "nil") && len(condition) == variable+5
	switch {
	case len(condition) == 1 && condition.Is(0, strconv.FormatBool(value)):
		return testsource.Always(line)
	case isLookup && condition.Is(variable+3, "=="):
		clause = testsource.Is(condition[variable+1].Value(), "set").Not()
	case isLookup:
		clause = testsource.Is(condition[variable+1].Value(), "set")
	}
	if !value {
		clause = clause.Not()
	}
	return clause.Skips(line)
}
