// Package console is the engine that reads what test runners print. It hands
// each line of a stream to the Readers that may want it, and gathers the runs
// that they report, in bounded memory.
package console

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
)

// Reader follows one runner's output.
type Reader interface {
	// Feed takes a line that is not blank. It reports whether the line was
	// certainly this runner's, so that later readers need not see it.
	Feed(l *Line) bool
	// Idle reports that only a line which fits one of the format's cues can matter now.
	Idle() bool
	// Close reports the runs that are still open.
	Close()
}

// Stream finds the test executions in the output of one step or task.
type Stream struct {
	// Shared says that several programs write to the stream at once, so that one
	// runner's run inside another's is real.
	Shared bool

	out *Sink
	// busy holds the formats whose readers are not idle.
	busy   formatSet
	line   Line
	blanks int
}

// NewStream starts a stream that shares the budget with others.
func (t *Table) NewStream(origin evidence.Origin, budget *Budget) *Stream {
	out := &Sink{origin: origin, budget: budget, table: t, readers: make([]Reader, len(t.formats))}
	return &Stream{out: out}
}

// Feed takes the next line, free of timestamps, colour and task prefixes.
// Blank lines count. The stream keeps no reference to text.
func (s *Stream) Feed(text []byte, number int) {
	indent, end := 0, len(text)
	for end > 0 && text[end-1] <= ' ' {
		end--
	}
	if end == 0 {
		s.blanks++
		return
	}
	for text[indent] <= ' ' {
		indent++
	}
	text, gap := text[indent:end], s.blanks
	s.blanks = 0
	s.line.Seq++
	t := s.out.table
	wanted := s.busy.or(t.always)
	if gap >= 2 {
		wanted = wanted.or(t.afterGap)
	}
	first, last := edgesOf(text)
	if shelf := t.byStart[byte(first)]; shelf != nil {
		if left := shelf.sift(first, last); left != 0 {
			wanted = shelf.match(left, first, last, wanted)
		}
	}
	if shelf := t.byEnd[last>>56]; shelf != nil {
		if left := shelf.sift(first, last); left != 0 {
			wanted = shelf.match(left, first, last, wanted)
		}
	}
	if wanted != (formatSet{}) {
		l := &s.line
		l.Text, l.Indent, l.Gap, l.Number = text, indent, gap, number
		if !s.offer(wanted.low, 0, &s.busy.low) && wanted.high != 0 {
			s.offer(wanted.high, 64, &s.busy.high)
		}
	}
}

// offer shows the line to the readers of one word of a formatSet, in turn, until one takes it.
func (s *Stream) offer(wanted uint64, firstFormat int, busy *uint64) (taken bool) {
	for ; wanted != 0 && !taken; wanted &= wanted - 1 {
		format, bit := firstFormat+bits.TrailingZeros64(wanted), wanted&-wanted
		r := s.out.readers[format]
		if r == nil {
			r = s.out.reader(format)
		}
		taken = r.Feed(&s.line)
		if *busy &^= bit; !r.Idle() {
			*busy |= bit
		}
	}
	return taken
}

// Close ends the stream and returns its executions in the order they began.
func (s *Stream) Close() []evidence.Execution {
	for _, r := range s.out.readers {
		if r != nil {
			r.Close()
		}
	}
	runs := s.out.runs
	slices.SortStableFunc(runs, func(a, b *Run) int { return cmp.Compare(a.First, b.First) })
	withdrawProtocols(runs)
	withdrawGuesses(runs)

	executions := slices.Grow([]evidence.Execution(nil), len(runs))
	var around []*Run
	for i, r := range runs {
		around = slices.DeleteFunc(around, func(outer *Run) bool { return outer.Last < r.First })
		interrupts := i+1 < len(runs) && r.interrupts(runs[i+1])
		printedBy := func(outer *Run) bool { return r.printedBy(outer) && (!s.Shared || outer.Runner == r.Runner) }
		if r.Withdrawn || interrupts || slices.ContainsFunc(around, printedBy) {
			continue
		}
		if r.Headed && r.ended {
			around = append(around, r)
		}
		executions = append(executions, r.Execution)
	}
	return executions
}

// withdrawProtocols takes runs in order.
func withdrawProtocols(runs []*Run) {
	for i, r := range runs {
		if r.YieldsUntil == 0 {
			continue
		}
		for i > 0 && runs[i-1].First == r.First {
			i--
		}
		for ; i < len(runs) && runs[i].First <= r.YieldsUntil && !r.Withdrawn; i++ {
			r.Withdrawn = runs[i].YieldsUntil == 0 && !runs[i].Yields && !runs[i].Withdrawn
		}
	}
}

// withdrawGuesses takes runs in order. A guess stays only to tell of a failure that
// the other run's summary, on the same line, does not.
func withdrawGuesses(runs []*Run) {
	var cover *Run
	next := 0
	for _, guess := range runs {
		if !guess.Yields {
			continue
		}
		for ; next < len(runs) && runs[next].First <= guess.First; next++ {
			if r := runs[next]; r.ended && !r.Yields && !r.Withdrawn && (cover == nil || r.Last > cover.Last) {
				cover = r
			}
		}
		if cover != nil && cover.Last >= guess.Last {
			tellsWorse := cover.Last == guess.Last && guess.Failed() && !cover.Failed()
			guess.Withdrawn = !tellsWorse
		}
	}
}

// printedBy reports whether r is only output of one of outer's tests.
func (r *Run) printedBy(outer *Run) bool {
	inside := r.First > outer.First && r.Last < outer.Last
	neighbour := r.Headed && r.SideBySide && outer.SideBySide
	return inside && (r.Quoted || !r.Parallel && !neighbour)
}

// interrupts reports whether r is a summary that a test printed in the middle
// of next: its own lines do not bear it out, and next's summary covers them.
func (r *Run) interrupts(next *Run) bool {
	const maxDistance = 200
	return r.Runner == next.Runner && r.Clean() && r.Shown != r.Claimed &&
		next.Claimed > 0 && next.Claimed == r.Shown+next.Shown && next.First <= r.Last+maxDistance
}

// TaskRuns returns what the readers of task runners found. It is called after Close.
func (s *Stream) TaskRuns() (runs []evidence.TaskRun) {
	for _, r := range s.out.readers {
		if tasks, ok := r.(interface{ TaskRuns() []evidence.TaskRun }); ok {
			runs = append(runs, tasks.TaskRuns()...)
		}
	}
	return runs
}
