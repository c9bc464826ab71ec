// Package masks puts back the braces and brackets that GitHub hid. It masks each
// line of a secret by itself, so a secret in JSON turns every "{", "}", "[" or
// "]" of a log into "***". Marks that touch become a single "***".
package masks

import (
	"bytes"
	"slices"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/text"
)

const mask = "***"

var maskBytes = []byte(mask)

// Holds reports whether anything in the line is masked.
func Holds(line []byte) bool { return bytes.Contains(line, maskBytes) }

// Restorer follows one job's log, and learns from it which marks are hidden. The zero value is ready.
type Restorer struct {
	braces, opening, closing bool
	// guessed is set when only the shape of some output suggests that brackets are hidden.
	guessed bool
	scratch []byte
}

// Hidden names the marks that are known to be hidden, or is "".
func (r *Restorer) Hidden() string {
	switch brackets := r.opening || r.closing; {
	case r.braces && brackets:
		return "braces and brackets"
	case r.braces:
		return "braces"
	case brackets:
		return "brackets"
	default:
		return ""
	}
}

var (
	command     = lazyre.New(`^##(\[|\*\*\*)(group|endgroup|error|warning|notice|debug|command|section|(?:start|end)-action [^\]*]*)(\]|\*\*\*)`)
	colourCode  = lazyre.New(`^(?:\*\*\*)?[0-9;]*[mK]`)
	placeholder = lazyre.New(`(?:\{|\*\*\*)0(?:\}|\*\*\*)`)
)

// Frame restores, in place, what the runner and the terminal put around a line's
// text: "##[group]", the "{0}" of a shell, and colour codes.
func (r *Restorer) Frame(line []byte) []byte {
	if bytes.IndexByte(line, 0x1b) >= 0 || bytes.IndexByte(line, '^') >= 0 {
		line = r.escapes(line)
	}
	switch {
	case text.HasPrefix(line, "##"):
		if m := command.FindSubmatch(line); m != nil {
			r.opening, r.closing = r.opening || len(m[1]) > 1, r.closing || len(m[3]) > 1
			r.scratch = append(append(append(append(r.scratch[:0], "##["...), m[2]...), ']'), line[len(m[0]):]...)
			return line[:copy(line, r.scratch)]
		}
	case text.HasPrefix(line, "shell: "):
		if at := placeholder.FindIndex(line); at != nil && at[1]-at[0] > len("{0}") {
			r.braces = true
			return line[:copy(line, slices.Concat(line[:at[0]], []byte("{0}"), line[at[1]:]))]
		}
	}
	return line
}

func (r *Restorer) escapes(line []byte) []byte {
	r.scratch = r.scratch[:0]
	rest := line
	for at := bytes.Index(rest, maskBytes); at >= 0; at = bytes.Index(rest, maskBytes) {
		before, after := rest[:at], rest[at+len(mask):]
		r.scratch = append(r.scratch, before...)
		switch {
		case bytes.HasSuffix(before, []byte("^")) && colourCode.Match(after):
			// A job printed a saved log, in which the escape itself was "^[".
			r.scratch, after = append(r.scratch, "[["...), bytes.TrimPrefix(after, maskBytes)
		case !bytes.HasSuffix(before, []byte{0x1b}) && !bytes.HasSuffix(before, []byte("^[")):
			r.scratch = append(r.scratch, mask...)
		case text.HasPrefix(after, "8;"), text.HasPrefix(after, "9;4;"):
			// A link, or a terminal's progress bar.
			r.scratch, r.closing = append(r.scratch, ']'), true
		default:
			r.scratch, r.guessed = append(r.scratch, '['), true
		}
		rest = after
	}
	return line[:copy(line, append(r.scratch, rest...))]
}

// Output restores a line that a program printed. The result is valid until the next call.
func (r *Restorer) Output(line []byte) []byte {
	if !Holds(line) {
		return line
	}
	if restored, ok := r.json(line); ok {
		return restored
	}
	hasOpening, hasClosing := bytes.IndexByte(line, '[') >= 0, bytes.IndexByte(line, ']') >= 0
	r.guessed = r.guessed && (!hasOpening || !hasClosing) || !hasOpening && !hasClosing && telltale.Match(line)
	if (r.opening || r.closing || r.guessed) && (!hasOpening || !hasClosing) {
		r.scratch = appendBrackets(r.scratch[:0], line, '[', ']')
	} else {
		r.scratch = append(r.scratch[:0], line...)
	}
	if r.braces {
		return withBlockBrace(r.scratch)
	}
	return r.scratch
}

// withBlockBrace restores the brace that ends a line and opens a block, and the one that stands alone and closes it.
func withBlockBrace(line []byte) []byte {
	before, found := bytes.CutSuffix(line, maskBytes)
	switch {
	case found && len(bytes.TrimSpace(before)) == 0:
		return append(before, '}')
	case found && bytes.HasSuffix(before, []byte(" ")) && bytes.Count(before, maskBytes)%2 == 0:
		return append(before, '{')
	default:
		return line
	}
}

// telltale matches the brackets that are not Markdown's emphasis: a tag that
// opens the line, a log level, a number, or a note after a tab.
var telltale = lazyre.New(`^\s*\*\*\*(?:[^*\s][^*]*| +[A-Z]+ {2,}| {2,}[A-Z]+ +)\*\*\*(?::?\s|$)|\s\*\*\*(?:INFO|=+)\*\*\*\s|` +
	`\s\*\*\* *\d[\d./ ]*(?:%|m?s)?\*\*\*(?:\s|$)|(?:\t.*|\) )\*\*\*[a-z][a-z ]+\*\*\*$`)
