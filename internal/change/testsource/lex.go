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

// Lex splits source into tokens, comments included. It accepts any input, and
// drops nothing but white space.
func Lex(language Language, src []byte) []Token {
	l := lexer{language: language, src: string(src), unclosed: map[byte]int{}}
	var tokens []Token
	line, lineStart := 1, 0
	if strings.HasPrefix(l.src, byteOrderMark) {
		l.pos, lineStart = len(byteOrderMark), len(byteOrderMark)
	}
	for l.pos < len(l.src) {
		start := l.pos
		if strings.IndexByte(" \t\r\n\f\v", l.src[start]) >= 0 {
			l.pos++
		} else {
			kind := l.scan()
			token := Token{Kind: kind, Text: l.src[start:l.pos], Offset: start, Line: line, Column: start - lineStart}
			tokens = append(tokens, token)
			if kind != Comment {
				l.previous = token
			}
		}
		if last := strings.LastIndexByte(l.src[start:l.pos], '\n'); last >= 0 {
			line, lineStart = line+strings.Count(l.src[start:l.pos], "\n"), start+last+1
		}
	}
	return tokens
}

const (
	byteOrderMark = "\xef\xbb\xbf"
	// maxInlineLiteral bounds the search for a regular expression's end, which
	// is repeated for each slash on a line.
	maxInlineLiteral = 1000
)

var (
	operators      = []string{"===", "!==", "...", "==", "!=", "<=", ">=", "&&", "||", "=>", "->", "::", ":=", "?.", "??"}
	beforeOperand  = []string{"return", "typeof", "case", "in", "of", "from", "import", "else", "await", "yield", "void"}
	stringPrefixes = []string{"r", "b", "f", "u", "t", "c", "rb", "br", "fr", "rf", "cr"}
)

type lexer struct {
	language Language
	src      string
	pos      int
	previous Token
	// unclosed holds, for each quote, how far a search for its partner came to
	// nothing. It keeps a line full of stray quotes from being searched again and again.
	unclosed map[byte]int
}

func (l *lexer) at(prefix string) bool { return strings.HasPrefix(l.src[l.pos:], prefix) }

// scan moves past one token, always by a byte or more.
func (l *lexer) scan() TokenKind {
	c := l.src[l.pos]
	switch {
	case l.language == Python && c == '#', l.language != Python && l.at("//"):
		for l.pos < len(l.src) && !l.at("\n") && !l.at("\r\n") {
			l.pos++
		}
		return Comment
	case l.language != Python && l.at("/*"):
		l.blockComment()
		return Comment
	case isWordByte(c):
		return l.word()
	case (c == '"' || c == '\'' || c == '`') && l.quoted():
		return String
	case c == '/' && l.language == JavaScript && l.expectsOperand() && l.regexp():
		return Regexp
	}
	if i := slices.IndexFunc(operators, l.at); i >= 0 {
		l.pos += len(operators[i])
	} else {
		l.pos++
	}
	return Punct
}

