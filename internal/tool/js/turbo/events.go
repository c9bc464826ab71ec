package turbo

import (
	"bytes"
	"encoding/json"

	"github.com/greenproof/greenproof/internal/read/text"
)

// feedJSON takes a line of --json or of --log-file, which wrap the usual text:
// {"source":"web#test","level":"stdout","timestamp":1798176778345,"text":"..."}.
func (l *log) feedJSON(line []byte, number int) bool {
	source, fields, ok := bytes.Cut(line[len(eventStart):], []byte(`","level":"`))
	if !ok {
		return false
	}
	l.label = append(l.label[:0], source...)
	if at := bytes.IndexByte(l.label, '#'); at >= 0 {
		l.label[at] = ':'
	}
	isTurbo := string(source) == "turbo"
	message, ok := eventText(line, fields)
	if !ok || !isTurbo && l.run.find(l.label) == nil && !l.run.isLabel(l.label) {
		return false
	}
	for piece := range bytes.SplitSeq(bytes.TrimRight(message, "\r\n"), []byte("\n")) {
		if piece = text.StripEscapes(bytes.TrimRight(piece, "\r")); isTurbo {
			l.feedFraming(piece, number)
		} else {
			l.feedTask(l.label, piece, number)
		}
	}
	return true
}

const eventStart = `{"source":"`

// eventText decodes only where there is something to decode, which is ten times faster.
func eventText(line, fields []byte) ([]byte, bool) {
	_, quoted, _ := bytes.Cut(fields, []byte(`"text":"`))
	if plain, _, ok := bytes.Cut(quoted, []byte(`"`)); ok && bytes.IndexByte(plain, '\\') < 0 {
		return plain, true
	}
	var event struct{ Text string }
	err := json.Unmarshal(bytes.TrimRight(line, ", "), &event)
	return []byte(event.Text), err == nil
}
