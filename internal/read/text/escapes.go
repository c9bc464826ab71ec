package text

import (
	"bytes"
	"strings"
)

const (
	escape = 0x1b
	bell   = 0x07
)

// StripEscapes removes terminal escape sequences from line, in place. It also
// knows them in caret notation, "^[[31m", which is how gh prints a log.
func StripEscapes(line []byte) []byte { return stripCarets(stripTerminal(line)) }

func stripTerminal(line []byte) []byte { return strip(line, escape, escapeLength) }
func stripCarets(line []byte) []byte   { return strip(line, '^', caretLength) }

// strip removes the sequences that begin with lead. length measures the one at
// the start of its argument, and is 0 when there is none.
func strip(line []byte, lead byte, length func([]byte) int) []byte {
	at := find(line, 0, lead)
	kept := at
	for at < len(line) {
		n := length(line[at:])
		if at += n; n > 0 && (at == len(line) || line[at] == lead) {
			continue
		}
		end := find(line, at+1, lead)
		kept += copy(line[kept:], line[at:end])
		at = end
	}
	return line[:kept]
}

func escapeLength(s []byte) int {
	if len(s) < 2 {
		return 1
	}
	switch s[1] {
	case '[':
		return pastFinal(s, 2, 0x3f)
	case ']', 'P', 'X', '^', '_':
		return commandLength(s)
	default:
		return pastFinal(s, 1, 0x2f)
	}
}

// pastFinal skips the parameter bytes up to highest, and the final byte.
func pastFinal(s []byte, at int, highest byte) int {
	for at < len(s) && s[at] >= ' ' && s[at] <= highest {
		at++
	}
	if at < len(s) && s[at] > highest && s[at] <= '~' {
		at++
	}
	return at
}

// commandLength measures a string such as a hyperlink or a window title. One
// that never ends loses only its opening, so that it cannot hide a result.
func commandLength(s []byte) int {
	for i := 2; i < len(s); i++ {
		switch {
		case s[i] == bell:
			return i + 1
		case s[i] == escape && i+1 < len(s) && s[i+1] == '\\':
			return i + 2
		case s[i] == escape:
			return 2
		}
	}
	return 2
}

// caretLength accepts only the sequences that tools print, because "^[" also
// begins regular expressions such as "^[[:space:]]".
func caretLength(s []byte) int {
	const longestLink = 2048
	switch {
	case bytes.HasPrefix(s, []byte("^[[")):
		at := len(s) - len(bytes.TrimLeft(s[3:], "0123456789;?"))
		if at < len(s) && strings.IndexByte("mABCDEFGHJKhl", s[at]) >= 0 {
			return at + 1
		}
	case bytes.HasPrefix(s, []byte("^[(B")):
		return 4
	case bytes.HasPrefix(s, []byte("^[]")):
		for at := 3; at < min(len(s), longestLink); at++ {
			switch {
			case bytes.HasPrefix(s[at:], []byte("^G")):
				return at + 2
			case bytes.HasPrefix(s[at:], []byte(`^[\`)):
				return at + 3
			case s[at] == '^':
				return 0
			}
		}
	}
	return 0
}
