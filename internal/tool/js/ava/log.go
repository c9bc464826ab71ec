package ava

import (
	"bytes"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/tool/js/listing"
)

var logFormat = &console.Format{
	Cues: []console.Cue{console.Starting(marks...), console.Starting("- ["), console.Starting("Uncaught exc", "Unhandled rej")},
	// It passes on the ticks, which may be another runner's.
	Turn: console.Early,
	New:  func(out *console.Sink) console.Reader { return &reader{out: out} },
}

var marks = []string{"✔", "√", "✘", "✖", "×", rule}

// reader reads AVA's default reporter. That has no header, and its ticks are like
// mocha's. It is known by the short rule above its totals, or by marks of its own.
type reader struct {
	out  *console.Sink
	open *run
}

type run struct {
	*console.Run
	listed evidence.Counts
	// certain is set by a line that only AVA prints, and ruled by the rule that ends the listing.
	certain, ruled bool
	// latest is the position of its newest line.
	latest int
	// totals is nil until the first of them.
	totals console.Tally
	// unnamed indexes the next failure whose bare title is to come, above its details.
	unnamed int
	// crashed is the first thing that went wrong with a file.
	crashed string
}

func (a *reader) Feed(l *console.Line) bool {
	if r := a.open; r != nil && r.isOver(l) {
		a.Close()
	}
	if l.Indent != 2 || hasFineTime(l) {
		return false
	}
	r := a.open
	switch {
	case r != nil && !r.ruled && console.IsDigit(l.Text[0]) && l.Has(" passing ("):
		// The ticks were mocha's.
		a.open = nil
		return false
	case r != nil && r.ruled && r.afterRule(l):
		return true
	case r == nil && !mayBegin(l):
		return false
	case r == nil:
		r = &run{Run: listing.Begin(a.out, Name, l.Place)}
	}
	own, certain := r.take(l)
	if own {
		a.open, r.latest, r.certain = r, l.Seq, r.certain || certain
	}
	return certain
}

// hasFineTime holds for "✔ adds (0.41ms)", which is Node's own runner's.
func hasFineTime(l *console.Line) bool {
	return l.Ends("ms)") && bytes.HasSuffix(bytes.TrimRight(l.Text[:len(l.Text)-len("ms)")], "0123456789"), []byte("."))
}

func mayBegin(l *console.Line) bool {
	return slices.ContainsFunc(marks, l.Starts) || l.Starts("- [") || l.Starts("Uncaught exception in ") || l.Starts("Unhandled rejection in ")
}

// isOver reports whether the line cannot belong to the run any more.
func (r *run) isOver(l *console.Line) bool {
	if r.totals == nil {
		return !r.certain && l.Seq > r.latest+listing.Nearby
	}
	_, listsTest := listing.Ticked(l)
	return l.Seq > r.latest+listing.Nearby || l.Indent == 2 && (listsTest || l.Starts("✘ ") || l.Starts("Un") || l.Is(rule))
}

const rule = "─"

// take reports whether the line may be one of the listing, and whether only AVA prints such.
func (r *run) take(l *console.Line) (own, certain bool) {
	if l.Is(rule) {
		r.ruled = true
		return true, false
	}
	if title, ok := listing.CutMark(l, "✔", "√"); ok {
		if title, known := strings.CutPrefix(title, "[expected fail] "); known {
			r.list(title, evidence.XFailed)
			return true, true
		}
		title, _ = listing.CutDuration(title)
		r.list(title, evidence.Passed)
		// With several files, each title begins with its file's.
		r.certain = r.certain || strings.Contains(title, " › ")
		return true, false
	}
	if rest, ok := listing.CutMark(l, "✘", "✖", "×"); ok {
		return r.cross(rest)
	}
	if title, ok := listing.CutMark(l, "- [skip]"); ok {
		r.list(title, evidence.Skipped)
		return true, true
	}
	if title, ok := listing.CutMark(l, "- [todo]"); ok {
		r.list(title, evidence.Todo)
		return true, true
	}
	if l.Starts("Uncaught exception in ") || l.Starts("Unhandled rejection in ") {
		r.listed.Errors++
		return true, listing.IsScript(l.String())
	}
	return false, false
}

func (r *run) list(title string, outcome evidence.Outcome) {
	test := evidence.Test{Outcome: outcome}
	test.Suite, test.Name = listing.SplitChevrons(title)
	r.ruled = false
	r.listed.Record(outcome)
	r.AddTest(test)
}

