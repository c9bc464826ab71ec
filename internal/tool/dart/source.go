package dart

import (
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/words"
)

var syntax = testsource.Syntax{
	LineComment: "//", BlockComments: true, NestedComments: true,
	Literal: func(l *testsource.Lexer) testsource.TokenKind {
		if l.At(`"""`) || l.At(`'''`) {
			return l.Until(len(`"""`), l.Src[l.Pos:l.Pos+len(`"""`)], true)
		}
		return l.InlineString()
	},
	Prefixed: func(l *testsource.Lexer, prefix string) bool {
		for _, quote := range []string{`"""`, `'''`, `"`, `'`} {
			if prefix == "r" && l.At(quote) {
				return l.Until(len(quote), quote, false) == testsource.String
			}
		}
		return false
	},
}

const testFunctions words.List = "test testWidgets blocTest testGoldens goldenTest"

var idioms = &testsource.Idioms{Environments: "Platform.environment", Platforms: "Platform.operatingSystem"}

type parser struct{ testsource.File }

func parseSource(_ string, src []byte) testsource.File {
	c := syntax.Code(src)
	var p parser
	for i := 0; i < len(c); i = c.After(i) {
		switch {
		case c.Is(i, "import") && c.At(i+1).Kind == testsource.String:
			p.Imports = append(p.Imports, c[i+1].Value())
		case c.Is(i, "@", "Skip"):
			p.Skips = append(p.Skips, testsource.Always(c[i].Line))
		case c.Is(i, "@", "TestOn"):
			p.Skips = append(p.Skips, onPlatform(c.Inside(i+2)))
		}
	}
	p.calls(c, testsource.Scope{}.With(p.Skips...))
	return p.File
}

func (p *parser) calls(c testsource.Code, outer testsource.Scope) {
	for i := 0; i < len(c) && len(outer.Suites) < testsource.MaxNesting; i++ {
		isGroup := c.Is(i, "group")
		if !isGroup && !testFunctions.Has(c[i].Text) || c.Is(i-1, ".") {
			continue
		}
		open := afterTypes(c, i+1)
		arguments := c.Arguments(open)
		if len(arguments) < 2 {
			continue
		}
		call, scope := c.Cut(i, c.After(open)), outer.With(switches(arguments)...)
		title := titleOf(arguments[0])
		scope.Parametrized = scope.Parametrized || strings.Contains(title, "$")
		if isGroup {
			p.Suites = append(p.Suites, testsource.Suite{Name: title, Span: call.Span(), Skips: switches(arguments)})
			p.calls(c.Inside(open), scope.Enter(title))
		} else {
			p.Tests = append(p.Tests, scope.Test(title, call, open+1-i))
		}
		i = c.After(open) - 1
	}
}

// afterTypes moves past the <Cubit, State> of a generic call.
func afterTypes(c testsource.Code, i int) int {
	if !c.Is(i, "<") {
		return i
	}
	return i + c.Cut(i, i+testsource.MaxNesting).Index("(")
}

// titleOf joins the strings that stand side by side. Any other expression becomes a placeholder.
func titleOf(argument testsource.Code) string {
	var title strings.Builder
	for _, piece := range argument {
		if piece.Kind != testsource.String {
			return "${" + argument.Brief() + "}"
		}
		title.WriteString(piece.Value())
	}
	return title.String()
}

func switches(arguments []testsource.Code) (skips []testsource.Condition) {
	for _, argument := range arguments {
		switch {
		case argument.Is(0, "skip", ":"):
			skips = append(skips, idioms.Define().SkipIf(argument[2:], argument[0].Line)...)
		case argument.Is(0, "testOn", ":"):
			skips = append(skips, onPlatform(argument[2:]))
		}
	}
	return skips
}

func onPlatform(selector testsource.Code) testsource.Condition {
	return testsource.Is("the platform", selector.At(0).Value()).Not().Skips(selector.At(0).Line)
}
