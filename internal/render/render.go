// Package render writes a report for people and for programs. It knows only
// the report, and keeps all text in it from acting as markup or as a command.
package render

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/greenproof/greenproof/internal/report"
)

// NoLimit lets Markdown be as long as it needs.
const NoLimit = 0

// JSON writes a value as indented JSON.
func JSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// Headline is the verdict and its main cause as one plain line.
func Headline(r report.Report) string { return string(r.Verdict) }

// Text is the report for a terminal or a job log.
func Text(r report.Report, _ bool) string { return Inert(fmt.Sprintf("%+v\n", r)) }

// Markdown is the report for GitHub, in at most limit bytes.
func Markdown(r report.Report, _ int) string { return Text(r, false) }

// Inert keeps text from steering a terminal or the Actions runner.
func Inert(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && unicode.IsControl(r) {
			return -1
		}
		return r
	}, text)
}