var (
	stopped = lazyre.New(`^(?:Exiting due to (?:process\.exit\(\) when running |SIGINT)|\d+ tests? remaining in |Timed out while running tests$)`)
	crashed = lazyre.New(`^(?:\S.* exited (?:with a non-zero exit code: \d+|due to an error:|due to SIG\w+)$|Internal error when running |` +
		`Error in shared worker$|No tests found in .*, make sure to import "ava"|Line numbers for .* did not match any tests$)`)
	foundNone = lazyre.New(`^(?:Couldn.t find any (?:matching tests|files to test)$|Based on your configuration, \d+ test files? \w+ found, but)`)
)

// cross takes what follows "✘": a failed test, or something wrong with a file or the run.
func (r *run) cross(text string) (own, certain bool) {
	for _, mark := range []string{"[fail]: ", "[unexpected pass]: "} {
		if title, ok := strings.CutPrefix(text, mark); ok {
			r.list(title, evidence.Failed)
			return true, true
		}
	}
	switch {
	case stopped.MatchString(text):
		r.Fault(evidence.Incomplete, "ava stopped early: %s", text)
	case crashed.MatchString(text):
		if r.crashed == "" {
			r.crashed = console.Keep(text)
		}
	case foundNone.MatchString(text):
		r.Fault(evidence.Failure, "ava found no test to run")
		r.totals = console.Tally{}
	case strings.HasPrefix(text, "No tests found in "):
		// By itself, this does not fail the run.
	default:
		// Before version 5, a failure had no mark but the cross.
		r.list(text, evidence.Failed)
		return true, false
	}
	return true, true
}

var totalLine = lazyre.New(`^(\d{1,9}) (?:tests? (passed|failed|skipped|todo|remained)|(hook|known|unhandled|uncaught)s? (?:failed|failure|rejection|exception)s?)` +
	`(?: pending after a timeout)?$`)

// afterRule takes the titles of the failures, and the totals.
func (r *run) afterRule(l *console.Line) bool {
	switch {
	case l.Starts("`--fail-fast` is on. "):
		r.Fault(evidence.Incomplete, "ava stopped at the first failure")
	case l.Starts("Ran ") && l.Has(" for job "):
		r.Filtered = true
	case console.IsDigit(l.Text[0]) && totalLine.Match(l.Text):
		match := totalLine.FindSubmatch(l.Text)
		if r.totals == nil {
			r.totals = console.Tally{}
			r.End(l.Place)
		}
		r.totals[string(match[2])+string(match[3])] = console.LeadingNumber(string(match[1]))
	default:
		r.nameFailure(l)
		return false
	}
	r.latest = l.Seq
	return true
}

// nameFailure parts a failure's title from its message, which the listing runs together.
func (r *run) nameFailure(l *console.Line) {
	for r.unnamed < len(r.Tests) && r.Tests[r.unnamed].Outcome != evidence.Failed {
		r.unnamed++
	}
	if r.unnamed == len(r.Tests) || l.Gap == 0 {
		return
	}
	test := &r.Tests[r.unnamed]
	suite, name := listing.SplitChevrons(l.String())
	if message, ok := strings.CutPrefix(test.Name+" ", name+" "); ok && suite == test.Suite {
		test.Name, test.Message = console.Keep(name), strings.TrimSpace(message)
		r.unnamed, r.latest, r.certain = r.unnamed+1, l.Seq, true
	}
}

func (a *reader) Idle() bool { return a.open == nil }

func (a *reader) Close() {
	r := a.open
	if a.open = nil; r == nil || r.totals == nil && !r.certain {
		return
	}
	if r.totals != nil {
		r.conclude()
	} else if r.Counts = r.listed; r.crashed == "" || !r.ruled {
		r.CutOff()
	}
	if r.crashed != "" && !r.Failed() {
		r.Fault(evidence.Failure, "ava reports: %s", r.crashed)
	}
	a.out.Add(r.Run)
}

var hookTitle = lazyre.New(`^(?:before|after)(?:Each)?(?:\.always)? hook`)

func (r *run) conclude() {
	t := r.totals
	r.Counts = evidence.Counts{
		Passed: t["passed"], Failed: t["failed"], XFailed: t["known"], Skipped: t["skipped"], Todo: t["todo"],
		Errors: t["hook"] + max(r.listed.Errors, t["unhandled"]+t["uncaught"]),
	}
	if t["failed"]+t["hook"] > 0 {
		// A failed run's totals leave out the passes.
		r.Counts.Passed = r.listed.Passed
	}
	if t["remained"] > 0 && !r.HasFault(evidence.Incomplete) {
		r.Fault(evidence.Incomplete, "%d tests remained pending after a timeout", t["remained"])
	}
	for i, test := range r.Tests {
		if t["hook"] > 0 && test.Outcome == evidence.Failed && hookTitle.MatchString(test.Name) {
			r.Tests[i].Outcome = evidence.Errored
		}
	}
	listing.DropSurplus(r.Run)
	r.AllTests = r.NamesAll()
}
