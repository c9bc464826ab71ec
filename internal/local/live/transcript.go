package live

import (
	"io"
	"strings"

	"github.com/greenproof/greenproof/internal/local/receipt"
	"github.com/greenproof/greenproof/internal/local/record"
)

// transcript writes the steps into a receipt without their secrets, and numbers its lines.
type transcript struct {
	recording *record.Recording
	lines     int
}

// entry is a step as the receipt holds it.
type entry struct {
	output
	step string
	// heading is the number of the line that announces the step, and first that of its standard output.
	heading, first int
}

func (t *transcript) write(stream receipt.Stream, text string) {
	if text == "" {
		return
	}
	text = strings.TrimSuffix(t.redact(text), "\n") + "\n"
	t.lines += strings.Count(text, "\n")
	// The receipt's writer keeps its own errors.
	_, _ = io.WriteString(t.recording.Stream(stream), text)
}

func (t *transcript) redact(text string) string { return t.recording.Redactor.String(text) }

// record announces a step before it runs, so that a run that is killed shows how far it got.
func (t *transcript) record(step, script string, run func() output) entry {
	e := entry{step: step, heading: t.lines + 1}
	t.write(receipt.Stdout, "== "+step+": "+script)
	e.first, e.output = t.lines+1, run()
	t.write(receipt.Stdout, e.stdout)
	t.write(receipt.Stderr, e.stderr)
	if e.fault != "" {
		t.write(receipt.Stdout, "== "+step+" "+e.fault)
	}
	return e
}

// cite quotes the first line of a step's standard output that holds the text.
func (t *transcript) cite(e entry, text string) receipt.Citation {
	at := strings.Index(e.stdout, text)
	start := strings.LastIndexByte(e.stdout[:at], '\n') + 1
	line, _, _ := strings.Cut(e.stdout[start:], "\n")
	return receipt.Citation{Step: e.step, Line: e.first + strings.Count(t.redact(e.stdout[:start]), "\n"), Text: around(t.redact(line), text)}
}

// lastWords returns the end of what a step printed, which is where a cause is found.
func (t *transcript) lastWords(e entry) []string {
	const shown = 5
	said := filledLines(t.redact(e.stdout + "\n" + e.stderr))
	said = said[max(0, len(said)-shown):]
	for i, line := range said {
		said[i] = around(line, "")
	}
	return said
}

// around cuts a long line down to the part that holds the text.
func around(line, text string) string {
	const room = 100
	at := max(strings.Index(line, text), 0)
	from := max(at-room, 0)
	to := min(from+len(text)+2*room, len(line))
	excerpt := strings.TrimSpace(strings.ToValidUTF8(line[from:to], ""))
	if from > 0 {
		excerpt = "…" + excerpt
	}
	if to < len(line) {
		excerpt += "…"
	}
	return excerpt
}

func filledLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}
