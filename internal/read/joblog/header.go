package joblog

import (
	"bytes"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

const (
	headerStart = "##[group]Run "
	shellStart  = "shell: "
	groupEnd    = "##[endgroup]"
	// maxHeader is far above a script with its environment.
	maxHeader = 2 << 20
)

var actionName = lazyre.New(`^(?:[\w.*-]+/\S+@\S+|/?\./\S*|docker://\S+)$`)

// isShellLine recognises "shell: /usr/bin/bash -e {0}" and "shell: bash".
func isShellLine(line []byte) bool {
	command, ok := bytes.CutPrefix(line, []byte(shellStart))
	return ok && len(command) > 0 && (bytes.Contains(command, []byte("{0}")) || !bytes.ContainsAny(command, " \t"))
}

// header holds a group that may open a step until its end tells, since any
// program can print "::group::Run tests".
type header struct {
	records []record
	// held has the bytes of the records.
	held []byte
	size int
}

// reset empties the header and keeps its memory.
func (h *header) reset() *header {
	h.records, h.held, h.size = h.records[:0], h.held[:0], 0
	return h
}

func (h *header) add(rec *record) {
	// The empty lines count too, as each takes a record.
	h.size += len(rec.text) + 100
	h.records = append(h.records, record{text: h.hold(rec.text), number: rec.number, stamp: h.hold(rec.stamp), scriptColour: rec.scriptColour, starred: rec.starred})
}

func (h *header) hold(text []byte) []byte {
	h.held = append(h.held, text...)
	return slices.Clip(h.held[len(h.held)-len(text):])
}

// step returns the step that the group opens, if it is the runner's. In a trimmed
// log, a title alone is the script.
func (h *header) step(trimmed bool) (evidence.Step, bool) {
	title := strings.TrimSpace(string(h.records[0].text[len(headerStart):]))
	step := evidence.Step{Started: h.records[0].time()}
	var body []string
	coloured := h.coloured()
	for _, rec := range h.records[1:] {
		if isInputs(body) {
			break
		}
		if !rec.scriptColour && isShellLine(rec.text) {
			if step.Script, step.Shell = strings.Join(body, "\n"), string(rec.text[len(shellStart):]); step.Script == "" {
				step.Script = title
			}
			return step, true
		}
		if !coloured || !rec.isStray() {
			body = append(body, string(rec.text))
		}
	}
	switch {
	case (len(body) == 0 || isInputs(body)) && actionName.MatchString(title):
		step.Action = title
	case len(body) == 1 && body[0] == title, len(body) > 0 && h.records[1].scriptColour && body[0] == title:
		step.Script = strings.Join(body, "\n")
	case trimmed && len(body) == 0:
		step.Script = title
	default:
		return step, false
	}
	return step, true
}

func (h *header) coloured() bool {
	return slices.ContainsFunc(h.records, func(rec record) bool { return rec.scriptColour })
}

var setting = lazyre.New(`^(?:with:|env:|shell: .*|  [\w.-]+:(?: .*)?)$`)

// isStray reports whether a line of a header is the output of a step in the background.
func (r *record) isStray() bool { return len(r.stamp) > 0 && !r.scriptColour && !setting.Match(r.text) }

func isInputs(body []string) bool {
	return len(body) > 0 && (body[0] == "with:" || body[0] == "env:")
}
