package native

import (
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
)

const doctestMark = "[doctest] "

var doctestLog = &console.Format{
	Cues: []console.Cue{console.Starting(doctestMark)},
	Turn: console.Early,
	New:  func(out *console.Sink) console.Reader { return &doctest{out: out} },
}

// doctest names only the tests that fail. What it calls skipped includes those that a filter left out.
type doctest struct {
	out     *console.Sink
	open    *console.Run
	counted bool
	// title is the test whose heading came last, until it is kept.
	title string
}

func (d *doctest) Feed(l *console.Line) bool {
	if !l.Starts(doctestMark) {
		d.detail(l)
		return false
	}
	switch text := l.After(doctestMark); {
	case strings.HasPrefix(text, "doctest version is "):
		d.Close()
		d.open = d.out.Begin(Doctest, l.Place)
		d.open.Headed = true
	case strings.HasPrefix(text, "test cases: "):
		d.count(l, text)
	case strings.HasPrefix(text, "Status: ") && d.counted:
		r := d.open
		if d.open, d.counted = nil, false; text != "Status: SUCCESS!" && !r.Failed() {
			r.Fault(evidence.Failure, "doctest reports a failure outside its tests")
		}
		if r.Counts.Failed == 0 {
			// Those were allowed to fail.
			r.Tests = nil
		}
		r.End(l.Place)
		d.out.Add(r)
	case !strings.HasPrefix(text, "run with ") && !strings.HasPrefix(text, "assertions: ") && !d.counted:
		// It only lists or counts its tests.
		d.open = nil
	}
	return true
}

func (d *doctest) count(l *console.Line, text string) {
	_, parts, _ := strings.Cut(text, "|")
	n, ok := console.ParseTally(strings.TrimSuffix(parts, "|"), "|")
	if !ok {
		return
	}
	if d.counted {
		d.Close()
	}
	if d.open == nil {
		d.open = d.out.Begin(Doctest, l.Place)
	}
	d.counted, d.open.Counts = true, evidence.Counts{Passed: n["passed"], Failed: n["failed"], Skipped: n["skipped"]}
}

func (d *doctest) detail(l *console.Line) {
	switch r := d.open; {
	case r == nil:
	case l.Starts("TEST CASE: "):
		d.title = console.Keep(l.After("TEST CASE: "))
	case d.title != "" && l.Has(" ERROR: "):
		_, message, _ := strings.Cut(l.String(), " ERROR: ")
		if n := len(r.Tests); n == 0 || r.Tests[n-1].Name != d.title {
			r.AddTest(evidence.Test{Name: d.title, Message: message, Outcome: evidence.Failed})
		}
		d.title = ""
	}
}

func (d *doctest) Idle() bool { return d.open == nil }

func (d *doctest) Close() {
	if d.open != nil {
		d.open.CutOff()
		d.out.Add(d.open)
	}
	*d = doctest{out: d.out}
}
