package js

import (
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

// stream walks JSON without holding more than one value.
type stream struct {
	decoder *json.Decoder
	source  io.Reader
	read    int64
}

func newStream(r io.Reader) *stream {
	s := &stream{source: r}
	s.decoder = json.NewDecoder(s)
	return s
}

// Read feeds the decoder until it holds too much.
func (s *stream) Read(p []byte) (int, error) {
	if s.read-s.decoder.InputOffset() > maxValue {
		return 0, overLimit("a JSON value is larger than %d MiB", maxValue>>20)
	}
	n, err := s.source.Read(p)
	s.read += int64(n)
	return n, err
}

// object calls member with each key. member must consume the value.
func (s *stream) object(member func(key string) error) error {
	return s.each('{', func() error {
		token, err := s.token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		return member(key)
	})
}

// array calls element for each element, which it must consume.
func (s *stream) array(element func() error) error { return s.each('[', element) }

func (s *stream) each(open json.Delim, item func() error) error {
	token, err := s.token()
	if err != nil {
		return err
	}
	if token != open {
		return fmt.Errorf("the JSON is not a jest or vitest report: expected %v before byte %d", open, s.decoder.InputOffset())
	}
	for s.decoder.More() {
		if err := item(); err != nil {
			return err
		}
	}
	_, err = s.token()
	return err
}

// skip passes over a value of any size, such as the coverage map.
func (s *stream) skip() error {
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

// another reports whether a further value follows.
func (s *stream) another() (bool, error) {
	if s.decoder.More() {
		return true, nil
	}
	if _, err := s.decoder.Token(); err != io.EOF {
		return false, describe(err)
	}
	return false, nil
}

func (s *stream) token() (json.Token, error) {
	token, err := s.decoder.Token()
	return token, describe(err)
}

func (s *stream) decode(into any) error { return describe(s.decoder.Decode(into)) }

// describe words the decoder's errors for someone who has not seen Go's types.
func describe(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the JSON is cut off")
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("the JSON is malformed: %w", syntax)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("the JSON is not a jest or vitest report: it has an unexpected %.40s", wrong.Value)
	}
	return err
}
