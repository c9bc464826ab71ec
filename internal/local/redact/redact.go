// Package redact keeps secrets out of what is stored.
//
// Only the secret itself is replaced, by a marker that is harmless in JSON and
// XML. Different secrets get different markers, so that two tests whose names
// differ only in a secret stay two tests.
package redact

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
)

const (
	firstMarker = "[redacted]"
	// maxMarkers bounds memory. Further secrets share the first marker.
	maxMarkers = 10_000
)

// Redactor knows the secrets of one command. It is safe for concurrent use.
type Redactor struct {
	literals []literal

	mutex   sync.Mutex
	markers map[string]string
}

// span is the place of a secret.
type span struct{ start, end int }

// New learns the secrets in an environment and a command line.
func New(environ, argv []string) *Redactor {
	r := &Redactor{markers: map[string]string{}}
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		if isSecretName(name) || strings.HasSuffix(name, "_KEY") {
			r.learn(value)
		}
		r.learnFound(value, urlPasswords)
	}
	for i, arg := range argv {
		r.learn(secretArgument(argv, i))
		r.learnFound(arg, urlPasswords, assignments, flagValues, authorizations)
	}
	return r
}

func (r *Redactor) learnFound(text string, finders ...finder) {
	for _, find := range finders {
		for _, found := range find([]byte(text)) {
			r.learn(text[found.start:found.end])
		}
	}
}

// Argv returns the command line without its secrets.
func (r *Redactor) Argv(argv []string) []string {
	clean := make([]string, len(argv))
	for i, arg := range argv {
		if secret := secretArgument(argv, i); secret != "" {
			clean[i] = r.String(strings.TrimSuffix(arg, secret)) + r.marker([]byte(secret))
		} else {
			clean[i] = r.String(arg)
		}
	}
	return clean
}

// secretArgument returns the end of argv[i] that a flag or name declares a secret.
// Unlike in output, it is known here where such a value ends.
func secretArgument(argv []string, i int) string {
	name, value, assigned := strings.Cut(argv[i], "=")
	if i > 0 && !strings.HasPrefix(argv[i], "-") {
		flag := argv[i-1]
		if strings.HasPrefix(flag, "-") && isName(flag) && isSecretName(flag) {
			return argv[i]
		}
	}
	// "TOKEN=x make test" is a script, in which the value ends at the space.
	isScript := !strings.HasPrefix(name, "-") && strings.ContainsAny(value, " \n;")
	if assigned && isName(name) && isSecretName(name) && !isScript {
		return value
	}
	return ""
}

// String returns the text without its secrets.
func (r *Redactor) String(text string) string {
	var key privateKey
	return string(r.replace([]byte(text), r.find([]byte(text), &key)))
}

// find returns the places of all secrets, in order and apart.
func (r *Redactor) find(text []byte, key *privateKey) []span {
	spans := slices.Concat(key.find(text), tokens(text), urlPasswords(text), assignments(text), flagValues(text), authorizations(text))
	for _, literal := range r.literals {
		spans = append(spans, literal.find(text)...)
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	merged := spans[:0]
	for _, next := range spans {
		if last := len(merged) - 1; last >= 0 && next.start < merged[last].end {
			merged[last].end = max(merged[last].end, next.end)
		} else {
			merged = append(merged, next)
		}
	}
	return merged
}

func (r *Redactor) replace(text []byte, spans []span) []byte {
	if len(spans) == 0 {
		return text
	}
	var clean bytes.Buffer
	from := 0
	for _, secret := range spans {
		clean.Write(text[from:secret.start])
		clean.WriteString(r.marker(text[secret.start:secret.end]))
		from = secret.end
	}
	clean.Write(text[from:])
	return clean.Bytes()
}

func (r *Redactor) marker(secret []byte) string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	marker, known := r.markers[string(secret)]
	switch {
	case known:
		return marker
	case len(r.markers) == maxMarkers:
		return firstMarker
	case len(r.markers) == 0:
		marker = firstMarker
	default:
		marker = fmt.Sprintf("[redacted-%d]", len(r.markers)+1)
	}
	r.markers[string(secret)] = marker
	return marker
}
