package junit

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// The limits on one tag.
const (
	maxName       = 1 << 10
	maxAttributes = 1 << 10
)

// Tag is a start or end tag. Its slices point into the scanner's buffer.
type Tag struct {
	name                 []byte
	attributes           []attribute
	closing, selfClosing bool
}

// attribute has its value as written, still escaped.
type attribute struct{ name, value []byte }

// endsName marks the bytes that cannot be part of a name.
var endsName = func() (table [256]bool) {
	for _, b := range []byte(" \t\r\n/>=<\"'") {
		table[b] = true
	}
	return table
}()

// parse reads the tag at the start of data and returns its size. It returns
// errCutOff when data ends first.
func (t *Tag) parse(data []byte) (int, error) {
	t.attributes, t.closing, t.selfClosing = t.attributes[:0], data[1] == '/', false
	start := 1
	if t.closing {
		start++
	}
	i := nameEnd(data, start)
	t.name = data[start:i]
	for {
		i = blanksEnd(data, i)
		switch rest := data[i:]; {
		case len(t.name) > maxName || len(t.attributes) > maxAttributes:
			return 0, overLimit("<%.40s> has more than %d attributes or %d bytes of name", t.name, maxAttributes, maxName)
		case len(rest) == 0 || string(rest) == "/":
			return 0, errCutOff
		case len(t.name) == 0 || t.closing && rest[0] != '>':
			return 0, t.broken()
		case rest[0] == '>':
			return i + 1, nil
		case rest[0] == '/' && rest[1] == '>':
			t.selfClosing = true
			return i + 2, nil
		}
		var err error
		if i, err = t.parseAttribute(data, i); err != nil {
			return 0, err
		}
	}
}

func (t *Tag) parseAttribute(data []byte, start int) (int, error) {
	end := nameEnd(data, start)
	equals := blanksEnd(data, end)
	quote := blanksEnd(data, min(equals+1, len(data)))
	if quote == len(data) {
		return 0, errCutOff
	}
	if end == start || data[equals] != '=' || data[quote] != '"' && data[quote] != '\'' {
		return 0, t.broken()
	}
	value := data[quote+1:]
	size := bytes.IndexByte(value, data[quote])
	if size < 0 {
		return 0, errCutOff
	}
	t.attributes = append(t.attributes, attribute{data[start:end], value[:size]})
	return quote + size + 2, nil
}

func (t *Tag) broken() error { return fmt.Errorf("the tag <%.40s> is not well-formed", t.name) }

func nameEnd(data []byte, i int) int {
	for i < len(data) && !endsName[data[i]] {
		i++
	}
	return i
}

func blanksEnd(data []byte, i int) int {
	for i < len(data) && (data[i] == ' ' || data[i] == '\n' || data[i] == '\t' || data[i] == '\r') {
		i++
	}
	return i
}

// localName is the name without its namespace prefix.
func (t *Tag) localName() []byte { return t.name[bytes.IndexByte(t.name, ':')+1:] }

// Raw returns an attribute's value as written, or nil when it is absent.
func (t *Tag) Raw(name string) []byte {
	for i := range t.attributes {
		if string(t.attributes[i].name) == name {
			return t.attributes[i].value
		}
	}
	return nil
}

// Get returns the start of an attribute's value.
func (t *Tag) Get(name string) string { return unescape(t.Raw(name)) }

// number returns an attribute that holds a count, and 0 for any other.
func (t *Tag) number(name string) int { return Count(t.Raw(name)) }

// Count reads an attribute's number, or 0.
func Count(digits []byte) int {
	if len(digits) == 0 {
		return 0
	}
	// A number out of range comes back as the largest, which errs on the safe side.
	n, _ := strconv.ParseUint(string(bytes.TrimSpace(digits)), 10, 28)
	return int(n)
}

// unescape returns the first maxText bytes as valid UTF-8, with references
// resolved. An unknown reference or a bare '&' stays as it is.
func unescape(raw []byte) string {
	raw = raw[:min(len(raw), maxText)]
	if bytes.IndexByte(raw, '&') < 0 && utf8.Valid(raw) {
		return string(raw)
	}
	var out strings.Builder
	out.Grow(len(raw))
	for {
		before, after, found := bytes.Cut(raw, []byte("&"))
		out.Write(before)
		if !found {
			return strings.ToValidUTF8(out.String(), "\uFFFD")
		}
		r, size := reference(after)
		out.WriteRune(r)
		raw = after[size:]
	}
}

// reference resolves what follows an '&', and says how many bytes that took.
func reference(after []byte) (rune, int) {
	const longest = 32
	name, _, found := bytes.Cut(after[:min(len(after), longest)], []byte(";"))
	if !found {
		return '&', 0
	}
	if r, ok := entities[string(name)]; ok {
		return r, len(name) + 1
	}
	digits, numeric := bytes.CutPrefix(name, []byte("#"))
	base := 10
	if hex, ok := bytes.CutPrefix(digits, []byte("x")); ok {
		digits, base = hex, 16
	}
	code, err := strconv.ParseUint(string(digits), base, 21)
	if !numeric || err != nil {
		return '&', 0
	}
	return rune(code), len(name) + 1
}

var entities = map[string]rune{"lt": '<', "gt": '>', "amp": '&', "quot": '"', "apos": '\''}
