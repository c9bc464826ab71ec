package dart

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
)

var progressLog = &console.Format{
	Cues: []console.Cue{
		console.Starting("00:", "01:", "02:", "03:", "04:", "05:", "06:", "07:", "08:", "09:"),
		console.Starting("+").Ending("d!", "d.", "E]"),
	},
	Turn: console.Early,
	New:  func(out *console.Sink) console.Reader { return &progress{out: out} },
}

// progress reads the compact, expanded and failures-only reporters. Each of their lines
// has the counts so far and a test that is running: "00:03 +12 ~1 -2: adds an item".
type progress struct {
	out  *console.Sink
	open *progressRun
}

type progressRun struct {
	*results
	last status
	// shown is the place in Tests of the test on the last line, or -1, and note the first line that followed.
	shown, shownAt int
	note           string
	// finished holds the tests after which a pass was counted, or false once a skip was.
	finished map[int]bool
	// severalFiles is set when tests may run side by side, so that a count need not be that of the test before it.
	severalFiles bool
}

type status struct {
	passed, skipped, failed int
	timed                   bool
	text                    string
}

func parseStatus(l *console.Line) (s status, ok bool) {
	const clock = len("00:00 ")
	s.timed = len(l.Text) > clock && console.IsDigit(l.Text[0]) && l.Text[2] == ':' && string(l.Text[clock-1:clock+1]) == " +"
	if !s.timed && !l.Starts("+") {
		return s, false
	}
	_, rest, _ := strings.Cut(l.String(), "+")
	if s.passed, rest, ok = console.CutNumber(rest); !ok {
		return s, false
	}
	if after, found := strings.CutPrefix(rest, " ~"); found {
		s.skipped, rest, _ = console.CutNumber(after)
	}
	if after, found := strings.CutPrefix(rest, " -"); found {
		s.failed, rest, _ = console.CutNumber(after)
	}
	s.text, ok = strings.CutPrefix(rest, ": ")
	return s, ok
}

func (s status) isVerdict() bool {
	return slices.Contains([]string{"All tests passed!", "All other tests passed!", "All tests skipped.", "Some tests failed."}, s.text)
}

// opens reports whether a run may begin with this line. The failures-only reporter has no clock, and no line for a start.
func (s status) opens(l *console.Line) bool {
	if s.timed {
		return l.Starts("0") && !s.isVerdict()
	}
	return s.isVerdict() || strings.HasSuffix(s.text, " [E]")
}

func (p *progress) Feed(l *console.Line) bool {
	s, ok := parseStatus(l)
	if !ok {
		return p.open != nil && p.between(l)
	}
	if r := p.open; r != nil && r.last.passed > 0 && s.passed+s.skipped+s.failed == 0 {
		p.Close()
	}
	if p.open == nil {
		if !s.opens(l) {
			return false
		}
		p.open = &progressRun{results: newResults(p.out, l.Place), shown: -1, finished: map[int]bool{}}
		p.open.Headed = true
	}
	r := p.open
	r.advance(s)
	if !s.isVerdict() {
		r.show(s.text, l.Seq)
		return true
	}
	if r.finish(); s.text == "Some tests failed." && !r.Failed() {
		r.Fault(evidence.Failure, "some tests did not complete")
	}
	p.end(l)
	return true
}

func (p *progress) between(l *console.Line) bool {
	r := p.open
	switch {
	case l.Is("No tests ran.") && len(r.Tests) == 0:
		p.end(l)
		return true
	case l.Seq != r.shownAt+1 || r.shown < 0:
	case r.Tests[r.shown].Outcome.Bad() && r.Tests[r.shown].Message == "":
		r.Tests[r.shown].Message = console.Keep(l.String())
	case l.Indent == len("  "):
		r.note = console.Keep(l.String())
	}
	return false
}

func (p *progress) end(l *console.Line) {
	p.open.End(l.Place)
	p.out.Add(p.open.Run)
	p.open = nil
}

// advance says what the new counts mean for the test that was shown last.
func (r *progressRun) advance(s status) {
	reason, stated := strings.CutPrefix(r.note, "Skip: ")
	skips := s.skipped > r.last.skipped
	_, judged := r.finished[r.shown]
	switch {
	case r.shown < 0 || r.Tests[r.shown].Outcome != evidence.Passed:
	case stated, skips && (r.note != "" || !r.severalFiles && s.passed == r.last.passed):
		r.Tests[r.shown].Outcome, r.Tests[r.shown].Message = evidence.Skipped, reason
	case skips:
		r.finished[r.shown] = false
	case s.passed > r.last.passed && !judged:
		r.finished[r.shown] = true
	}
	r.last, r.note = s, ""
}

func (r *progressRun) show(text string, at int) {
	description, failed := strings.CutSuffix(text, " [E]")
	r.shown, r.shownAt, r.severalFiles = -1, at, r.severalFiles || strings.Contains(text, ".dart: ")
	switch {
	case strings.HasSuffix(description, " - did not complete") && failed:
		r.Fault(evidence.Incomplete, "%s did not complete", strings.TrimSuffix(description, " - did not complete"))
	case failed:
		r.shown = r.record(description, evidence.Failed)
	case strings.Contains(text, "..."), strings.HasSuffix(text, " skipped tests."), strings.HasSuffix(text, " skipped test."):
		// The compact reporter shortens long names.
	default:
		r.shown = r.record(description, evidence.Passed)
	}
}

// finish keeps as passed only the tests that cannot be among the skips without a name.
func (r *progressRun) finish() {
	if r.NamedCounts().Skipped < r.last.skipped || len(r.Faults) > 0 {
		kept := r.Tests[:0]
		for i, test := range r.Tests {
			if test.Outcome != evidence.Passed || r.finished[i] {
				kept = append(kept, test)
			}
		}
		r.Tests = kept
	}
	r.conclude(r.last.passed, r.last.skipped, r.last.failed)
}

func (p *progress) Idle() bool { return p.open == nil }

func (p *progress) Close() {
	if r := p.open; r != nil {
		p.open = nil
		r.CutOff()
		r.finish()
		p.out.Add(r.Run)
	}
}
