package karma

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/tool/js/listing"
)

type run struct {
	*console.Run
	// served and announced are set by the server's line and the mocha reporter's heading.
	served, announced bool
	certain, ended    bool
	latest            int

	launched int
	browsers []browser
	// totals is what a reporter gave for all browsers together.
	totals *evidence.Counts
	// summing is set from the mocha reporter's "Finished in" on.
	summing bool

	tree listing.Tree
	// failures are those that a browser's name precedes, and explaining is set until the newest has its message.
	failures   *console.Run
	explaining bool
	// errored is set by a browser's error, and cause is the first line below that.
	errored bool
	cause   string
}

// browser is the newest line of counts of one browser.
type browser struct {
	name, state, elapsed             string
	executed, total, failed, skipped int
}

// done goes by the time, which stays 0 until the browser has finished.
func (b browser) done() bool { return b.elapsed != "" && b.elapsed != "0 secs" }

// repeats reports whether the line is a finished browser's, printed again.
func (r *run) repeats(b browser) bool {
	return slices.ContainsFunc(r.browsers, func(known browser) bool {
		sameTests := known.name == b.name && known.executed == b.executed && known.failed == b.failed && known.total == b.total
		sameTime := b.elapsed == "" || b.elapsed == known.elapsed
		// A browser may still report an error, or its loss, while it is being closed.
		goesOn := known.state == "ERROR" || b.state == "DISCONNECTED"
		return sameTests && (sameTime || goesOn || len(r.browsers) < r.launched)
	}) || len(r.browsers) == 0 && b.done()
}

// awaits reports whether the line is that of a further browser, of which no log line told.
func (r *run) awaits(b browser) bool {
	return r.totals == nil && !slices.ContainsFunc(r.browsers, func(known browser) bool { return known.name == b.name })
}

const maxBrowsers = 100

func (r *run) note(b browser, at console.Place) {
	if i := slices.IndexFunc(r.browsers, func(known browser) bool { return known.name == b.name }); i >= 0 {
		// Browsers may share a name, and then one's error must outlast the other's lines.
		r.errored = r.errored || b.done() && b.state == "ERROR"
		r.browsers[i] = b
	} else if len(r.browsers) < maxBrowsers {
		r.browsers = append(r.browsers, b)
	}
	// A browser that lost its connection may be started again.
	waiting := slices.ContainsFunc(r.browsers, func(b browser) bool { return !b.done() || b.state == "DISCONNECTED" })
	if !waiting && len(r.browsers) >= r.launched {
		r.end(at)
	}
}

func (r *run) end(at console.Place) {
	if !r.ended {
		r.End(at)
	}
	r.ended, r.certain = true, true
}

func (r *run) indented(l *console.Line) bool {
	switch {
	case r.explaining:
		r.failures.Tests[len(r.failures.Tests)-1].Message, r.explaining = console.Keep(l.String()), false
	case r.errored && r.cause == "":
		r.cause = console.Keep(l.String())
	case !r.ended && !r.summing:
		test, ok := r.tree.Read(l)
		if ok {
			r.latest = l.Seq
			r.AddTest(test)
		}
		return ok && r.certain
	}
	return false
}

var (
	totalLine   = lazyre.New(`^TOTAL: (?:(\d{1,9}) FAILED, )?(\d{1,9}) SUCCESS$`)
	summaryLine = lazyre.New(`^(?:\S+ )?(\d{1,9}) tests? (completed|skipped|failed)$`)
	failureLine = lazyre.New(`^[A-Z][\w ]*? [\d.]+ \([^()]*\) (.+) FAILED$`)
)

func (r *run) atMargin(l *console.Line) bool {
	switch {
	case l.Starts("TOTAL: ") && totalLine.Match(l.Text):
		match := totalLine.FindStringSubmatch(l.String())
		r.totals = &evidence.Counts{Failed: console.LeadingNumber(match[1]), Passed: console.LeadingNumber(match[2])}
		r.end(l.Place)
	case l.Starts("Finished in ") && l.Has(" / "):
		r.summing, r.certain = true, true
	case r.summing && l.Has(" test") && summaryLine.Match(l.Text):
		r.summarise(l)
	case r.summing && l.Has("Error while running the tests!"):
		r.errored = true
	case console.IsDigit(l.Text[0]) && l.Has(":ERROR [") && l.Has("Coverage for "):
		_, missed, _ := bytes.Cut(l.Text, []byte("Coverage for "))
		r.Fault(evidence.Failure, "the coverage for %s", missed)
	case r.ended:
		return false
	case l.Ends(") ERROR"):
		r.errored = true
	case l.Ends(" FAILED") && failureLine.Match(l.Text):
		r.explaining = r.failures.AddTest(evidence.Test{Name: string(failureLine.FindSubmatch(l.Text)[1]), Outcome: evidence.Failed})
	case !console.IsDigit(l.Text[0]):
		return false
	case l.Has("]: Launching browsers "):
		r.launched = 1 + bytes.Count(l.Text, []byte(", "))
	case l.Has("[karma-server]: Restarting "), l.Has("[karma]: Restarting "):
		r.errored, r.cause = false, ""
	default:
		return false
	}
	return true
}

// summarise takes the mocha reporter's "✔ 4 tests completed", which counts only passes, and the lines below it.
func (r *run) summarise(l *console.Line) {
	match := summaryLine.FindStringSubmatch(l.String())
	switch n := console.LeadingNumber(match[1]); {
	case match[2] == "completed":
		r.totals = &evidence.Counts{Passed: n}
		r.end(l.Place)
	case r.totals == nil:
	case match[2] == "skipped":
		r.totals.Skipped = n
	default:
		r.totals.Failed = n
	}
}

func (r *run) sum() (counts evidence.Counts) {
	for _, b := range r.browsers {
		counts = counts.Plus(evidence.Counts{Passed: max(0, b.executed-b.failed), Failed: b.failed, Skipped: b.skipped})
	}
	return counts
}

func (r *run) conclude() {
	if r.Counts = r.sum(); r.totals != nil {
		// Browsers of one name share a line, so the totals may know more.
		t := r.totals
		r.Counts = evidence.Counts{Passed: max(r.Counts.Passed, t.Passed), Failed: max(r.Counts.Failed, t.Failed), Skipped: max(r.Counts.Skipped, t.Skipped)}
	}
	if r.announced && len(r.browsers) == 0 && r.Counts.Failed == 0 {
		// The line of failures comes last, and may be cut off.
		r.Counts.Failed = r.NamedCounts().Failed
	}
	for _, b := range r.browsers {
		stopped := b.state == "ERROR" || b.state == "DISCONNECTED"
		r.errored = r.errored || stopped
		if missing := b.total - b.executed - b.skipped; missing > 0 && (stopped || b.failed > 0) {
			r.Fault(evidence.Incomplete, "%s ran %d of %d tests", b.name, b.executed, b.total)
		} else if missing > 0 && r.ended {
			// Some adapters report nothing of a test that they skip.
			r.Counts.Skipped += missing
		}
	}
	if r.errored {
		r.Counts.Errors = 1
		r.Fault(evidence.Failure, "a browser reported an error: %s", cmp.Or(r.cause, "no cause is printed"))
	}
	if !r.ended {
		r.CutOff()
	}
	if len(r.failures.Tests) > 0 {
		r.Tests = append(slices.DeleteFunc(r.Tests, func(test evidence.Test) bool { return test.Outcome.Bad() }), r.failures.Tests...)
	}
	listing.DropSurplus(r.Run)
	r.AllTests = r.NamesAll()
}
