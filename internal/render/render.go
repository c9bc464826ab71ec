// Package render writes a report for people and for programs. It knows only
// the report, and keeps all text in it from acting as markup or as a command.
package render

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"unicode"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

// JSON writes a value as indented JSON.
func JSON(w io.Writer, value any) error {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	// The Actions runner obeys "##[" anywhere in a line. The escape decodes to the same text.
	_, err := w.Write(bytes.ReplaceAll(buffer.Bytes(), []byte("##["), []byte(`#\u0023[`)))
	return err
}

var commandAtLineStart = lazyre.New(`(?m)^([\s\p{Z}]*):(:)`)

// Inert keeps text from steering a terminal or the Actions runner.
func Inert(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return -1
		default:
			return r
		}
	}, text)
	return commandAtLineStart.ReplaceAllString(strings.ReplaceAll(text, "##[", "## ["), "$1: $2")
}

// oneLine makes inert text fit on one line of at most limit characters.
func oneLine(text string, limit int) string {
	runes := []rune(Inert(strings.Join(strings.Fields(text), " ")))
	if len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return string(runes)
}

// The longest that a name or reason, and a sentence, may be on the page.
const (
	maxName     = 240
	maxSentence = 2000
)
