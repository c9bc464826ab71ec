// Package jsonstream walks a JSON report without holding more than one value.
package jsonstream

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/greenproof/greenproof/internal/read/text"
)

const (
	// maxValue bounds one test's record or one string, which are held whole.
	maxValue = 32 << 20
	// maxDepth bounds the nesting of what is skipped.
	maxDepth = 1000
)

func overLimit(format string, args ...any) error {
	return text.LimitError(fmt.Sprintf(format, args...))
}

// Stream is a place in a JSON text.
type Stream struct {
	// what is the kind of report that the text should be.
	what    string
	decoder *json.Decoder
	source  io.Reader
	read    int64
}

// New starts on a text. Errors say that it is not what: "an acme report".
func New(r io.Reader, what string) *Stream {
	s := &Stream{what: what, source: r}
	s.decoder = json.NewDecoder(s)
	return s
}

// Read feeds the decoder until it holds too much.
func (s *Stream) Read(p []byte) (int, error) {
	if s.read-s.decoder.InputOffset() > maxValue {
		return 0, overLimit("a JSON value is larger than %d MiB", maxValue>>20)
	}
	n, err := s.source.Read(p)
	s.read += int64(n)
	return n, err
}

// Object calls member with each key. member must consume the value.
func (s *Stream) Object(member func(key string) error) error {
	return s.each('{', func() error {
		token, err := s.token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		return member(key)
	})
}

// Array calls element for each element, which it must consume.
func (s *Stream) Array(element func() error) error { return s.each('[', element) }

func (s *Stream) each(open json.Delim, item func() error) error {
	token, err := s.token()
	if err != nil {
		return err
	}
	if token != open {
		return fmt.Errorf("the JSON is not %s: expected %v before byte %d", s.what, open, s.decoder.InputOffset())
	}
	for s.decoder.More() {
		if err := item(); err != nil {
			return err
		}
	}
	_, err = s.token()
	return err
}

// Skip passes over a value of any size, such as the coverage map.
func (s *Stream) Skip() error {
	for depth := 0; ; {
		token, err := s.token()
		if err != nil {
			return err
		}
		switch token {
		case json.Delim('{'), json.Delim('['):
			depth++
		case json.Delim('}'), json.Delim(']'):
			depth--
		}
		if depth == 0 {
			return nil
		}
		if depth > maxDepth {
			return overLimit("the JSON is nested more than %d deep", maxDepth)
		}
	}
}

// Another reports whether a further value follows.
func (s *Stream) Another() (bool, error) {
	if s.decoder.More() {
		return true, nil
	}
	if _, err := s.decoder.Token(); err != io.EOF {
		return false, s.describe(err)
	}
	return false, nil
}

func (s *Stream) token() (json.Token, error) {
	token, err := s.decoder.Token()
	return token, s.describe(err)
}

// Decode reads the next value whole.
func (s *Stream) Decode(into any) error { return s.describe(s.decoder.Decode(into)) }

// describe words the decoder's errors for someone who has not seen Go's types.
func (s *Stream) describe(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the JSON is cut off")
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("the JSON is malformed: %w", syntax)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("the JSON is not %s: it has an unexpected %.40s", s.what, wrong.Value)
	}
	return err
}

// HasKey reports whether the object that head begins has a wanted key before head ends.
func HasKey(head []byte, wanted func(key string) bool) bool {
	found := errors.New("found")
	s := New(bytes.NewReader(head), "")
	return errors.Is(s.Object(func(key string) error {
		if wanted(key) {
			return found
		}
		return s.Skip()
	}), found)
}
