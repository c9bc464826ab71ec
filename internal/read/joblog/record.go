package joblog

import (
	"bytes"
	"time"

	"github.com/greenproof/greenproof/internal/read/text"
)

// record is a line of a log without its framing and colour.
type record struct {
	text   []byte
	number int
	// stamp is empty on a line that continues a message, and in plain output.
	stamp []byte
	// scriptColour is set on a line in the colour in which the runner echoes a script.
	scriptColour bool
	// starred is set on a line in which a secret may have been masked.
	starred bool
}

func (r *record) time() time.Time {
	parsed, _ := time.Parse(time.RFC3339Nano, string(r.stamp))
	return parsed
}

// stampLength measures the "2026-10-25T13:39:43.1785672Z" that begins a line.
func stampLength(line []byte) int {
	const seconds = len("2026-10-25T13:39:43")
	if len(line) <= seconds || line[4] != '-' || line[7] != '-' || line[10] != 'T' || line[13] != ':' || line[0] != '2' {
		return 0
	}
	if usual := len("2026-10-25T13:39:43.1785672Z"); len(line) > usual && line[usual-1] == 'Z' && line[usual] == ' ' && line[seconds] == '.' {
		return usual
	}
	end := seconds
	for end < len(line) && (line[end] == '.' || line[end] >= '0' && line[end] <= '9') {
		end++
	}
	if end == len(line) || line[end] != 'Z' || end+1 < len(line) && line[end+1] != ' ' {
		return 0
	}
	return end + 1
}

// cutColumns splits a line of gh run view --log: job, tab, step, tab, record.
func cutColumns(line []byte) (job, step, rest []byte, ok bool) {
	first := bytes.IndexByte(line, '\t')
	if first <= 0 {
		return nil, nil, line, false
	}
	second := bytes.IndexByte(line[first+1:], '\t')
	if second < 0 {
		return nil, nil, line, false
	}
	second += first + 1
	return line[:first], line[first+1 : second], line[second+1:], true
}

// Sniff reports whether head is the start of a log that GitHub wrote.
func Sniff(head []byte) bool {
	first, _, _ := bytes.Cut(head, []byte("\n"))
	_, _, rest, _ := cutColumns(first)
	return stampLength(first) > 0 || stampLength(rest) > 0
}

func (r *record) beginsJob() bool {
	return len(r.stamp) > 0 && text.HasPrefix(r.text, "Current runner version: ")
}
