// Package junit reads JUnit XML reports as a stream.
//
// The format has no standard. The cases are believed before the headers, and
// what a single writer does in its own way is its Dialect.
package junit

import (
	"bytes"
	"io"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/tally"
	"github.com/greenproof/greenproof/internal/read/text"
)

// Sniff reports whether head is the start of a JUnit report. Only the root
// tells, since a runner's configuration may also hold a <testsuites>.
func Sniff(head []byte) bool {
	s := newScanner(bytes.NewReader(head))
	for {
		next, err := s.next()
		if err != nil || next != comment {
			return isRoot(s.tag.localName()) && !s.tag.closing
		}
	}
}

func isRoot(name []byte) bool {
	switch string(name) {
	case "testsuites", "testsuite", "testcase", "testrun":
		return true
	}
	return false
}

// Read reads one report in UTF-8, whatever its declaration says. It returns
// one execution, or one for each package. A report that cannot be read to
// its end is a Problem, and keeps the results seen so far.
func (w Writers) Read(origin evidence.Origin, r io.Reader) evidence.Set {
	var digest tally.Digest
	p := newParser(io.TeeReader(r, &digest), w)
	p.file = origin.File
	err := p.parse()

	var set evidence.Set
	if err != nil {
		p.abandon()
		set.Problems = []evidence.Problem{text.Problem(origin, err)}
		set.Problems[0].Origin.Line = p.scanner.line()
	}
	for _, run := range p.executions() {
		run.Origin, run.Forms, run.Digest = origin, evidence.FromJUnit, digest.Sum64()
		if err == nil {
			set.Executions = append(set.Executions, run)
		} else if run, ok := tally.Partial(run); ok {
			set.Executions = append(set.Executions, run)
		}
	}
	return set
}
