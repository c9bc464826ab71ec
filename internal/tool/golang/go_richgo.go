package golang

import (
	"bytes"
	"path"
	"strings"

	"github.com/greenproof/greenproof/internal/read/console"
)

var richgoLog = &console.Format{
	Cues: []console.Cue{console.Starting("START| ", "BUILD| "), console.Starting("PASS | ", "FAIL | ", "SKIP | "), console.Starting("| ")},
	New:  func(out *console.Sink) console.Reader { return &richgo{plain: out.ReaderOf(goTextLog)} },
}

// richgo reads go test's output as richgo decorates it, by turning each line back.
type richgo struct {
	plain console.Reader
	// seen is set by a line that is certainly richgo's.
	seen bool
	line console.Line
}

const richgoLabel = len("START| ")

func (r *richgo) Feed(l *console.Line) bool {
	if l.Indent == richgoLabel-len("| ") && l.Starts("| ") && (r.seen || l.Starts("| ok  \t")) {
		text := bytes.TrimSpace(l.Text[len("| "):])
		return r.forward(l, len(l.Text)-len("| ")-len(text), string(text))
	}
	if l.Indent > 0 || len(l.Text) <= richgoLabel || string(l.Text[richgoLabel-len("| "):richgoLabel]) != "| " {
		return false
	}
	label, text := string(l.Text[:len("PASS")]), string(bytes.TrimSpace(l.Text[richgoLabel:]))
	first, rest := cutField(text)
	switch {
	case l.Starts("BUILD"):
		r.seen = true
		return false
	case l.Starts("START") && rest == "":
		return r.forward(l, 0, "=== RUN   "+withTestPrefix(text))
	case strings.HasPrefix(rest, "(") && l.Ends("s)"):
		return r.forward(l, 4*strings.Count(first, "/"), "--- "+label+": "+withTestPrefix(text))
	case label == "FAIL":
		return r.forward(l, 0, "FAIL\t"+text)
	case label == "SKIP":
		return r.forward(l, 0, "?   \t"+text)
	case label == "PASS" && (rest == "" || strings.HasPrefix(rest, "coverage: ")) && (r.seen || isImportPath(first)):
		// richgo leaves out the time, and whether the result was cached.
		return r.forward(l, 0, "ok  \t"+first+"\t0.000s")
	}
	return false
}

func (r *richgo) forward(l *console.Line, indent int, text string) bool {
	r.line = console.Line{Place: l.Place, Text: append(r.line.Text[:0], text...), Indent: indent}
	taken := text != "" && r.plain.Feed(&r.line)
	r.seen = r.seen || taken
	return taken
}

func withTestPrefix(name string) string { return "Test" + strings.TrimPrefix(name, "Test") }

// isImportPath tells a package from a file or a word in some script's table.
func isImportPath(text string) bool {
	extension := path.Ext(text)
	return strings.Contains(text, "/") && (extension == "" || strings.HasPrefix(extension, ".v"))
}

func (r *richgo) Idle() bool { return true }
func (r *richgo) Close()     {}
