package native

import (
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
)

var syntax = testsource.Syntax{LineComment: "//", BlockComments: true, Literal: literal, Prefixed: rawString}

func literal(l *testsource.Lexer) testsource.TokenKind {
	separatesDigits := l.At("'") && l.Previous.Kind == testsource.Number && l.Previous.Offset+len(l.Previous.Text) == l.Pos
	if separatesDigits || l.At("`") {
		return testsource.Punct
	}
	return l.InlineString()
}

// rawString moves past R"mark(text)mark".
func rawString(l *testsource.Lexer, prefix string) bool {
	const longestOpening = 18
	if !l.At(`"`) || !words.List("R LR uR UR u8R").Has(prefix) {
		return false
	}
	mark, _, found := strings.Cut(l.Src[l.Pos+1:min(len(l.Src), l.Pos+longestOpening)], "(")
	return found && l.Until(len(mark)+2, ")"+mark+`"`, false) == testsource.String
}

// significantLayout finds what a formatter of other languages may change, but which is code
// here: semicolons, the kind of quotes, and where a preprocessor line ends.
func significantLayout(c testsource.Code) (places []int) {
	for i, piece := range c {
		if piece.Text == ";" || piece.Text[0] == '\'' {
			places = append(places, i)
		} else if startsDirective(c, i) {
			places = append(places, -directiveEnd(c, i))
		}
	}
	return places
}

func startsDirective(c testsource.Code, i int) bool {
	return c.Is(i, "#") && c.At(i-1).Line < c[i].Line
}

