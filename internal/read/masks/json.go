package masks

import (
	"bytes"
	"encoding/json"

	"github.com/greenproof/greenproof/internal/read/text"
)

// json restores a line that ends in a JSON object. The grammar tells which mark
// each mask is, and the result counts only if it is well-formed.
func (r *Restorer) json(line []byte) ([]byte, bool) {
	start := bytes.Index(line, []byte(`":`))
	if start < 0 || !bytes.HasSuffix(line, maskBytes) && line[len(line)-1] != '}' {
		return nil, false
	}
	switch before := line[:max(0, bytes.LastIndexByte(line[:start], '"'))]; {
	case bytes.HasSuffix(before, maskBytes):
		start = len(before) - len(mask)
	case bytes.HasSuffix(before, []byte("{")):
		start = len(before) - 1
	default:
		return nil, false
	}
	b := jsonBuilder{out: appendBrackets(r.scratch[:0], line[:start], '[', ']'), brackets: r.opening || r.closing || r.guessed}
	prefix := len(b.out)
	b.build(line[start:])
	if r.scratch = b.out; !json.Valid(b.out[prefix:]) {
		return nil, false
	}
	r.braces = r.braces || line[start] == '*'
	return b.out, true
}

type jsonBuilder struct {
	out []byte
	// open holds the closing marks of the objects and arrays that are open.
	open []byte
	// brackets is set when those in strings are hidden too.
	brackets bool
}

func (b *jsonBuilder) build(rest []byte) {
	for len(rest) > 0 {
		n := 1
		switch c := rest[0]; {
		case c == '"':
			n = stringLength(rest)
			if b.brackets && bytes.Contains(rest[:n], maskBytes) {
				b.out = appendBrackets(b.out, rest[:n], '[', ']')
			} else {
				b.out = append(b.out, rest[:n]...)
			}
		case text.HasPrefix(rest, mask):
			n = len(mask)
			b.mask(rest[n:])
		case c == '{', c == '[':
			b.begin(c)
		case c == '}', c == ']':
			b.endUpTo(c)
		default:
			b.out = append(b.out, c)
		}
		rest = rest[n:]
	}
	for len(b.open) > 0 {
		b.end()
	}
}

// mask adds the marks that one mask stands for, going by what is next to it.
func (b *jsonBuilder) mask(after []byte) {
	after = bytes.TrimLeft(after, " ")
	var last byte
	if trimmed := bytes.TrimRight(b.out, " "); len(trimmed) > 0 {
		last = trimmed[len(trimmed)-1]
	}
	wantsValue := len(b.open) == 0 || last == ':' || last == ',' || last == '['
	if len(b.open) == 0 && len(after) == 0 {
		return
	}
	switch ended := len(after) == 0 || after[0] == ',' || after[0] == '}' || after[0] == ']'; {
	case wantsValue && startsWithKey(after):
		b.begin('{')
		return
	case wantsValue && !ended:
		b.begin('[')
		return
	case wantsValue && last != '[':
		// It was empty, and every decoder takes null for either kind.
		b.out = append(b.out, "null"...)
	default:
		b.end()
	}
	// Only an object goes on with a key, and only an array without one.
	if next, goesOn := bytes.CutPrefix(after, []byte(",")); goesOn {
		closing := byte(']')
		if startsWithKey(bytes.TrimLeft(next, " ")) {
			closing = '}'
		}
		for bytes.IndexByte(b.open, closing) >= 0 && b.open[len(b.open)-1] != closing {
			b.end()
		}
	}
}

func (b *jsonBuilder) begin(opening byte) {
	// In ASCII each closing mark comes two places after its opening one.
	b.out, b.open = append(b.out, opening), append(b.open, opening+2)
}

func (b *jsonBuilder) end() {
	if last := len(b.open) - 1; last >= 0 {
		b.out, b.open = append(b.out, b.open[last]), b.open[:last]
	}
}

// endUpTo takes a closing mark that was not hidden.
func (b *jsonBuilder) endUpTo(closing byte) {
	for len(b.open) > 1 && b.open[len(b.open)-1] != closing {
		b.end()
	}
	b.end()
}

func startsWithKey(rest []byte) bool {
	return text.HasPrefix(rest, `"`) && text.HasPrefix(rest[stringLength(rest):], ":")
}

// stringLength measures the string at the start of rest, with its quotes.
func stringLength(rest []byte) int {
	for at := 1; at < len(rest); at++ {
		switch rest[at] {
		case '\\':
			at++
		case '"':
			return at + 1
		}
	}
	return len(rest)
}
