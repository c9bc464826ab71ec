// Package console reads what test runners print. Each runner has one reader,
// which sees the lines of a stream in order and reports the runs it finds.
package console

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
)

// A reader follows one runner's output.
type reader interface {
	// feed takes a line that is not blank. It reports whether the line was
	// certainly this runner's, so that later readers need not see it.
	feed(l *line) bool
	// close reports the runs that are still open.
	close()
	// While idle reports true, feed is spared the lines that are none of cues.
	idle() bool
	cues() []cue
}

// newReaders lists the runners. Where two print alike, the one that can tell
// its own lines by their context comes first.
func newReaders(out *sink) []reader {
	goTest := &goText{out: out}
	return []reader{
		&goJSON{out: out},
		&pytest{out: out},
		&vitest{out: out},
		&vitestTAP{out: out},
		&nodeTAP{out: out},
		&mochaTAP{out: out},
		&nodeSpec{out: out},
		&jest{out: out},
		&mocha{out: out},
		&gotestsum{out: out, text: goTest},
		goTest,
		&nextest{out: out},
		&cargo{out: out},
		&unittest{out: out},
	}
}

// Stream finds the test executions in the output of one step or task.
type Stream struct {
	out     *sink
	readers []reader
	// busy holds the cues of the readers that are not idle.
	busy   cueSet
	line   line
	blanks int
}

// NewStream starts a stream with a budget of its own.
func NewStream(origin evidence.Origin) *Stream { return new(Budget).NewStream(origin) }

// NewStream starts a stream that shares the budget with others.
func (b *Budget) NewStream(origin evidence.Origin) *Stream {
	out := &sink{origin: origin, budget: b}
	return &Stream{out: out, readers: newReaders(out)}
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
	l := &s.line
	wanted := s.busy | cued.match(text[indent:end])
	if s.blanks >= 2 {
		wanted |= cued.gap
	}
	l.text, l.indent, l.gap = text[indent:end], indent, s.blanks
	l.number = number
	l.seq++
	s.blanks = 0
	for wanted != 0 {
		i := cued.reader[bits.TrailingZeros64(uint64(wanted))]
		r, own := s.readers[i], cued.of[i]
		taken := r.feed(l)
		if wanted, s.busy = wanted&^own, s.busy&^own; !r.idle() {
			s.busy |= own
		}
		if taken {
			return
		}
	}
}

// Close ends the stream and returns its executions in the order they began.
func (s *Stream) Close() []evidence.Execution {
	for _, r := range s.readers {
		r.close()
	}
	runs := s.out.runs
	slices.SortStableFunc(runs, func(a, b *run) int { return cmp.Compare(a.first, b.first) })

	executions := slices.Grow([]evidence.Execution(nil), len(runs))
	var around []*run
	for i, r := range runs {
		around = slices.DeleteFunc(around, func(outer *run) bool { return outer.last < r.first })
		if r.withdrawn || i+1 < len(runs) && r.interrupts(runs[i+1]) || slices.ContainsFunc(around, r.printedBy) {
			continue
		}
		if r.headed && r.ended {
			around = append(around, r)
		}
		executions = append(executions, r.Execution)
	}
	return executions
}

// printedBy reports whether r is only output of one of outer's tests. Task
// runners start JavaScript runners side by side, so one of those inside another
// is taken as real unless the outer one marked it as a test's output.
func (r *run) printedBy(outer *run) bool {
	if r.first <= outer.first || r.last >= outer.last || r.parallel && !r.quoted {
		return false
	}
	return r.quoted || !r.headed || !runsJavaScript(r.Runner) || !runsJavaScript(outer.Runner)
}

// interrupts reports whether r is a summary that a test printed in the middle
// of next: its own lines do not bear it out, and next's summary covers them.
func (r *run) interrupts(next *run) bool {
	const maxDistance = 200
	return r.Runner == next.Runner && r.Clean() && r.shown != r.claimed &&
		next.claimed > 0 && next.claimed == r.shown+next.shown && next.first <= r.last+maxDistance
}

func runsJavaScript(runner evidence.Runner) bool {
	return runner == evidence.Vitest || runner == evidence.Jest || runner == evidence.Mocha || runner == evidence.NodeTest
}
