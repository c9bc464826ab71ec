package ruby

import (
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
)

var syntax = testsource.Syntax{LineComment: "#", Literal: literal, Openers: "%<=?", WordEnds: "?", Prefixed: func(l *testsource.Lexer, word string) bool {
	// $' and $" are variables.
	isVariable := word == "$" && (l.At("'") || l.At(`"`) || l.At("`") || l.At("/"))
	if isVariable {
		l.Pos++
	}
	return isVariable
}}

var (
	heredocStart = lazyre.New("^<<(?:[~-]?[\"'`]([^\"'`\n]+)[\"'`]|[~-](\\w+)|([A-Z_]\\w*))")
	percentStart = lazyre.New(`^%[qQwWiIrsx]?[(\[{<|!/'"^~@]`)
)

func literal(l *testsource.Lexer) testsource.TokenKind {
	const longestOpening = 80
	ahead := l.Src[l.Pos:min(len(l.Src), l.Pos+longestOpening)]
	switch c := ahead[0]; {
	case c == '"' || c == '`' || c == '\'':
		return delimited(l, 0, c != '\'', testsource.String)
	case c == '=':
		if atMargin := l.Pos == 0 || l.Src[l.Pos-1] == '\n'; atMargin && l.At("=begin") {
			l.Until(1, "\n=end", false)
			return testsource.Comment
		}
	case c == '<' && l.At("<<"):
		if match := heredocStart.FindStringSubmatch(ahead); match != nil && (match[3] == "" || startsValue(l)) {
			l.Heredoc(match[1] + match[2] + match[3])
			l.Pos += len(match[0])
			return testsource.Verbatim
		}
	case c == '<' || !startsValue(l):
	case c == '/':
		return delimited(l, 0, true, testsource.Regexp)
	case c == '%':
		if opening := percentStart.FindString(ahead); opening != "" {
			return delimited(l, len(opening)-1, !strings.ContainsAny(opening, "qwis"), testsource.Verbatim)
		}
	case len(ahead) > 1 && strings.IndexByte("\"'`#/()[]{}", ahead[1]) >= 0:
		// ?" is a character.
		l.Pos += 2
		return testsource.Verbatim
	}
	return testsource.Punct
}

// startsValue tells the "/" of a pattern from that of a division, and so on.
func startsValue(l *testsource.Lexer) bool {
	previous := l.Previous
	gap := l.Src[min(l.Pos, previous.Offset+len(previous.Text)):l.Pos]
	switch {
	case previous.Text == "" || strings.Contains(gap, "\n"):
		return true
	case previous.Text == "def" || previous.Text == "." || previous.Text == ":" && gap == "":
		return false
	case previous.Kind == testsource.Word:
		spaceFollows := l.Pos+1 < len(l.Src) && strings.IndexByte(" =\r\n", l.Src[l.Pos+1]) >= 0
		return gap != "" && (!spaceFollows || words.List("if unless when and or not match").Has(previous.Text))
	default:
		return previous.Kind == testsource.Punct && !words.List(") ] }").Has(previous.Text)
	}
}

// delimited moves past a literal whose delimiter follows so many bytes.
func delimited(l *testsource.Lexer, prefix int, interpolates bool, kind testsource.TokenKind) testsource.TokenKind {
	l.Pos = literalEnd(l.Src, l.Pos+prefix, interpolates, 0)
	return kind
}

func literalEnd(src string, i int, interpolates bool, nesting int) int {
	opening, closing := src[i], src[i]
	if at := strings.IndexByte("([{<", opening); at >= 0 {
		closing = ")]}>"[at]
	}
	depth := 1
	for i++; i < len(src) && depth > 0; i++ {
		switch c := src[i]; {
		case c == '\\':
			i++
		case c == closing:
			depth--
		case c == opening:
			depth++
		case interpolates && nesting < testsource.MaxNesting && strings.HasPrefix(src[i:], "#{"):
			i = interpolationEnd(src, i+2, nesting) - 1
		}
	}
	return min(i, len(src))
}

func interpolationEnd(src string, i, nesting int) int {
	for depth := 1; i < len(src) && depth > 0; i++ {
		switch c := src[i]; c {
		case '{':
			depth++
		case '}':
			depth--
		case '"', '\'':
			if line, _, _ := strings.Cut(src[i+1:min(len(src), i+400)], "\n"); strings.IndexByte(line, c) >= 0 {
				i = literalEnd(src, i, c == '"', nesting+1) - 1
			}
		}
	}
	return i
}

// statement is a logical line, with the lines that are indented under it and its "end".
// Indentation tells the blocks apart more surely than keywords, which may also be modifiers or names.
type statement struct {
	head, body, whole testsource.Code
}

func statements(c testsource.Code) []statement {
	var all []statement
	for start := 0; start < len(c); {
		headEnd := lineEnd(c, start)
		end, bodyEnd := headEnd, headEnd
		for end < len(c) && (c[end].Column > c[start].Column || isClause(c[end]) && c[end].Column == c[start].Column) {
			end = lineEnd(c, end)
			bodyEnd = end
		}
		if c.Is(end, "end") {
			end = lineEnd(c, end)
		}
		all = append(all, statement{head: c[start:headEnd], body: c[headEnd:bodyEnd], whole: c[start:end]}.unfolded())
		start = end
	}
	return all
}

func isClause(p testsource.Piece) bool {
	return words.List("else elsif when in rescue ensure").Has(p.Text)
}

// lineEnd returns the index after the logical line that starts at i.
func lineEnd(c testsource.Code, i int) int {
	for i = c.After(i); i < len(c); i = c.After(i) {
		continued := c.Is(i, ".") || words.List(`\ , . && || and or +`).Has(c[i-1].Text)
		if c[i].Line > c[i-1].EndLine() && !continued {
			return i
		}
	}
	return len(c)
}

// unfolded moves a block that lies within the head into the body.
func (s statement) unfolded() statement {
	last := len(s.head) - 1
	if len(s.body) > 0 {
		return s
	}
	if at := s.head.Index("do", ";"); at > 0 && at < last && s.head.Is(last, "end") {
		s.head, s.body = s.head[:at+1], s.head[at+1:last]
	} else if at := s.head.Index("{"); at > 0 && s.head.After(at) == last+1 && !s.head.Is(at-1, ",") && !s.head.Is(at-1, ":") {
		s.head, s.body = s.head[:at+1], s.head.Inside(at)
	}
	return s
}

// call returns the method that the statement starts with, and its arguments.
func (s statement) call() (method string, arguments []testsource.Code) {
	c := s.head
	if c.Is(0, "::") {
		c = c[1:]
	}
	if c.Is(0, "RSpec", ".") {
		c = c[2:]
	}
	method, rest := c.At(0).Text, c.From(1)
	switch first := rest.At(0); {
	case c.At(0).Kind != testsource.Word, words.List("= . [ == || &&").Has(first.Text):
		return "", nil
	case first.Text == "(":
		return method, rest.Arguments(0)
	}
	if end := rest.Index("do"); end >= 0 {
		rest = rest[:end]
	} else if rest.Is(len(rest)-1, "{") {
		rest = rest[:len(rest)-1]
	}
	return method, rest.Split(",")
}

// hasBlock reports whether the call is given one.
func (s statement) hasBlock() bool {
	return len(s.whole) > len(s.head) || s.head.Index("do", "{", "&") >= 0
}
