package testsource

import (
	"hash/fnv"
	"slices"
	"strings"
)

// maxNesting bounds how deep suites, templates and conditions are followed.
const maxNesting = 32

// code is a run of tokens without comments. Any index may be asked for, so
// that a parser can look ahead in a broken file without checking.
type code []piece

type piece struct {
	Token
	// width is the distance from an opening bracket to the one that closes it.
	width int
}

func newCode(language Language, src []byte) code {
	var c code
	var open []int
	for _, token := range Lex(language, src) {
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
		c = append(c, piece{Token: token})
	}
	return c
}

func (c code) at(i int) piece {
	if i < 0 || i >= len(c) {
		return piece{}
	}
	return c[i]
}

// is reports whether the tokens from i on are exactly these.
func (c code) is(i int, texts ...string) bool {
	for n, text := range texts {
		if c.at(i+n).Text != text {
			return false
		}
	}
	return true
}

func (c code) cut(from, to int) code {
	to = max(0, min(to, len(c)))
	return c[max(0, min(from, to)):to]
}

func (c code) from(i int) code { return c.cut(i, len(c)) }

// after returns the index that follows a token, or the whole bracket that it opens.
func (c code) after(i int) int { return i + c.at(i).width + 1 }

// inside returns what the bracket at i holds.
func (c code) inside(i int) code { return c.cut(i+1, i+c.at(i).width) }

// index finds the first of the texts outside any bracket, or returns -1.
func (c code) index(texts ...string) int {
	for i := 0; i < len(c); i = c.after(i) {
		if slices.Contains(texts, c[i].Text) {
			return i
		}
	}
	return -1
}

// split cuts at the separators outside any bracket. An empty last part is dropped.
func (c code) split(separators ...string) []code {
	var parts []code
	for len(c) > 0 {
		i := c.index(separators...)
		if i < 0 {
			return append(parts, c)
		}
		parts, c = append(parts, c[:i]), c[i+1:]
	}
	return parts
}

// argument returns the nth argument of the call whose bracket is at i.
func (c code) argument(i, n int) code {
	if args := c.inside(i).split(","); n < len(args) {
		return args[n]
	}
	return nil
}

// dotted reads a name such as pytest.mark.skipif, and returns the index after it.
func (c code) dotted(i int) (name string, next int) {
	var parts []string
	for c.at(i).Kind == Word {
		parts, i = append(parts, c[i].Text), i+1
		if !c.is(i, ".") && !c.is(i, "?.") || c.at(i+1).Kind != Word {
			break
		}
		i++
	}
	return strings.Join(parts, "."), i
}

// literal returns the value of code that is one string or number.
func (c code) literal() (string, bool) {
	return c.at(0).Value(), len(c) == 1 && (c[0].Kind == String || c[0].Kind == Number)
}

func (c code) span() Span { return Span{Start: c.at(0).Line, End: c.at(len(c) - 1).EndLine()} }

// String returns the source on one line, cut short if it is long.
func (c code) String() string {
	const limit = 100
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
func (c code) digest(name int) uint64 {
	hash := fnv.New64a()
	for i, p := range c {
		trailing := p.Text == "," && slices.Contains([]string{")", "]", "}"}, c.at(i+1).Text)
		arrow := p.Text == "(" && c.is(i+2, ")", "=>") || p.Text == ")" && c.is(i-2, "(") && c.is(i+1, "=>")
		if i != name && p.Text != ";" && !trailing && !arrow {
			_, _ = hash.Write(append([]byte(strings.ReplaceAll(p.Value(), "\r\n", "\n")), 0, byte(p.Kind)))
		}
	}
	return hash.Sum64()
}
