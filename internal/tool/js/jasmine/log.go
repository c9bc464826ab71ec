package jasmine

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
	Cues: []console.Cue{
		console.Starting("Started").Ending("ted"), console.Starting("Randomized "), console.Starting("Jasmine ", "Spec ").Ending("started"),
		console.Digit.Ending("failure", "failures", "spec", "specs"), console.Starting("Executed "),
	},
	Turn: console.Early,
	New:  func(out *console.Sink) console.Reader { return &reader{out: out} },
}

// reader reads Jasmine's own reporter and jasmine-spec-reporter, alone or together.
type reader struct {
	out  *console.Sink
	open *run
	// seeded is the position of the newest line that gives a seed.
	seeded int
}

type run struct {
	*console.Run
	// certain is set once more than the bare word "Started" was seen, and ended by a summary.
	certain, ended bool
	// seeded is set when the line of the seed stood above its header.
	seeded bool
	latest int
	// tree is set under the spec reporter, and listed holds the tests that it ticks.
	tree   *listing.Tree
	listed *console.Run

	// section is the outcome of the numbered entries that are being printed, and entries their number so far.
	section evidence.Outcome
	entries int
	// explaining is set while the newest of Tests waits for its message.
	explaining bool
	// failedSpecs and suiteErrors count the entries of each kind.
	failedSpecs, suiteErrors int

	// totals is the newest line of counts, which holds only if "Finished in" follows it.
	totals           console.Tally
	defined, excused int
}

func (j *reader) Feed(l *console.Line) bool {
	if r := j.open; r != nil && (r.ended || !r.certain) && l.Seq > r.latest+listing.Nearby {
		j.Close()
	}
	if l.Indent == 0 && j.start(l) {
		return false
	}
	// Totals without a header are a run, unless they are the second reporter's.
	r := j.open
	if mayBegin := r == nil || r.ended && r.tree == nil; mayBegin && l.Indent == 0 && l.Gap > 0 && isTotals(l) {
		j.Close()
		r = j.begin(l)
	}
	switch {
	case r == nil:
		return false
	case r.ended:
		return r.afterEnd(l)
	case l.Indent > 0:
		return r.indented(l)
	case l.Starts("Finished in ") && r.totals == nil:
		// Ruby's test-unit starts and ends with the same words, and counts afterwards.
		r.certain = r.certain && (r.seeded || !l.Ends(" seconds."))
		return false
	}
	return r.atMargin(l)
}

func (j *reader) start(l *console.Line) bool {
	specReporter := l.Is("Jasmine started") || l.Is("Spec started")
	switch {
	case l.Starts("Randomized with seed ") && !l.Ends(")") && !l.Ends("."):
		j.seeded = l.Seq
		return true
	case !specReporter && !l.Is("Started"):
		return false
	}
	r, seeded := j.open, j.seeded > 0 && j.seeded == l.Seq-1
	if second := r != nil && r.Headed && r.First == l.Seq-1; !second {
		if running := r != nil && r.certain && !r.ended; running && !specReporter && !seeded && r.seeded {
			// The code under test printed the word.
			return false
		}
		j.Close()
		r = j.begin(l)
	}
	r.Headed, r.seeded = true, r.seeded || seeded
	r.certain = r.seeded || specReporter || r.certain
	if specReporter {
		r.tree = new(listing.Tree)
	}
	return true
}

func (j *reader) begin(l *console.Line) *run {
	j.open = &run{Run: listing.Begin(j.out, Name, l.Place), latest: l.Seq}
	j.open.listed = j.open.Scratch()
	return j.open
}

func (r *run) indented(l *console.Line) bool {
	switch {
	case r.explaining && !l.Is("Message:"):
		test := &r.Tests[len(r.Tests)-1]
		if message := strings.TrimPrefix(l.String(), "- "); message != "No reason given" {
			test.Message = console.Keep(message)
		}
		r.explaining = false
		return true
	case r.tree != nil && r.section == evidence.NotRun:
		test, ok := r.tree.Read(l)
		if ok && test.Outcome == evidence.Passed {
			r.listed.AddTest(test)
		}
		return ok
	}
	return false
}

var (
	totalsLine    = lazyre.New(`^\d{1,9} specs?, \d{1,9} failures?(?:, \d{1,9} pending specs?)?$`)
	ranLine       = lazyre.New(`^Ran \d+ of (\d{1,9}) specs?$`)
	notApplicable = lazyre.New(`^(\d{1,9}) specs? not applicable because: (.*)$`)
	executedLine  = lazyre.New(`^Executed (\d{1,9}) of (\d{1,9}) specs?(?: SUCCESS| INCOMPLETE)?((?: \(\d{1,9} [A-Z]+\))*)(?: in .+)?\.$`)
)

func isTotals(l *console.Line) bool {
	return console.IsDigit(l.Text[0]) && l.Has(" failure") && totalsLine.Match(l.Text) || l.Starts("Executed ") && l.Has(" spec") && executedLine.Match(l.Text)
}

// sections maps the headings of both reporters to the outcome of what they list.
var sections = map[string]evidence.Outcome{
	"Failures:": evidence.Failed, "Pending:": evidence.Skipped,
	"Failures": evidence.Failed, "Pending": evidence.Skipped, "Errors": evidence.Errored, "Successes": evidence.Passed,
}

