package junit

import (
	"errors"
	"io"
	"strings"
)

// Newlines is XML's own rule for line ends, which the scanner has no need of.
var Newlines = strings.NewReplacer("\r", "", "\n", "")

// Events scans with a tiny buffer, so that every token lies across its end.
func Events(document string, bufferSize int) ([]string, error) {
	s := newScanner(strings.NewReader(document))
	s.buf, s.keepText = make([]byte, 0, bufferSize), true
	var events []string
	for {
		depth := len(s.starts)
		next, err := s.next()
		if errors.Is(err, io.EOF) {
			return events, nil
		}
		if err != nil {
			return nil, err
		}
		if next == comment {
			continue
		}
		if depth > 0 {
			events = append(events, Newlines.Replace(unescape(s.text)))
		}
		s.text = s.text[:0]
		if next == endTag {
			events = append(events, "end")
			continue
		}
		events = append(events, string(s.tag.name))
		for _, attr := range s.tag.attributes {
			events = append(events, string(attr.name), Newlines.Replace(unescape(attr.value)))
		}
	}
}

const MaxDepth, UsualBuffer = maxDepth, usualBuffer
