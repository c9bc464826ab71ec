package jvm

import (
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
)

// scalaTestLog is ScalaTest's summary as it prints it under Maven, Mill and its own runner.
var scalaTestLog = &console.Format{
	Cues: []console.Cue{console.Starting("Run starting. "), console.Starting("Suites: "), console.Starting("Tests: ")},
	New:  func(out *console.Sink) console.Reader { return &scalaTest{out: out} },
}

type scalaTest struct {
	out  *console.Sink
	open *console.Run
	// suitesAt is the line that counted the suites, of which so many aborted.
	suitesAt, aborted int
}

func (s *scalaTest) Feed(l *console.Line) bool {
	switch {
	case l.Starts("Run starting. Expected test count is: "):
		s.Close()
		s.open = s.out.Begin(ScalaTest, l.Place)
		s.open.Headed = true
	case l.Starts("Suites: completed "):
		s.suitesAt, s.aborted = l.Seq, labelled(l.After("Suites: "))["aborted"]
	case l.Starts("Tests: succeeded ") && s.suitesAt > 0:
		r := s.open
		if s.open, s.suitesAt = nil, 0; r == nil {
			r = s.out.Begin(ScalaTest, l.Place)
		}
		r.Counts = scalaTestCounts(l.After("Tests: "), s.aborted)
		r.NoTestFiles = r.Counts.Total() == 0
		r.End(l.Place)
		s.out.Add(r)
	default:
		return false
	}
	return true
}

func (s *scalaTest) Idle() bool { return true }

func (s *scalaTest) Close() {
	if s.open != nil {
		s.open.CutOff()
		s.out.Add(s.open)
	}
}

// scalaTestCounts reads "succeeded 3, failed 0, canceled 0, ignored 1, pending 0".
func scalaTestCounts(text string, abortedSuites int) evidence.Counts {
	n := labelled(text)
	return evidence.Counts{Passed: n["succeeded"], Failed: n["failed"], Errors: abortedSuites, Skipped: n["canceled"] + n["ignored"], Todo: n["pending"]}
}
