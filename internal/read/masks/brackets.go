package masks

import (
	"bytes"
	"slices"
)

// maxMarks bounds the work on one line.
const maxMarks = 64

// mark is a bracket, or a mask that may be one.
type mark struct {
	start, end int
	// is holds the bracket once it is known.
	is byte
}

func findMarks(line []byte, opening, closing byte) []mark {
	var marks []mark
	for at := 0; at < len(line) && len(marks) < maxMarks; at++ {
		switch line[at] {
		case opening, closing:
			marks = append(marks, mark{at, at + 1, line[at]})
		case '*':
			// More stars than that are a rule, and a star too many is the text's own.
			stars := len(line[at:]) - len(bytes.TrimLeft(line[at:], "*"))
			for n := 0; stars%len(mask) == 0 && stars <= 3*len(mask) && n < stars; n += len(mask) {
				marks = append(marks, mark{at + n, at + n + len(mask), 0})
			}
			at += stars - 1
		}
	}
	return marks
}

// appendBrackets pairs a line's masks. One that has no partner is some other secret, or the program's own stars.
func appendBrackets(out, line []byte, opening, closing byte) []byte {
	marks := findMarks(line, opening, closing)
	// Where one of the two is to be seen, only the other is hidden.
	opens, closes := bytes.IndexByte(line, opening) < 0, bytes.IndexByte(line, closing) < 0
	pair := func(a, b *mark) bool {
		fits := (a.is == opening || a.is == 0 && opens) && (b.is == closing || b.is == 0 && closes)
		if fits = fits && encloses(line, *a, *b); fits {
			a.is, b.is = opening, closing
		}
		return fits
	}
	// What ends a line matters most, such as its percentage, so a stray mask before must not shift it.
	rest := marks
	if n := len(rest); n >= 2 && rest[n-1].end == len(line) && pair(&rest[n-2], &rest[n-1]) {
		rest = rest[:n-2]
	}
	for ; len(rest) >= 2; rest = rest[1:] {
		if pair(&rest[0], &rest[1]) {
			rest = rest[1:]
		}
	}
	from := 0
	for _, m := range slices.DeleteFunc(marks, func(m mark) bool { return m.is == 0 }) {
		out, from = append(append(out, line[from:m.start]...), m.is), m.end
	}
	return append(out, line[from:]...)
}

// encloses tells "[ 50%]" and "[  FAILED  ]" from "*** FAILED ***", and from the text between two pairs.
func encloses(line []byte, a, b mark) bool {
	inside := line[a.end:b.start]
	content := bytes.TrimSpace(inside)
	switch {
	case a.is != 0 || b.is != 0:
		return true
	case len(content) == 0, b.end < len(line) && isAlphanumeric(line[b.end]):
		return false
	case inside[0] != ' ':
		return true
	case content[0] >= '0' && content[0] <= '9', content[0] == '>', content[0] == '<':
		return inside[len(inside)-1] != ' '
	}
	padded := len(inside)-len(content) > 2
	return bytes.IndexByte(content, ' ') < 0 && (padded || a.start == 0)
}

func isAlphanumeric(b byte) bool { return b|0x20 >= 'a' && b|0x20 <= 'z' || b >= '0' && b <= '9' }
