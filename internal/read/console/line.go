package console

import (
	"bytes"
	"strconv"
	"strings"
)

// place is where a line lies.
type place struct {
	// number counts the lines of the whole log, and seq the lines of this
	// stream that are not blank.
	number, seq int
}

// line is a line that is not blank. Readers reject it by its bytes and make a
// string of it only once it looks like theirs.
type line struct {
	place
	// text has no space at either end. It is valid only during feed.
	text   []byte
	indent int
	// gap is the number of blank lines just before this one.
	gap int
}

func (l *line) String() string { return string(l.text) }

func (l *line) is(text string) bool { return string(l.text) == text }

func (l *line) starts(prefix string) bool { return hasPrefix(l.text, prefix) }

func (l *line) ends(suffix string) bool {
	return len(l.text) >= len(suffix) && string(l.text[len(l.text)-len(suffix):]) == suffix
}

func (l *line) has(part string) bool { return bytes.Contains(l.text, []byte(part)) }

// after returns what follows the prefix, without space around it.
func (l *line) after(prefix string) string { return string(bytes.TrimSpace(l.text[len(prefix):])) }

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// maxDigits keeps every sum of printed numbers far from overflow.
const maxDigits = 9

// cutNumber splits "12 passed" into 12 and " passed".
func cutNumber(text string) (n int, rest string, ok bool) {
	end := 0
	for ; end < len(text) && isDigit(text[end]); end++ {
		n = 10*n + int(text[end]-'0')
	}
	if end == 0 || end > maxDigits {
		return 0, text, false
	}
	return n, text[end:], true
}

// leadingNumber is the number that text starts with, or 0.
func leadingNumber(text string) int {
	n, _, _ := cutNumber(text)
	return n
}

// tally holds numbers by the words that follow them.
type tally map[string]int

// parseTally reads a list such as "1 failed, 2 passed".
func parseTally(text, separator string) (tally, bool) {
	t := tally{}
	for part := range strings.SplitSeq(text, separator) {
		n, label, ok := cutNumber(strings.TrimSpace(part))
		if !ok || !strings.HasPrefix(label, " ") {
			return nil, false
		}
		t[label[1:]] += n
	}
	return t, true
}

// cutLast is strings.Cut at the last separator.
func cutLast(text, separator string) (before, after string, found bool) {
	// strings.LastIndex hashes, which is slower for separators this short.
	for i := len(text) - len(separator); i >= 0; i-- {
		if text[i] == separator[0] && text[i:i+len(separator)] == separator {
			return text[:i], text[i+len(separator):], true
		}
	}
	return text, "", false
}

// cutLineNumber splits "a/b.py:12" into the file and the line.
func cutLineNumber(location string) (file string, number int) {
	file, digits, _ := cutLast(location, ":")
	if n, rest, ok := cutNumber(digits); ok && rest == "" {
		return file, n
	}
	return location, 0
}

func slashed(path string) string { return strings.ReplaceAll(path, `\`, "/") }

// countOf writes "1 test" or "2 tests".
func countOf(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
