package redact

import (
	"bytes"
	"io"
)

// maxHeld is how much of one line is held back before part of it is passed on.
const maxHeld = 1 << 20

// Writer redacts a stream. It passes on whole lines, so that a secret is found
// wherever the writes cut it.
type Writer struct {
	redactor *Redactor
	out      io.Writer
	held     []byte
	key      privateKey
}

// Writer returns a Writer onto out. Close it to pass on the last line.
func (r *Redactor) Writer(out io.Writer) *Writer { return &Writer{redactor: r, out: out} }

func (w *Writer) Write(data []byte) (int, error) {
	w.held = append(w.held, data...)
	if i := bytes.LastIndexByte(data, '\n'); i >= 0 {
		return len(data), w.pass(len(w.held) - len(data) + i + 1)
	}
	if len(w.held) > maxHeld {
		return len(data), w.pass(w.safeCut())
	}
	return len(data), nil
}

// Close passes on what is held. It does not close the underlying writer.
func (w *Writer) Close() error { return w.pass(len(w.held)) }

// safeCut returns a place near the end of an endless line that lies neither in
// a secret nor between a secret and the name that gives it away.
func (w *Writer) safeCut() int {
	const nameRoom = 256
	key := w.key
	spans := w.redactor.find(w.held, &key)
	cut := len(w.held) - 2*maxSecret
	for _, secret := range spans {
		if secret.start-nameRoom < cut && cut <= secret.end {
			return secret.end + min(1, len(w.held)-secret.end)
		}
	}
	return cut
}

func (w *Writer) pass(n int) error {
	if n == 0 {
		return nil
	}
	text := w.held[:n]
	_, err := w.out.Write(w.redactor.replace(text, w.redactor.find(text, &w.key)))
	w.held = append(w.held[:0], w.held[n:]...)
	return err
}
