package testsource

import (
	"hash/fnv"
	"math"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/words"
)

// MaxNesting bounds how deep suites, templates and conditions are followed.
const MaxNesting = 32

// Code is a run of tokens without comments. Any index may be asked for, so
// that a parser can look ahead in a broken file without checking.
type Code []Piece

// Piece is a token that knows where its bracket closes.
type Piece struct {
	Token
	// width is the distance from an opening bracket to the one that closes it.
	width int
}

// Code returns the tokens of a source.
func (s Syntax) Code(src []byte) Code {
	var c Code
	var open []int
	for _, token := range s.Lex(src) {
		if token.Kind == Comment {
			continue
		}
		switch token.Text {
		case "(", "[", "{":
			open = append(open, len(c))
		case ")", "]", "}":
			if n := len(open) - 1; n >= 0 {
				c[open[n]].width, open = len(c)-open[n], open[:n]
			}
		}
		c = append(c, Piece{Token: token})
	}
	return c
}

// At returns the token at i, or an empty one beyond either end.
func (c Code) At(i int) Piece {
	if i < 0 || i >= len(c) {
		return Piece{}
	}
	return c[i]
}

// Is reports whether the tokens from i on are exactly these.
func (c Code) Is(i int, texts ...string) bool {
	for n, text := range texts {
		if c.At(i+n).Text != text {
			return false
		}
	}
	return true
}

// Cut is c[from:to], as far as the code goes.
func (c Code) Cut(from, to int) Code {
	to = max(0, min(to, len(c)))
	return c[max(0, min(from, to)):to]
}

// From is c[i:], as far as the code goes.
func (c Code) From(i int) Code { return c.Cut(i, len(c)) }

// After returns the index that follows a token, or the whole bracket that it opens.
func (c Code) After(i int) int { return i + c.At(i).width + 1 }

// Inside returns what the bracket at i holds.
func (c Code) Inside(i int) Code { return c.Cut(i+1, i+c.At(i).width) }

// Index finds the first of the texts outside any bracket, or returns -1.
func (c Code) Index(texts ...string) int {
	for i := 0; i < len(c); i = c.After(i) {
		if slices.Contains(texts, c[i].Text) {
			return i
		}
	}
	return -1
}

// Split cuts at the separators outside any bracket. An empty last part is dropped.
func (c Code) Split(separators ...string) []Code {
	var parts []Code
	for len(c) > 0 {
		i := c.Index(separators...)
		if i < 0 {
			return append(parts, c)
		}
		parts, c = append(parts, c[:i]), c[i+1:]
	}
	return parts
}

// Find returns the index of the first token from start on, outside brackets,
// that stop accepts or that closes a bracket opened before start.
func (c Code) Find(start int, stop func(i int) bool) int {
	for i := start; i < len(c); i = c.After(i) {
		if stop(i) || words.List(") ] }").Has(c[i].Text) {
			return i
		}
	}
	return len(c)
}

// StatementEnd returns the index after the statement that holds start.
func (c Code) StatementEnd(start int) int {
	return c.Find(start, func(i int) bool {
		continued := c.Is(i, ".") || words.List(`\ . = + && || ==`).Has(c.At(i-1).Text)
		onNextLine := i > start && c[i].Line > c[i-1].EndLine()
		return c.Is(i, ";") || onNextLine && !continued
	})
}

// Within returns the tokens that start on the span's lines.
func (c Code) Within(span Span) Code {
	byLine := func(p Piece, line int) int { return p.Line - line }
	start, _ := slices.BinarySearchFunc(c, span.Start, byLine)
	end, _ := slices.BinarySearchFunc(c, span.End+1, byLine)
	return c.Cut(start, end)
}

// Key is equal for code that differs only in layout and kind of quotes.
func (c Code) Key() string {
	var key strings.Builder
	for _, token := range c {
		if token.Kind == String {
			key.WriteByte('"')
		}
		key.WriteString(token.Value() + " ")
	}
	return key.String()
}

// Arguments returns the arguments of the call whose bracket is at i.
func (c Code) Arguments(i int) []Code {
	if !c.Is(i, "(") {
		return nil
	}
	return c.Inside(i).Split(",")
}

// Argument returns the nth argument of the call whose bracket is at i.
func (c Code) Argument(i, n int) Code {
	if args := c.Inside(i).Split(","); n < len(args) {
		return args[n]
	}
	return nil
}

// Dotted reads a name such as a.b.c, and returns the index after it.
func (c Code) Dotted(i int) (name string, next int) {
	var parts []string
	for c.At(i).Kind == Word {
		parts, i = append(parts, c[i].Text), i+1
		if !c.Is(i, ".") && !c.Is(i, "?.") || c.At(i+1).Kind != Word {
			break
		}
		i++
	}
	return strings.Join(parts, "."), i
}

// Literal returns the value of code that is one string or number.
func (c Code) Literal() (string, bool) {
	return c.At(0).Value(), len(c) == 1 && (c[0].Kind == String || c[0].Kind == Number)
}

// Span returns the lines that the code is on.
func (c Code) Span() Span { return Span{Start: c.At(0).Line, End: c.At(len(c) - 1).EndLine()} }

// String returns the source on one line.
func (c Code) String() string { return c.text(math.MaxInt) }

// Brief is String, cut short if it is long.
func (c Code) Brief() string { return c.text(100) }

func (c Code) text(limit int) string {
	var text strings.Builder
	for i, p := range c {
		if text.Len()+len(p.Text) > limit {
			return text.String() + " ..."
		}
		if i > 0 && p.Offset > c[i-1].Offset+len(c[i-1].Text) {
			text.WriteByte(' ')
		}
		text.WriteString(strings.Join(strings.Fields(p.Text), " "))
	}
	return text.String()
}

// digest hashes what a formatter leaves alone: not spacing, comments, the kind
// of quotes, semicolons, trailing commas, or the brackets around a lone word.
// The token at the index name is left out too.
func (c Code) digest(name int) uint64 {
	hash := fnv.New64a()
	for i, p := range c {
		trailing := p.Text == "," && slices.Contains([]string{")", "]", "}"}, c.At(i+1).Text)
		opensArrow := p.Text == "(" && c.Is(i+2, ")", "=>")
		closesArrow := c.Is(i-2, "(") && c.Is(i, ")", "=>")
		if i != name && p.Text != ";" && !trailing && !opensArrow && !closesArrow {
			_, _ = hash.Write(append([]byte(strings.ReplaceAll(p.Value(), "\r\n", "\n")), 0, byte(p.Kind)))
		}
	}
	return hash.Sum64()
}