func isWordByte(c byte) bool {
	return c == '_' || c == '$' || c >= 0x80 || isDigit(c) || c|0x20 >= 'a' && c|0x20 <= 'z'
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func (l *lexer) word() TokenKind {
	start, number := l.pos, isDigit(l.src[l.pos])
	for l.pos < len(l.src) && (isWordByte(l.src[l.pos]) ||
		number && l.at(".") && l.pos+1 < len(l.src) && isDigit(l.src[l.pos+1])) {
		l.pos++
	}
	if number {
		return Number
	}
	prefix := strings.ToLower(l.src[start:l.pos])
	if l.language != Python && l.language != Rust || !slices.Contains(stringPrefixes, prefix) {
		return Word
	}
	if l.language == Rust && strings.HasSuffix(prefix, "r") {
		rest := strings.TrimLeft(l.src[l.pos:], "#")
		if !strings.HasPrefix(rest, `"`) {
			return Word
		}
		hashes := l.src[l.pos : len(l.src)-len(rest)]
		l.pos += len(hashes) + 1
		l.until(`"`+hashes, false)
		return String
	}
	if (l.at(`"`) || l.at("'")) && l.quoted() {
		return String
	}
	return Word
}

func (l *lexer) blockComment() {
	l.pos += 2
	for depth := 1; depth > 0 && l.pos < len(l.src); l.pos++ {
		if l.at("*/") {
			depth, l.pos = depth-1, l.pos+1
		} else if l.language == Rust && l.at("/*") {
			depth, l.pos = depth+1, l.pos+1
		}
	}
}

// quoted moves past a string. It stays put at a quote that opens none: a
// lifetime, or an apostrophe in JSX text.
func (l *lexer) quoted() bool {
	quote := l.src[l.pos : l.pos+1]
	switch triple := strings.Repeat(quote, 3); {
	case l.language == Python && l.at(triple):
		l.pos += 3
		l.until(triple, true)
	case l.language == JavaScript && quote == "`":
		l.template(0)
	case l.language == Go && quote == "`", l.language == Rust && quote == `"`:
		l.pos++
		l.until(quote, l.language == Rust)
	case l.language == Rust && l.atLifetime(),
		l.language == JavaScript && l.pos > 0 && isWordByte(l.src[l.pos-1]) && !l.expectsOperand():
		return false
	default:
		return l.inlineString()
	}
	return true
}

func (l *lexer) atLifetime() bool {
	end := l.pos + 1
	for end < len(l.src) && isWordByte(l.src[end]) {
		end++
	}
	return end > l.pos+1 && !strings.HasPrefix(l.src[end:], "'")
}

func (l *lexer) inlineString() bool {
	quote := l.src[l.pos]
	if l.pos < l.unclosed[quote] {
		return false
	}
	end := l.pos + 1
	for ; end < len(l.src) && l.src[end] != '\n'; end++ {
		switch {
		case strings.HasPrefix(l.src[end:], "\\\r\n"):
			end += 2
		case l.src[end] == '\\':
			end++
		case l.src[end] == quote:
			l.pos = end + 1
			return true
		}
	}
	l.unclosed[quote] = end
	return false
}

func (l *lexer) until(closing string, escapes bool) {
	for l.pos < len(l.src) && !l.at(closing) {
		if escapes && l.at(`\`) {
			l.pos++
		}
		l.pos++
	}
	l.pos = min(l.pos+len(closing), len(l.src))
}

// template moves past a template literal, with the code and the templates inside it.
func (l *lexer) template(nesting int) {
	braces := 0
	for l.pos++; l.pos < len(l.src); {
		switch {
		case l.at(`\`):
			l.pos++
		case l.at("`") && (braces == 0 || nesting == maxNesting):
			l.pos++
			return
		case l.at("`"):
			l.template(nesting + 1)
			continue
		case braces > 0 && (l.at("'") || l.at(`"`)) && l.inlineString():
			continue
		case braces == 0 && l.at("${"):
			braces, l.pos = 1, l.pos+1
		case braces > 0 && l.at("{"):
			braces++
		case braces > 0 && l.at("}"):
			braces--
		}
		l.pos++
	}
	l.pos = len(l.src)
}

// expectsOperand tells a regular expression from a division or a closing JSX tag.
func (l *lexer) expectsOperand() bool {
	if l.previous.Kind == Punct {
		return !slices.Contains([]string{")", "]", "}", "<"}, l.previous.Text)
	}
	return slices.Contains(beforeOperand, l.previous.Text)
}

func (l *lexer) regexp() bool {
	inClass := false
	for end := l.pos + 1; end < min(len(l.src), l.pos+maxInlineLiteral) && l.src[end] != '\n'; end++ {
		switch c := l.src[end]; {
		case c == '\\':
			end++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			l.pos = end + 1
			return true
		}
	}
	return false
}
