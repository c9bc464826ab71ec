package junit

import (
	"bytes"
	"io"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/tally"
	"github.com/greenproof/greenproof/internal/read/text"
)

// Visitor reads a report in XML that is not JUnit's. The path holds the names
// of the open elements, the one in question last.
type Visitor interface {
	// Start reports whether it wants the start of the element's text, which End then gets.
	Start(path []string, t *Tag) (wantsText bool)
	End(path []string, text string)
	// Executions returns what was read, also of a report that broke off.
	Executions() []evidence.Execution
}

// Opens reports whether accept holds for a start tag among the first n that head holds.
func Opens(head []byte, n int, accept func(name string, t *Tag) bool) bool {
	for s := newScanner(bytes.NewReader(head)); n > 0; {
		next, err := s.next()
		if err != nil {
			break
		}
		if next != startTag {
			continue
		}
		if n--; accept(string(s.tag.localName()), &s.tag) {
			return true
		}
	}
	return false
}

// Visit streams a report through a visitor. One that cannot be read to its end
// is a Problem, and keeps the results seen so far.
func Visit(origin evidence.Origin, r io.Reader, v Visitor) evidence.Set {
	var digest tally.Digest
	s := newScanner(io.TeeReader(r, &digest))
	err := s.walk(v)
	return s.outcome(origin, v.Executions(), digest, err)
}

func (s *scanner) walk(v Visitor) error {
	var path []string
	for {
		next, err := s.next()
		switch {
		case err == io.EOF: //nolint:errorlint // A wrapped EOF is a failed read.
			return nil
		case err != nil:
			return err
		case next == startTag:
			path = append(path, string(s.tag.localName()))
			s.text, s.keepText = s.text[:0], v.Start(path, &s.tag)
		case next == endTag:
			v.End(path, unescape(s.text))
			path, s.text, s.keepText = path[:len(path)-1], s.text[:0], false
		}
	}
}

// outcome is the evidence of a report that was read as far as err allowed.
func (s *scanner) outcome(origin evidence.Origin, runs []evidence.Execution, digest tally.Digest, err error) (set evidence.Set) {
	if err != nil {
		set.Problems = []evidence.Problem{text.Problem(origin, err)}
		set.Problems[0].Origin.Line = s.line()
	}
	for _, run := range runs {
		run.Origin, run.Forms, run.Digest = origin, evidence.FromJUnit, digest.Sum64()
		if err == nil {
			set.Executions = append(set.Executions, run)
		} else if run, ok := tally.Partial(run); ok {
			set.Executions = append(set.Executions, run)
		}
	}
	return set
}
