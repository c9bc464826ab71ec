// Package words looks words up in lists, and puts them together in sentences.
package words

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
)

// List is a set of words, written as one string with spaces between them.
type List string

// Has reports whether the word is in the list.
func (l List) Has(word string) bool {
	for from := 0; word != ""; {
		at := strings.Index(string(l[from:]), word)
		if at < 0 {
			break
		}
		start, end := from+at, from+at+len(word)
		startsWord, endsWord := start == 0 || l[start-1] == ' ', end == len(l) || l[end] == ' '
		if startsWord && endsWord {
			return !strings.Contains(word, " ")
		}
		from = start + 1
	}
	return false
}

// HasAny reports whether any of the words is in the list.
func (l List) HasAny(words []string) bool { return slices.ContainsFunc(words, l.Has) }

// Fields returns the list's words.
func (l List) Fields() []string { return strings.Fields(string(l)) }

// Pattern is a regular expression that matches any of the words.
func (l List) Pattern() string { return strings.Join(list.Map(l.Fields(), regexp.QuoteMeta), "|") }

// Of splits a name such as "Test:unit-db" into lower-case words.
func Of(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Count writes "1 test" or "3 tests".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Join writes "a, b and c" for the conjunction "and".
func Join(parts []string, conjunction string) string {
	if len(parts) < 2 {
		return strings.Join(parts, "")
	}
	return strings.Join(parts[:len(parts)-1], ", ") + " " + conjunction + " " + parts[len(parts)-1]
}

// And writes "a, b and c".
func And(parts []string) string { return Join(parts, "and") }

var hump = lazyre.New(`(\p{Ll})(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll}{2})`)

// Split is Of, and also splits a name such as "parseURLFast" at its capitals.
func Split(name string) []string { return Of(hump.ReplaceAllString(name, "$1$3 $2$4")) }
