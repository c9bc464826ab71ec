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
	if err != nil {
		p.abandon()
	}
	return p.scanner.outcome(origin, p.executions(), digest, err)
}
