package ruby

import (
	"cmp"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
)

var (
	rspecEntry = lazyre.New(`^\d+\) (.+)`)
	rspecPlace = lazyre.New(`^# \./(\S+_spec\.rb):(\d+)`)
	rspecRerun = lazyre.New(`^rspec '?(?:\./)?(\S+?)(?::(\d+)|\[[\d:,]+\])'? # (.*)`)
)

// section is the numbered list under "Pending:" or "Failures:". The zero value is neither.
type section struct {
	outcome evidence.Outcome
	// entryAt is the line that named the run's last test, or 0 if there was no room for it.
	entryAt int
}

// read takes an indented line, and reports whether it belongs to the section.
func (s *section) read(r *console.Run, l *console.Line) bool {
	if s.outcome == evidence.NotRun {
		return false
	}
	if match := rspecEntry.FindSubmatch(l.Text); match != nil && l.Indent == 2 {
		if s.entryAt = 0; r.AddTest(evidence.Test{Name: string(match[1]), Outcome: s.outcome}) {
			s.entryAt = l.Seq
		}
		return true
	}
	if s.entryAt == 0 {
		return false
	}
	test := &r.Tests[len(r.Tests)-1]
	switch place := rspecPlace.FindSubmatch(l.Text); {
	case place != nil && test.File == "":
		test.File, test.Line = console.Keep(string(place[1])), int32(console.LeadingNumber(string(place[2])))
	case l.Seq == s.entryAt+1 && !l.Is("# No reason given"):
		test.Message = console.Keep(strings.TrimPrefix(l.String(), "# "))
	case l.Starts("Failure/Error:") && test.Outcome == evidence.Skipped:
		// "pending" runs the body and wants it to fail.
		test.Outcome = evidence.XFailed
	}
	return true
}

// placeFailure takes a line under "Failed examples:", which gives where a failed example begins.
func placeFailure(r *console.Run, line string) {
	match := rspecRerun.FindStringSubmatch(line)
	if match == nil {
		return
	}
	for i, test := range r.Tests {
		if test.Outcome == evidence.Failed && test.Name == match[3] {
			r.Tests[i].File, r.Tests[i].Line = console.Keep(match[1]), cmp.Or(int32(console.LeadingNumber(match[2])), test.Line)
		}
	}
}