func directiveEnd(c testsource.Code, i int) int {
	for i++; i < len(c) && (c[i].Line == c[i-1].EndLine() || c.Is(i-1, `\`) && !c.Is(i, "#")); {
		i++
	}
	return i
}

// The macros that define a test: by a suite and a name, by a title, and by a name alone.
const (
	googleMacros words.List = "TEST TEST_F TEST_P TYPED_TEST TYPED_TEST_P GTEST_TEST"
	titledMacros words.List = "TEST_CASE TEST_CASE_METHOD TEST_CASE_FIXTURE SCENARIO SCENARIO_METHOD TEMPLATE_TEST_CASE " +
		"TEMPLATE_LIST_TEST_CASE TEMPLATE_PRODUCT_TEST_CASE TEST_CASE_TEMPLATE"
	boostMacros words.List = "BOOST_AUTO_TEST_CASE BOOST_FIXTURE_TEST_CASE"
)

type parser struct {
	testsource.File
	// branches has an entry for each open #if: what keeps its present branch from being compiled.
	branches []branch
	// ignored counts the open #if beyond MaxNesting.
	ignored int
}

type branch struct {
	when  testsource.Clause
	skips []testsource.Condition
}

func parseSource(_ string, src []byte) testsource.File {
	c := syntax.Code(src)
	var p parser
	for i, bodyEnd := 0, 0; i < len(c); {
		switch {
		case startsDirective(c, i):
			end := directiveEnd(c, i)
			p.directive(c.Cut(i+1, end))
			i = end
		case i >= bodyEnd && c.Is(i+1, "(") && c.Is(c.After(i+1), "{") && p.test(c.Cut(i, c.After(c.After(i+1)))):
			// The body may hold the #endif of an #if before it, so it is read too.
			i = c.After(i + 1)
			bodyEnd = c.After(i)
		default:
			i++
		}
	}
	return p.File
}

func (p *parser) directive(line testsource.Code) {
	at, rest, last := line.At(0).Line, line.From(1), len(p.branches)-1
	switch word := line.At(0).Text; {
	case word == "include" && rest.At(0).Kind == testsource.String:
		p.Imports = append(p.Imports, rest[0].Value())
	case word == "include":
		p.Imports = append(p.Imports, strings.Trim(rest.Brief(), "<>"))
	case strings.HasPrefix(word, "if") && len(p.branches) == testsource.MaxNesting:
		p.ignored++
	case strings.HasPrefix(word, "if"):
		p.branches = append(p.branches, newBranch(word, rest, at))
	case word == "endif" && p.ignored > 0:
		p.ignored--
	case last < 0 || p.ignored > 0:
	case word == "endif":
		p.branches = p.branches[:last]
	case word == "else" && len(p.branches[last].skips) > 0 && p.branches[last].skips[0].Always:
		p.branches[last].skips = nil
	case word == "else":
		p.branches[last].skips = []testsource.Condition{p.branches[last].when.Skips(at)}
	case strings.HasPrefix(word, "elif"):
		p.branches[last] = newBranch(word, rest, at)
	}
}

func newBranch(directive string, condition testsource.Code, line int) branch {
	when := testsource.Is(condition.Brief(), "true")
	switch {
	case condition.Brief() == "0":
		return branch{when, []testsource.Condition{testsource.Always(line)}}
	case strings.HasSuffix(directive, "ndef"):
		when = testsource.Is(condition.Brief(), "defined").Not()
	case strings.HasSuffix(directive, "def"):
		when = testsource.Is(condition.Brief(), "defined")
	}
	return branch{when, []testsource.Condition{when.Not().Skips(line)}}
}

// hiddenTag keeps a Catch2 test out of a run that does not ask for it.
var hiddenTag = lazyre.New(`\[(?:\.|!hide\])`)

// test reads "MACRO(arguments) { body }", and reports whether that is a test.
func (p *parser) test(c testsource.Code) bool {
	macro, line := strings.TrimPrefix(strings.TrimPrefix(c[0].Text, "CATCH_"), "DOCTEST_"), c[0].Line
	var scope testsource.Scope
	var titles []string
	nameAt, name := 2, c.At(2).Text
	switch {
	case googleMacros.Has(macro) && c.Is(3, ",") && c.Is(5, ")"):
		scope, nameAt, name = scope.Enter(name), 4, c[4].Text
		scope.Parametrized = strings.HasSuffix(macro, "_P") || strings.HasPrefix(macro, "TYPED")
		if strings.HasPrefix(name, "DISABLED_") || strings.HasPrefix(c[2].Text, "DISABLED_") {
			scope = scope.With(testsource.Always(line))
		}
	case titledMacros.Has(macro):
		nameAt = c.Find(2, func(i int) bool { return c[i].Kind == testsource.String })
		if name = titleAt(c, nameAt); name == "" {
			return false
		}
		scope.Parametrized, titles = strings.Contains(macro, "TEMPLATE"), printedTitles(macro, name)
		scope = scope.With(decorations(c.Cut(nameAt+1, c.After(1)-1), line)...)
	case !boostMacros.Has(macro):
		return false
	}
	for _, open := range p.branches {
		scope = scope.With(open.skips...)
	}
	test := scope.WithBody(skipsIn(c.Inside(c.After(1)))).Test(name, c, nameAt)
	test.Titles = titles
	p.Tests = append(p.Tests, test)
	return true
}

// printedTitles allows for a template's type, and for the section that a report puts after a slash.
func printedTitles(macro, title string) []string {
	switch {
	case strings.Contains(macro, "TEMPLATE"):
		return []string{title + " - %s", title + "<%s"}
	case strings.HasPrefix(macro, "SCENARIO"):
		return []string{"Scenario: " + title, "Scenario: " + title + "/%s"}
	default:
		return []string{title + "/%s"}
	}
}

// titleAt joins the strings that stand side by side.
func titleAt(c testsource.Code, i int) string {
	var title strings.Builder
	for ; c.At(i).Kind == testsource.String; i++ {
		title.WriteString(c[i].Value())
	}
	return title.String()
}

var idioms = &testsource.Idioms{Lookups: "getenv"}

// decorations finds the switches in Catch2's tags and doctest's decorators.
func decorations(c testsource.Code, line int) []testsource.Condition {
	for i, piece := range c {
		switch {
		case c.Is(i, "skip", "(", ")"):
			return []testsource.Condition{testsource.Always(line)}
		case c.Is(i, "skip", "("):
			return idioms.Define().SkipIf(c.Inside(i+1), line)
		case piece.Kind == testsource.String && hiddenTag.MatchString(piece.Text):
			return []testsource.Condition{{Line: line, Text: "skipped unless the run asks for it"}}
		}
	}
	return nil
}

// skipsIn finds the calls with which a test skips itself.
func skipsIn(body testsource.Code) (skips []testsource.Condition) {
	guarded := map[int]testsource.Code{}
	for i, piece := range body {
		if body.Is(i, "if", "(") {
			next := body.After(i + 1)
			if body.Is(next, "{") {
				next++
			}
			guarded[next] = body.Inside(i + 1)
		}
		switch {
		case !body.Is(i, "GTEST_SKIP", "(") && !body.Is(i, "SKIP", "("):
		case i == 0:
			skips = append(skips, testsource.Always(piece.Line))
		case guarded[i] != nil:
			skips = append(skips, idioms.Define().SkipIf(withoutNamespace(guarded[i]), piece.Line)...)
		default:
			skips = append(skips, testsource.Sometimes(piece.Line))
		}
	}
	return skips
}

// withoutNamespace lets std::getenv be known as getenv.
func withoutNamespace(c testsource.Code) testsource.Code {
	switch {
	case c.Is(0, "std", "::"):
		return c[2:]
	case c.Is(0, "!", "std", "::"):
		return append(c[:1:1], c[3:]...)
	default:
		return c
	}
}
