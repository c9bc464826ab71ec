// Package output takes apart what one command printed. Task runners and
// container tools mix the lines of many programs, each behind its own prefix;
// here every program gets a reader of its own.
package output

import (
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/read/console"
)

const (
	// maxDepth allows for a task runner in a task runner in a container.
	maxDepth = 3
	// maxPrograms bounds the readers of one command that take their lines apart further.
	maxPrograms = 5000
)

// Reader takes the lines of one command or task, without timestamps, clocks and colour.
// It does not keep the slice.
type Reader interface {
	Feed(line []byte, number int)
	Close() evidence.Set
}

// Splitter finds one task runner's invocations. It serves one log, whose memory it bounds.
type Splitter interface {
	// Split returns a Reader that gives each task's lines to a newTask of its own, and all others to rest.
	Split(origin evidence.Origin, rest Reader, newTask func() Reader) Reader
	// Release gives back what results took that are no longer kept.
	Release(evidence.Set)
}

// Tools is what the reader of one tool may ask about all of them.
type Tools interface {
	// NamesTests reports whether a script or task of this name runs tests.
	NamesTests(name string) bool
	// NamesItsPackage reports whether the runner itself says which package it tests.
	NamesItsPackage(evidence.Runner) bool
}

// Marks are the ways in which an ecosystem's tools say whose lines they print.
type Marks struct {
	Splitters []func() Splitter
	Prefixes  []Prefix
	Notices   []Notice
}

// Syntax is all that is known of what tools print.
type Syntax struct {
	runners   *console.Table
	splitters []func() Splitter
	prefixes  [shapes]*Prefix
	// notices are indexed by their first byte.
	notices [256][]Notice
}

// NewSyntax prepares formats and marks for reading.
func NewSyntax(runners []*console.Format, marks ...Marks) *Syntax {
	s := &Syntax{runners: console.NewTable(runners)}
	for _, m := range marks {
		s.splitters = append(s.splitters, m.Splitters...)
		for _, prefix := range m.Prefixes {
			s.prefixes[prefix.Shape] = &prefix
		}
		for _, notice := range m.Notices {
			s.notices[notice.Start[0]] = append(s.notices[notice.Start[0]], notice)
		}
	}
	return s
}

// With returns a syntax that also knows these formats.
func (s *Syntax) With(formats []*console.Format) *Syntax {
	more := *s
	more.runners = s.runners.With(formats)
	return &more
}

// Log makes the Readers of one log, and bounds the memory that they take together.
type Log struct {
	*Syntax
	budget   console.Budget
	tasks    []Splitter
	programs int
	// shared is set while the newest Reader is one of NewSharedReader.
	shared bool
}

// NewLog starts on a log.
func (s *Syntax) NewLog() *Log {
	return &Log{Syntax: s, tasks: list.Map(s.splitters, func(start func() Splitter) Splitter { return start() })}
}

// NewReader returns a Reader for the output of one command or step.
func (l *Log) NewReader(origin evidence.Origin) Reader {
	l.programs, l.shared = 0, false
	return l.reader(origin, 0)
}

// NewSharedReader returns a Reader for the output of several steps that ran at once.
func (l *Log) NewSharedReader(origin evidence.Origin) Reader {
	l.programs, l.shared = 0, true
	return l.reader(origin, 0)
}

// Release gives back what results took that are no longer kept.
func (l *Log) Release(set evidence.Set) {
	for _, splitter := range l.tasks {
		splitter.Release(set)
	}
}

func (l *Log) reader(origin evidence.Origin, depth int) Reader {
	var reader Reader = &scripts{origin: origin, log: l}
	if l.programs++; depth == maxDepth || l.programs > maxPrograms {
		return reader
	}
	inner := func() Reader { return l.reader(origin, depth+1) }
	reader = &prefixed{origin: origin, prefixes: &l.prefixes, rest: reader, inner: inner}
	for _, splitter := range l.tasks {
		reader = splitter.Split(origin, reader, inner)
	}
	return reader
}
