package js

import (
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/coverage"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/js/istanbul"
)

var measuring = tool.Measuring{
	Reports: []coverage.Format{istanbul.Report},
	Tables:  []*console.Format{istanbul.Table},
	Languages: []tool.Measured{{
		Language: Language, Statements: measuredLines,
		Advice:      "Run the tests with coverage, and upload `lcov.info` or `coverage-final.json` as an artifact named `coverage`.",
		LocalAdvice: "Run the tests with `--coverage`, or under `c8`.",
	}},
	Pages:     "lcov-report",
	Generated: `.*(?:\.min|_pb)\.[cm]?[jt]s`,
}

// measuredLines returns about the lines on which Istanbul sees a statement start.
func measuredLines(src []byte) (lines []int, ok bool) {
	s := statementLines{}
	s.block(syntax.Code(src))
	return s, true
}

type statementLines []int

// block reads a list of statements.
func (s *statementLines) block(c testsource.Code) {
	const (
		modifiers words.List = "export default async abstract"
		// What these begin is never executed, and what headers begin only holds statements.
		types   words.List = "import type interface declare { *"
		headers words.List = "function class else catch finally case default namespace ;"
	)
	for len(c) > 0 {
		statement := c[:statementEnd(c)]
		c = c[len(statement):]
		word := 0
		for modifiers.Has(statement.At(word).Text) && !statement.Is(word+1, ":") {
			word++
		}
		switch first := statement.At(word).Text; {
		case types.Has(first) && !words.List("( . = :").Has(statement.At(word+1).Text) && (word > 0 || first != "{"):
			continue
		case !headers.Has(first):
			*s = append(*s, statement[0].Line)
		}
		s.inner(statement)
	}
}

// inner finds the blocks and the bodies of arrow functions inside a statement.
func (s *statementLines) inner(c testsource.Code) {
	for i := 0; i < len(c); i = c.After(i) {
		switch {
		case c.Is(i, "{") && opensBlock(c, i):
			s.block(c.Inside(i))
		case c.Is(i, "=>") && i+1 < len(c) && !c.Is(i+1, "{"):
			*s = append(*s, c[i+1].Line)
		default:
			s.inner(c.Inside(i))
		}
	}
}

// opensBlock tells a block from an object, a type and the body of a class.
func opensBlock(c testsource.Code, brace int) bool {
	if brace == 0 {
		return false
	}
	if words.List(") => else try catch finally do static").Has(c[brace-1].Text) {
		return true
	}
	// A function's body after its result's type, or that of a case.
	for i := brace - 1; i > 0 && !c.Is(i, "=") && c[i].Line == c[brace].Line; i-- {
		if c.Is(i-1, ")", ":") {
			return i < brace-1
		}
	}
	return c.Is(0, "case") || c.Is(0, "default", ":")
}

// statementEnd ends a statement at a semicolon, or at the end of a line that the next does not continue.
// The body of an if without braces counts as a statement of its own, as it does for Istanbul.
func statementEnd(c testsource.Code) int {
	const (
		leadsOn words.List = "= , . ?. ? : + - * / % & | && || ?? => === !== == != < <= >= extends"
		goesOn  words.List = "= , . ?. ? : + - * / % & | && || ?? => === !== == != < > <= >= { extends implements"
	)
	isLabel := c.Is(0, "case") || c.Is(0, "default")
	for i := c.After(0); i < len(c); i = c.After(i) {
		last := c[i-1]
		continues := leadsOn.Has(last.Text) && (!isLabel || last.Text != ":") || goesOn.Has(c[i].Text)
		if last.Text == ";" || c[i].Line > last.EndLine() && !continues {
			return i
		}
	}
	return len(c)
}