func (r *run) atMargin(l *console.Line) bool {
	heading := bytes.Trim(l.Text, "* ")
	section, isHeading := sections[string(heading)]
	switch {
	case len(bytes.Trim(l.Text, ".F*")) == 0:
		r.certain, r.latest = r.certain || r.Headed && l.Seq == r.First+1 && l.Has("."), l.Seq
		return false
	case isHeading && (l.Ends(":") || l.Starts("* ")):
		r.section, r.entries = section, 0
	case l.Starts("Suite error: "):
		r.suiteErrors++
		r.explaining = r.AddTest(evidence.Test{Name: l.After("Suite error: "), Outcome: evidence.Errored})
	case l.Starts("Ran ") && ranLine.Match(l.Text):
		r.defined = console.LeadingNumber(string(ranLine.FindSubmatch(l.Text)[1]))
	case l.Is("No specs found"):
		r.totals = console.Tally{}
	case l.Starts("Finished in ") && (l.Ends(" seconds") || l.Ends(" second")):
		r.conclude(l)
	case l.Starts("Executed ") && isTotals(l):
		r.concludeExecuted(l)
	case !console.IsDigit(l.Text[0]) || !r.numbered(l):
		return false
	}
	r.latest = l.Seq
	return true
}

// numbered takes an entry, "1) cart adds", or a line of counts.
func (r *run) numbered(l *console.Line) bool {
	n, rest, _ := console.CutNumber(l.String())
	if name, ok := strings.CutPrefix(rest, ") "); ok && r.section != evidence.NotRun && n == r.entries+1 {
		r.entries++
		if r.section == evidence.Failed {
			r.failedSpecs++
		}
		r.explaining = r.section != evidence.Passed && r.AddTest(evidence.Test{Name: name, Outcome: r.section})
		return true
	}
	if isTotals(l) {
		counts, _ := console.ParseTally(l.String(), ", ")
		r.totals = console.Tally{}
		for label, count := range counts {
			r.totals[strings.TrimSuffix(label, "s")] = count
		}
		return true
	}
	if l.Has(" not applicable because: ") {
		if match := notApplicable.FindStringSubmatch(l.String()); match != nil {
			r.excused += n
			if r.Budget.Take(len(match[2]), console.DetailBytes) {
				r.Skips = append(r.Skips, evidence.SkipGroup{Reason: console.Keep(match[2]), Count: n})
			}
			return true
		}
	}
	return false
}

// conclude ends the run of Jasmine's own reporter, whose failures include those of suites.
func (r *run) conclude(l *console.Line) {
	specs, failed := r.totals["spec"], r.totals["failure"]
	if r.failedSpecs+r.suiteErrors > 0 {
		failed = min(failed, r.failedSpecs)
	}
	r.Counts = evidence.Counts{Failed: failed, Errors: r.totals["failure"] - failed, Skipped: r.totals["pending spec"] + r.excused}
	r.Counts.Passed, r.Counts.Deselected = max(0, specs-failed-r.Counts.Skipped), max(0, r.defined-specs)
	r.end(l)
}

// concludeExecuted takes "Executed 3 of 5 specs (1 FAILED) (2 PENDING) in 0.1 sec.".
func (r *run) concludeExecuted(l *console.Line) {
	match := executedLine.FindStringSubmatch(l.String())
	executed, defined := console.LeadingNumber(match[1]), console.LeadingNumber(match[2])
	t, _ := console.ParseTally(strings.Trim(match[3], " ()"), ") (")
	r.Counts = evidence.Counts{
		Passed: max(0, executed-t["FAILED"]), Failed: t["FAILED"], Errors: t["ERROR"] + t["ERRORS"], Skipped: t["PENDING"], Deselected: t["SKIPPED"],
	}
	if missing := defined - executed - t["PENDING"] - t["SKIPPED"]; missing > 0 {
		r.Fault(evidence.Incomplete, "%d of %d specs have no outcome", missing, defined)
	}
	// It lists a suite's error among the failures too, after the specs.
	specs := 0
	r.Tests = slices.DeleteFunc(r.Tests, func(test evidence.Test) bool {
		if test.Outcome == evidence.Failed {
			specs++
		}
		return test.Outcome == evidence.Failed && specs > r.Counts.Failed
	})
	r.end(l)
}

func (r *run) end(l *console.Line) {
	r.End(l.Place)
	r.ended, r.certain = true, true
	r.Tests = append(r.listed.Tests, r.Tests...)
	listing.DropSurplus(r.Run)
	r.AllTests = r.NamesAll()
	for _, test := range r.Tests {
		// Groups stand for all skips or none.
		if test.Outcome == evidence.Skipped && r.excused > 0 {
			r.Skips = append(r.Skips, evidence.SkipGroup{Reason: test.Message, Count: 1})
		}
	}
}

// afterEnd takes the reason for which Jasmine rejects a run without failures.
func (r *run) afterEnd(l *console.Line) bool {
	if l.Starts("Incomplete: ") && l.Seq <= r.Last+2 {
		r.Fault(evidence.Failure, "jasmine rejects the run: %s", l.After("Incomplete: "))
		return true
	}
	return false
}

func (j *reader) Idle() bool { return j.open == nil }

func (j *reader) Close() {
	r := j.open
	if j.open = nil; r == nil || !r.certain {
		return
	}
	if !r.ended {
		r.Counts = r.NamedCounts()
		r.CutOff()
	}
	j.out.Add(r.Run)
}
