package redact

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// finder returns the places of one kind of secret. Each looks for a fixed string
// first, because a regular expression over all output would slow the command.
type finder func(text []byte) []span

// shape is a fixed opening and what must follow it. The secret is the pattern's
// first group or, without one, the opening and the match.
type shape struct {
	opening string
	rest    lazyre.Regexp
}

func newShape(opening, rest string) shape {
	return shape{opening, lazyre.New(`^(?:` + rest + `)`)}
}

const credentials = `([\w.~+/-]{8,}=*)`

var (
	tokenShapes = append(list.Map(catalog.All.Tokens, func(t tool.Token) shape { return newShape(t.Opening, string(t.Rest)) }),
		newShape("gh", `[pousr]_[A-Za-z0-9]{20,}`),
		newShape("github_pat_", `\w{20,}`),
		newShape("glpat-", `[\w-]{20,}`),

		newShape("hf_", `[A-Za-z0-9]{30,}`),
		newShape("xox", `[abeprs]-[\w-]{10,}`),
		newShape("AKIA", `[A-Z0-9]{16}`),
		newShape("ASIA", `[A-Z0-9]{16}`),
		newShape("AIza", `[\w-]{35}`),
		newShape("sk-", `(?:ant|proj|svcacct)-[\w-]{20,}|[A-Za-z0-9]{20,}`),
		newShape("sk_", `(?:live|test)_[A-Za-z0-9]{16,}`),
		newShape("rk_", `(?:live|test)_[A-Za-z0-9]{16,}`),
		newShape("eyJ", `[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*`),
	)
	authorizationShapes = []shape{
		newShape("Authorization", `\\?["']?[:=] ?\\?["']?(?i:bearer|basic|token) `+credentials),
		newShape("authorization", `\\?["']?[:=] ?\\?["']?(?i:bearer|basic|token) `+credentials),
		newShape("Bearer ", `([\w.~+/-]{20,}=*)`),
	}
	urlPassword = newShape("://", `[^\s/:@"'<>\\]*:([^\s/"<>\\]+)@`)

	// A value ends at anything that may be the syntax around it.
	value      = lazyre.New(`^(?:\\?["']|&quot;)?([^\s\x00-\x1f"'<>\\&;,()\[\]{}=$][^\s\x00-\x1f"'<>\\&;,()\[\]{}]{3,})`)
	wordBreak  = lazyre.New(`[a-z][A-Z]`)
	colourCode = lazyre.New(`(?:\x1b|\\u001[bB])\[[\d;]*m$`)

	secretWords = strings.Fields("token secret secrets password passwd passphrase pwd pass pat apikey authtoken credential credentials auth")
	// A key is secret only if it is one of these kinds.
	keyKinds = strings.Fields("api access secret private signing encryption license master")
	// A name that ends so speaks of a secret without holding one.
	harmlessEndings = strings.Fields("file path dir sock url uri endpoint host port id name user username type mode enabled stdin count length ttl")
)

// occurrences yields each offset of needle in text.
func occurrences(text []byte, needle string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from, pattern := 0, []byte(needle); ; from += len(needle) {
			i := bytes.Index(text[from:], pattern)
			if from += i; i < 0 || !yield(from) {
				return
			}
		}
	}
}

// maxSecret bounds the look ahead, and so the time that any input can take.
const maxSecret = 8 << 10

func ahead(text []byte, from int) []byte { return text[from:min(len(text), from+maxSecret)] }

func (s shape) find(text []byte) []span {
	var spans []span
	for start := range occurrences(text, s.opening) {
		from := start + len(s.opening)
		if len(spans) > 0 && from < spans[len(spans)-1].end || isAlphanumeric(text[start]) && midWord(text, start) {
			continue
		}
		switch match := s.rest.FindSubmatchIndex(ahead(text, from)); len(match) {
		case 2:
			spans = append(spans, span{start, from + match[1]})
		case 4:
			spans = append(spans, span{from + match[2], from + match[3]})
		}
	}
	return spans
}

func findAll(text []byte, shapes []shape) []span {
	var spans []span
	for _, shape := range shapes {
		spans = append(spans, shape.find(text)...)
	}
	return spans
}

func tokens(text []byte) []span         { return findAll(text, tokenShapes) }
func authorizations(text []byte) []span { return findAll(text, authorizationShapes) }
func urlPasswords(text []byte) []span   { return urlPassword.find(text) }

// assignments finds API_TOKEN=x, --password=x and ?access_token=x.
func assignments(text []byte) []span {
	var spans []span
	for at := range occurrences(text, "=") {
		start := at
		for start > 0 && at-start < 64 && isNameByte(text[start-1]) {
			start--
		}
		if start < at && isSecretName(string(text[start:at])) {
			spans = appendValue(spans, text, at+1)
		}
	}
	return spans
}

// flagValues finds --token x.
func flagValues(text []byte) []span {
	var spans []span
	for at := range occurrences(text, " --") {
		end := at + len(" --")
		for end < len(text) && isNameByte(text[end]) {
			end++
		}
		if end+1 < len(text) && text[end] == ' ' && text[end+1] != '-' && isSecretName(string(text[at+1:end])) {
			spans = appendValue(spans, text, end+1)
		}
	}
	return spans
}

func appendValue(spans []span, text []byte, from int) []span {
	match := value.FindSubmatchIndex(ahead(text, from))
	if match == nil {
		return spans
	}
	found := span{from + match[2], from + match[3]}
	if word := string(text[found.start:found.end]); isRunnerWord(word) || strings.Trim(word, ".*") == "" {
		return spans
	}
	return append(spans, found)
}

// isSecretName reports whether a variable or flag is named as if it held a secret.
func isSecretName(name string) bool {
	lower := strings.ToLower(name)
	hints := []string{"token", "secret", "pass", "pwd", "pat", "key", "credential", "auth"}
	if !slices.ContainsFunc(hints, func(hint string) bool { return strings.Contains(lower, hint) }) {
		return false
	}
	name = wordBreak.ReplaceAllStringFunc(name, func(pair string) string { return pair[:1] + "_" + pair[1:] })
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '_' || r == '-' || r == '.' })
	last := words[len(words)-1]
	if slices.Contains(harmlessEndings, last) || words[0] == "no" {
		return false
	}
	for i, word := range words {
		switch {
		case word == "pwd" || word == "pass" || word == "pat" || word == "auth":
			// Alone or in the middle, these mean other things: PWD, --pass-with-no-tests.
			if i > 0 && i == len(words)-1 {
				return true
			}
		case slices.Contains(secretWords, word), strings.HasSuffix(word, "password"):
			return true
		case word == "key" && i > 0 && slices.Contains(keyKinds, words[i-1]):
			return true
		}
	}
	return false
}

func isName(text string) bool {
	return !slices.ContainsFunc([]byte(text), func(b byte) bool { return !isNameByte(b) && b != '.' })
}

func isNameByte(b byte) bool { return isAlphanumeric(b) || b == '_' || b == '-' }

func isAlphanumeric(b byte) bool { return '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z' }

func midWord(text []byte, at int) bool {
	return at > 0 && isAlphanumeric(text[at-1]) && !endsEscape(text[:at])
}

// endsEscape reports whether the text ends in \n, \t or a colour code, whose
// last letter is no part of the word that follows.
func endsEscape(text []byte) bool {
	if n := len(text); n > 1 && text[n-2] == '\\' {
		return true
	}
	return bytes.HasSuffix(text, []byte("m")) && colourCode.Match(text[max(0, len(text)-32):])
}
