package redact

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// minLiteral is the length below which a value is too common to look for.
const minLiteral = 6

var (
	// plainWord is a value such as "postgres" or "test-key", which may as well
	// be part of a file's or a test's name.
	plainWord = lazyre.New(`^(?:[A-Za-z_-]{1,15}|\d{1,15})$`)

	// runnerWords are what test runners print, and so no secret of anybody's.
	runnerWords = strings.Fields(`true false null none pass passed passing fail failed failing failure failures
		error errors skip skipped pending ignored todo xfail xfailed xpass xpassed deselected selected cancelled
		collected running result total cached successful measured filtered warning warnings rerun duration
		test tests testcase testsuite testsuites suites tasks files items session starts summary output package
		action status message classname ` + string(catalog.All.Names.Tests))

	xmlEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;")
)

// literal is a known secret.
type literal struct {
	text string
	// wholeWord is set when it counts only where it stands alone.
	wholeWord bool
}

// learn adds a value, line by line, in the spellings that reports and URLs give it.
func (r *Redactor) learn(value string) {
	for line := range strings.Lines(value) {
		line = strings.TrimSpace(line)
		if len(line) < minLiteral || isRunnerWord(line) || strings.HasPrefix(line, "-----") {
			continue
		}
		var quoted strings.Builder
		encoder := json.NewEncoder(&quoted)
		spellings := []string{line, xmlEscaper.Replace(line), url.QueryEscape(line)}
		for _, escapeHTML := range []bool{true, false} {
			quoted.Reset()
			if encoder.SetEscapeHTML(escapeHTML); encoder.Encode(line) == nil {
				spellings = append(spellings, quoted.String()[1:quoted.Len()-2])
			}
		}
		for _, text := range spellings {
			if next := (literal{text, plainWord.MatchString(line)}); !slices.Contains(r.literals, next) {
				r.literals = append(r.literals, next)
			}
		}
	}
}

func isRunnerWord(word string) bool { return slices.Contains(runnerWords, strings.ToLower(word)) }

func (l literal) find(text []byte) []span {
	var spans []span
	for start := range occurrences(text, l.text) {
		end := start + len(l.text)
		if !l.wholeWord || !joins(text, start-1, -1) && !joins(text, end, +1) {
			spans = append(spans, span{start, end})
		}
	}
	return spans
}

// joins reports whether the byte at i makes its neighbour part of a longer name or a path.
func joins(text []byte, i, direction int) bool {
	if i < 0 || i >= len(text) || direction < 0 && endsEscape(text[:i+1]) {
		return false
	}
	if text[i] == '.' {
		next := i + direction
		return next >= 0 && next < len(text) && isNameByte(text[next])
	}
	return isNameByte(text[i]) || text[i] == '/'
}
