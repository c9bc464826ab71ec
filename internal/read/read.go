// Package read turns logs, reports, receipts and archives of them into
// evidence. Formats are told by content. Nothing here joins what it reads, and
// a source that cannot be read in full becomes a Problem.
package read

import (
	"bytes"
	"compress/gzip"
	"io"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/read/coverage"
	"github.com/greenproof/greenproof/internal/read/joblog"
	"github.com/greenproof/greenproof/internal/read/text"
)

// File reads one source of any format that the user named. If it is empty or
// of no known format, that is a Problem. Here and below, runners are those that the policy teaches.
func File(origin evidence.Origin, r io.Reader, runners ...policy.Runner) evidence.Set {
	return Scope{Runners: runners}.File(origin, r)
}

// Scope is what the sources are read for.
type Scope struct {
	Runners []policy.Runner
	// Changed holds the paths whose coverage matters. A large report is not kept whole.
	Changed []string
}

// File is the function File, for a change.
func (s Scope) File(origin evidence.Origin, r io.Reader) evidence.Set {
	return newReader(defaultLimits, s).read(source{origin: origin, named: true}, r)
}

// Log reads a job's log, the output of gh run view --log, or plain output.
func Log(origin evidence.Origin, r io.Reader, runners ...policy.Runner) evidence.Set {
	return joblog.Read(origin, text.Decode(defaultLimits.file(r)), runners...)
}

// Artifact reads the reports, receipts and saved logs in an artifact, which is
// an archive or a single file. Fixtures and unrelated files are passed over.
func (s Scope) Artifact(origin evidence.Origin, r io.ReaderAt, size int64) evidence.Set {
	return newReader(defaultLimits, s).read(source{origin: origin}, io.NewSectionReader(r, 0, size))
}

// source is a file on its way to a reader.
type source struct {
	origin evidence.Origin
	// named is set when the user asked for this very file, and unset when it was
	// found in a folder or an archive.
	named bool
	// depth counts the archives around it.
	depth int
}

// reader reads one file or artifact, with all that is packed inside it.
type reader struct {
	limits  limits
	runners []policy.Runner
	wanted  coverage.Wanted
	// unpacked and entries are what its archives may still yield.
	unpacked budget
	entries  int
}

func newReader(l limits, scope Scope) *reader {
	return &reader{limits: l, runners: scope.Runners, wanted: coverage.Want(scope.Changed), unpacked: l.unpackedBudget(), entries: l.entries}
}

func (rd *reader) read(src source, r io.Reader) evidence.Set {
	head, whole := text.Head(r, magicSize)
	var unpack func(source, io.Reader) evidence.Set
	switch {
	case isZip(head):
		unpack = rd.readZip
		if section, ok := r.(*io.SectionReader); ok {
			whole = section
		}
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		unpack = rd.readGzip
	case isTar(head):
		unpack = rd.readTar
	default:
		return rd.readText(src, whole)
	}
	if src.depth++; src.depth > rd.limits.depth {
		return problem(src.origin, rd.limits.tooDeep())
	}
	return unpack(src, whole)
}

func (rd *reader) readGzip(src source, r io.Reader) evidence.Set {
	packed := &countingReader{source: r}
	unpacked, err := gzip.NewReader(packed)
	if err != nil {
		return src.brokenArchive(err)
	}
	return rd.read(src, rd.unpacking(unpacked, func() int64 { return packed.count }))
}

func (rd *reader) readText(src source, r io.Reader) evidence.Set {
	watched := &countingReader{source: rd.limits.file(r)}
	head, whole := text.Head(text.Decode(watched), headSize)
	var set evidence.Set
	if read := rd.reportReader(head); read != nil {
		set = read(src.origin, whole)
	} else if read := rd.coverageReader(src.base(), head); read != nil {
		return read(src.origin, whole)
	} else if src.isLog(head) {
		set = rd.readLog(src, whole)
	} else if err := src.refusal(head); err != nil {
		set = problem(src.origin, err)
	} else {
		return set
	}
	// A reader can only say that its input ended early; the cause is known here.
	if watched.failure != nil {
		set.Problems = problem(src.origin, watched.failure).Problems
	}
	return set
}

// countingReader remembers how much was read, and what stopped the reading.
type countingReader struct {
	source  io.Reader
	count   int64
	failure error
}

func (c *countingReader) Read(p []byte) (int, error) {
	n, err := c.source.Read(p)
	c.count += int64(n)
	if err != nil && err != io.EOF {
		c.failure = err
	}
	return n, err
}

func problem(origin evidence.Origin, err error) evidence.Set {
	return evidence.Set{Problems: []evidence.Problem{text.Problem(origin, err)}}
}
