package js

import (
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/words"
)

var syntax = testsource.Syntax{LineComment: "//", BlockComments: true, Literal: literal}

func literal(l *testsource.Lexer) testsource.TokenKind {
	afterWord := l.Pos > 0 && testsource.IsWordByte(l.Src[l.Pos-1])
	switch {
	case l.At("`"):
		skipTemplate(l, 0)
		return testsource.String
	case l.At("/") && expectsOperand(l) && skipRegexp(l):
		return testsource.Regexp
	case afterWord && !expectsOperand(l):
		// An apostrophe in JSX text.
		return testsource.Punct
	default:
		return l.InlineString()
	}
}

// skipTemplate moves past a template literal, with the code and the templates inside it.
func skipTemplate(l *testsource.Lexer, nesting int) {
	braces := 0
	for l.Pos++; l.Pos < len(l.Src); {
		atQuote := l.At("'") || l.At(`"`)
		switch inCode := braces > 0; {
		case l.At(`\`):
			l.Pos++
		case l.At("`") && inCode && nesting < testsource.MaxNesting:
			skipTemplate(l, nesting+1)
			continue
		case l.At("`"):
			l.Pos++
			return
		case inCode && atQuote && l.InlineString() == testsource.String:
			continue
		case !inCode && l.At("${"):
			braces, l.Pos = 1, l.Pos+1
		case inCode && l.At("{"):
			braces++
		case inCode && l.At("}"):
			braces--
		}
		l.Pos++
	}
	l.Pos = len(l.Src)
}

// expectsOperand tells a regular expression from a division or a closing JSX tag.
func expectsOperand(l *testsource.Lexer) bool {
	if l.Previous.Kind == testsource.Punct {
		return !words.List(") ] } <").Has(l.Previous.Text)
	}
	return words.List("return typeof case in of from import else await yield void").Has(l.Previous.Text)
}

func skipRegexp(l *testsource.Lexer) bool {
	// The search for the end is repeated for each slash on a line, so it is bounded.
	const longest = 1000
	inClass := false
	for end := l.Pos + 1; end < min(len(l.Src), l.Pos+longest) && l.Src[end] != '\n'; end++ {
		switch c := l.Src[end]; {
		case c == '\\':
			end++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			l.Pos = end + 1
			return true
		}
	}
	return false
}
