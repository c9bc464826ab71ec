package output

import (
	"bytes"
	"strings"

	"github.com/greenproof/greenproof/internal/read/text"
)

// Shape is a way to mark whose line it is.
type Shape uint8

// The shapes of a prefix.
const (
	noPrefix Shape = iota
	// TwoWords is "packages/api test: text".
	TwoWords
	// OneWord is "@demo/api: text".
	OneWord
	// Bracketed is "[@demo/api]: text" and "[0] text".
	Bracketed
	// Barred is "api-1  | text".
	Barred
	// Numbered is "#12 3.456 text".
	Numbered
	shapes
)

// IsWord reports whether the text is one word, such as a prefix may hold.
func IsWord(text []byte) bool { return wordEnd(text, 0) == len(text) }

// maxPrefix bounds the search for the end of a prefix.
const maxPrefix = 160

// cutPrefix returns what may be a prefix and the text after it. It goes by
// shape alone, and runs on every line.
func cutPrefix(line []byte) (shape Shape, name, rest []byte) {
	if len(line) < 3 || line[0] == ' ' {
		return noPrefix, nil, line
	}
	switch line[0] {
	case '#':
		return cutNumbered(line)
	case '[':
		return cutBracket(line)
	}
	if !nameBytes[line[0]] || line[0] == '-' || !mayHavePrefix(line) {
		return noPrefix, nil, line
	}
	end := wordEnd(line, 0)
	switch {
	case end == len(line) && line[end-1] != ':' || end < len(line) && line[end] != ' ':
		return noPrefix, nil, line
	case line[end-1] == ':':
		// A name with a colon in it is a task's label.
		if bytes.IndexByte(line[:end-1], ':') >= 0 {
			return noPrefix, nil, line
		}
		return OneWord, line[:end-1], after(line, end)
	}
	next := end
	for next < len(line) && line[next] == ' ' {
		next++
	}
	if next < len(line) && line[next] == '|' && (next+1 == len(line) || line[next+1] == ' ') {
		return Barred, line[:end], after(line, next+1)
	}
	if second := wordEnd(line, next); next == end+1 && second > next+1 {
		if line[second-1] == ':' && (second == len(line) || line[second] == ' ') {
			return TwoWords, line[:second-1], after(line, second)
		}
		if text.HasPrefix(line[second:], "$ ") {
			return TwoWords, line[:second], line[second:]
		}
	}
	return noPrefix, nil, line
}

// mayHavePrefix looks at just the bytes around the first two spaces.
func mayHavePrefix(line []byte) bool {
	first := text.IndexSpace(line)
	if first < 0 || line[first-1] == ':' || first+1 == len(line) {
		return true
	}
	second := line[first+1:]
	if second[0] == ' ' || second[0] == '|' {
		return bytes.IndexByte(second, '|') >= 0
	}
	if end := text.IndexSpace(second); end >= 0 {
		second = second[:end]
	}
	last := second[len(second)-1]
	return last == ':' || last == '$'
}

var nameBytes = func() (table [256]bool) {
	for b := range table {
		letter, digit := b|0x20 >= 'a' && b|0x20 <= 'z', b >= '0' && b <= '9'
		table[b] = letter || digit || strings.IndexByte(`@/\._-:`, byte(b)) >= 0
	}
	return table
}()

func wordEnd(line []byte, at int) int {
	line = line[:min(len(line), maxPrefix)]
	for uint(at) < uint(len(line)) && nameBytes[line[at]] {
		at++
	}
	return at
}

// after returns what follows the space at this position.
func after(line []byte, space int) []byte { return line[min(space+1, len(line)):] }

func cutNumbered(line []byte) (Shape, []byte, []byte) {
	name, rest, _ := bytes.Cut(line, []byte(" "))
	seconds, rest, _ := bytes.Cut(rest, []byte(" "))
	if !isNumber(name[1:]) || !isNumber(seconds) {
		return noPrefix, nil, line
	}
	return Numbered, name, rest
}

func isNumber(word []byte) bool {
	for _, b := range word {
		if b != '.' && (b < '0' || b > '9') {
			return false
		}
	}
	return len(word) > 0
}

func cutBracket(line []byte) (Shape, []byte, []byte) {
	end := bytes.IndexByte(line[:min(len(line), maxPrefix)], ']')
	if end < 2 {
		return noPrefix, nil, line
	}
	name, rest := bytes.TrimRight(line[1:end], " "), bytes.TrimPrefix(line[end+1:], []byte(":"))
	// act prints "[CI/test]   | text".
	if text, ok := bytes.CutPrefix(rest, []byte("   |")); ok {
		return Bracketed, name, after(text, 0)
	}
	isClock := len(name) > 2 && isNumber(name[:2])
	isWord, glued := len(name) > 0 && wordEnd(name, 0) >= len(name), len(rest) > 0 && rest[0] != ' '
	if isClock || !isWord || glued {
		return noPrefix, nil, line
	}
	return Bracketed, name, after(rest, 0)
}
