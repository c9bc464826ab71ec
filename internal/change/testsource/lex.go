package testsource

import (
	"slices"
	"strings"
)

// Token is one word, literal, comment or operator.
type Token struct {
	Kind TokenKind
	// Text is the source, with a string's quotes and prefix.
	Text string
	// Offset counts bytes from 0. Line counts from 1, and Column bytes from 0.
	Offset, Line, Column int
}

// TokenKind is the class of a Token.
type TokenKind uint8

// The kinds of Token. Keywords are of kind Word.
const (
	Punct TokenKind = iota
	Word
	Number
	String
	Regexp
	Comment
	// Verbatim is a text without quotes around it, such as a here-document.
	Verbatim
)

// EndLine is the line on which the token ends.
func (t Token) EndLine() int { return t.Line + strings.Count(t.Text, "\n") }

var simpleEscapes = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, "\\`", "`")

// Value is a string without its prefix, quotes and escaped quotes. For any
// other token it is the text.
func (t Token) Value() string {
	start := strings.IndexAny(t.Text, "'\"`")
	if t.Kind != String || start < 0 {
		return t.Text
	}
	text, quote := strings.TrimRight(t.Text[start:], "#"), t.Text[start:start+1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(text, triple) {
		quote = triple
	}
	return simpleEscapes.Replace(strings.TrimSuffix(strings.TrimPrefix(text, quote), quote))
}

// Syntax is how a language writes comments and literals.
type Syntax struct {
	LineComment                   string
	BlockComments, NestedComments bool
	// Literal is asked at each quote and slash, and at each of the Openers. It moves past the literal
	// that starts there and returns its kind, or returns Punct. Without it, strings end on their line.
	Literal func(*Lexer) TokenKind
	Openers string
	// WordEnds are the marks that may end a name.
	WordEnds string
	// Prefixed moves past the string that follows a word such as "r", if there is one.
	Prefixed func(l *Lexer, word string) bool
}

// Lex splits source into tokens, comments included. It accepts any input, and
// drops nothing but white space.
func (s Syntax) Lex(src []byte) []Token {
	l := Lexer{syntax: s, Src: string(src), unclosed: map[byte]int{}}
	var tokens []Token
	line, lineStart := 1, 0
	if strings.HasPrefix(l.Src, byteOrderMark) {
		l.Pos, lineStart = len(byteOrderMark), len(byteOrderMark)
	}
	for l.Pos < len(l.Src) {
		start := l.Pos
		if strings.IndexByte(" \t\r\n\f\v", l.Src[start]) >= 0 && !l.atHeredoc() {
			l.Pos++
		} else {
			kind := l.scan()
			token := Token{Kind: kind, Text: l.Src[start:l.Pos], Offset: start, Line: line, Column: start - lineStart}
			tokens = append(tokens, token)
			if kind != Comment {
				l.Previous = token
			}
		}
		if last := strings.LastIndexByte(l.Src[start:l.Pos], '\n'); last >= 0 {
			line, lineStart = line+strings.Count(l.Src[start:l.Pos], "\n"), start+last+1
		}
	}
	return tokens
}

const byteOrderMark = "\xef\xbb\xbf"

var operators = []string{"===", "!==", "...", "==", "!=", "<=", ">=", "&&", "||", "=>", "->", "::", ":=", "?.", "??"}

// Lexer is a position in a source.
type Lexer struct {
	syntax   Syntax
	Src      string
	Pos      int
	Previous Token
	// unclosed holds, for each quote, how far a search for its partner came to
	// nothing. It keeps a line full of stray quotes from being searched again and again.
	unclosed map[byte]int
	// heredocs holds the closing words of the here-documents that begin after this line.
	heredocs []string
}

// Heredoc notes that the lines after this one are text, up to one that starts with the word.
func (l *Lexer) Heredoc(closing string) { l.heredocs = append(l.heredocs, closing) }

func (l *Lexer) atHeredoc() bool { return len(l.heredocs) > 0 && l.At("\n") }

// heredoc takes the line break before the text too, so that the token belongs to the line that opened it.
func (l *Lexer) heredoc() TokenKind {
	closing := l.heredocs[0]
	l.heredocs = l.heredocs[1:]
	for line := range strings.Lines(l.Src[l.Pos:]) {
		rest, closes := strings.CutPrefix(strings.TrimLeft(line, " \t"), closing)
		if closes && (rest == "" || !IsWordByte(rest[0])) {
			l.Pos += len(line) - len(rest)
			break
		}
		l.Pos += len(line)
	}
	return Verbatim
}

// RestOfLine moves to the end of the line, which is a comment.
func (l *Lexer) RestOfLine() TokenKind {
	for l.Pos < len(l.Src) && !l.At("\n") && !l.At("\r\n") {
		l.Pos++
	}
	return Comment
}

// At reports whether the source goes on with this text.
func (l *Lexer) At(prefix string) bool { return strings.HasPrefix(l.Src[l.Pos:], prefix) }

// scan moves past one token, always by a byte or more.
func (l *Lexer) scan() TokenKind {
	c := l.Src[l.Pos]
	switch {
	case l.atHeredoc():
		return l.heredoc()
	case l.syntax.LineComment != "" && l.At(l.syntax.LineComment):
		return l.RestOfLine()
	case l.syntax.BlockComments && l.At("/*"):
		l.blockComment()
		return Comment
	case IsWordByte(c):
		return l.word()
	case strings.IndexByte("\"'`/", c) >= 0, strings.IndexByte(l.syntax.Openers, c) >= 0:
		literal := (*Lexer).InlineString
		if l.syntax.Literal != nil {
			literal = l.syntax.Literal
		}
		if kind := literal(l); kind != Punct {
			return kind
		}
	}
	if i := slices.IndexFunc(operators, l.At); i >= 0 {
		l.Pos += len(operators[i])
	} else {
		l.Pos++
	}
	return Punct
}

// IsWordByte reports whether a name may hold the byte.
func IsWordByte(c byte) bool {
	isLetter := c|0x20 >= 'a' && c|0x20 <= 'z'
	return c == '_' || c == '$' || c >= 0x80 || isDigit(c) || isLetter
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func (l *Lexer) word() TokenKind {
	start, number := l.Pos, isDigit(l.Src[l.Pos])
	atFraction := func() bool { return number && l.At(".") && l.Pos+1 < len(l.Src) && isDigit(l.Src[l.Pos+1]) }
	for l.Pos < len(l.Src) && (IsWordByte(l.Src[l.Pos]) || atFraction()) {
		l.Pos++
	}
	switch {
	case number:
		return Number
	case l.syntax.Prefixed != nil && l.syntax.Prefixed(l, l.Src[start:l.Pos]):
		return String
	case l.Pos < len(l.Src) && strings.IndexByte(l.syntax.WordEnds, l.Src[l.Pos]) >= 0:
		l.Pos++
	}
	return Word
}

func (l *Lexer) blockComment() {
	l.Pos += 2
	for depth := 1; depth > 0 && l.Pos < len(l.Src); l.Pos++ {
		if l.At("*/") {
			depth, l.Pos = depth-1, l.Pos+1
		} else if l.syntax.NestedComments && l.At("/*") {
			depth, l.Pos = depth+1, l.Pos+1
		}
	}
}

// InlineString moves past a string that ends on its line. It stays put, and returns Punct, where none starts.
func (l *Lexer) InlineString() TokenKind {
	quote := l.Src[l.Pos]
	if quote == '/' || l.Pos < l.unclosed[quote] {
		return Punct
	}
	end := l.Pos + 1
	for ; end < len(l.Src) && l.Src[end] != '\n'; end++ {
		switch {
		case strings.HasPrefix(l.Src[end:], "\\\r\n"):
			end += 2
		case l.Src[end] == '\\':
			end++
		case l.Src[end] == quote:
			l.Pos = end + 1
			return String
		}
	}
	l.unclosed[quote] = end
	return Punct
}

// Until moves past a string that opens with so many bytes, and may span lines.
func (l *Lexer) Until(opening int, closing string, escapes bool) TokenKind {
	l.Pos += opening
	for l.Pos < len(l.Src) && !l.At(closing) {
		if escapes && l.At(`\`) {
			l.Pos++
		}
		l.Pos++
	}
	l.Pos = min(l.Pos+len(closing), len(l.Src))
	return String
}
