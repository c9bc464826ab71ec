package console

import (
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

// Summary describes a runner that tells all it knows in one line.
type Summary struct {
	Runner evidence.Runner
	// Start, if it is set, is how the line begins with which a run opens. A run
	// that opens and prints no summary is incomplete.
	Start string
	// Line matches the summary, which must fit Cue. Its named groups are passed,
	// failed, errors, skipped and total. With a total, passed may be left out.
	Line lazyre.Regexp
	Cue  Cue
}

// Format returns the format that reads the summary.
func (s Summary) Format() *Format {
	format := &Format{Cues: []Cue{s.Cue}, New: func(out *Sink) Reader { return &summaryReader{Summary: s, out: out} }}
	if s.Start != "" {
		format.Cues = append(format.Cues, Starting(s.Start))
	}
	return format
}

type summaryReader struct {
	Summary
	out  *Sink
	open *Run
}

func (s *summaryReader) Feed(l *Line) bool {
	if s.Start != "" && l.Starts(s.Start) {
		s.Close()
		s.open = s.out.Begin(s.Runner, l.Place)
		s.open.Headed = true
		return true
	}
	groups := s.Line.Groups(l.Text)
	if groups == nil {
		return false
	}
	r := s.open
	if s.open = nil; r == nil {
		r = s.out.Begin(s.Runner, l.Place)
	}
	number := func(name string) int { return LeadingNumber(groups[name]) }
	r.Counts = evidence.Counts{Passed: number("passed"), Failed: number("failed"), Errors: number("errors"), Skipped: number("skipped")}
	unaccounted := number("total") - r.Counts.Total()
	if _, countsPasses := groups["passed"]; !countsPasses {
		r.Counts.Passed = max(0, unaccounted)
	} else if unaccounted > 0 {
		r.Fault(evidence.Incomplete, "%d of %d tests have no outcome", unaccounted, number("total"))
	}
	r.End(l.Place)
	s.out.Add(r)
	return true
}

func (s *summaryReader) Idle() bool { return true }

func (s *summaryReader) Close() {
	if s.open != nil {
		s.open.CutOff()
		s.out.Add(s.open)
	}
}
