package console

import (
	"bytes"
	"strings"

	"github.com/greenproof/greenproof/internal/read/text"
)

// Place is where a line lies.
type Place struct {
	// Number counts the lines of the whole log, and Seq the lines of this
	// stream that are not blank.
	Number, Seq int
}

// Line is a line that is not blank. Readers reject it by its bytes and make a
// string of it only once it looks like theirs.
type Line struct {
	Place
	// Text has no space at either end. It is valid only during feed.
	Text   []byte
	Indent int
	// Gap is the number of blank lines just before this one.
	Gap int
}

func (l *Line) String() string { return string(l.Text) }

// Is compares the line, without its indentation, with a text.
func (l *Line) Is(text string) bool { return string(l.Text) == text }

// Starts reports whether the line has this prefix after its indentation.
func (l *Line) Starts(prefix string) bool { return text.HasPrefix(l.Text, prefix) }

// Ends reports whether the line has this suffix.
func (l *Line) Ends(suffix string) bool {
	return len(l.Text) >= len(suffix) && string(l.Text[len(l.Text)-len(suffix):]) == suffix
}

// Has reports whether the line holds this text.
func (l *Line) Has(part string) bool { return bytes.Contains(l.Text, []byte(part)) }

// After returns what follows the prefix, without space around it.
func (l *Line) After(prefix string) string { return string(bytes.TrimSpace(l.Text[len(prefix):])) }

// IsDigit reports whether a byte is an ASCII digit.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

// MaxDigits keeps every sum of printed numbers far from overflow.
const MaxDigits = 9

// CutNumber splits "12 passed" into 12 and " passed".
func CutNumber(text string) (n int, rest string, ok bool) {
	end := 0
	for ; end < len(text) && IsDigit(text[end]); end++ {
		n = 10*n + int(text[end]-'0')
	}
	if end == 0 || end > MaxDigits {
		return 0, text, false
	}
	return n, text[end:], true
}

// LeadingNumber is the number that text starts with, or 0.
func LeadingNumber(text string) int {
	n, _, _ := CutNumber(text)
	return n
}

// Tally holds numbers by the words that follow them.
type Tally map[string]int

// ParseTally reads a list such as "1 failed, 2 passed".
func ParseTally(text, separator string) (Tally, bool) {
	t := Tally{}
	for part := range strings.SplitSeq(text, separator) {
		n, label, ok := CutNumber(strings.TrimSpace(part))
		if !ok || !strings.HasPrefix(label, " ") {
			return nil, false
		}
		t[label[1:]] += n
	}
	return t, true
}

// CutLast is strings.Cut at the last separator.
func CutLast(text, separator string) (before, after string, found bool) {
	// strings.LastIndex hashes, which is slower for separators this short.
	for i := len(text) - len(separator); i >= 0; i-- {
		if text[i] == separator[0] && text[i:i+len(separator)] == separator {
			return text[:i], text[i+len(separator):], true
		}
	}
	return text, "", false
}

// CutLineNumber splits "a/b.py:12" into the file and the line.
func CutLineNumber(location string) (file string, number int) {
	file, digits, _ := CutLast(location, ":")
	if n, rest, ok := CutNumber(digits); ok && rest == "" {
		return file, n
	}
	return location, 0
}

// Sum adds up the numbers.
func (t Tally) Sum() (n int) {
	for _, count := range t {
		n += count
	}
	return n
}
