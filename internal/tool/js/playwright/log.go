package playwright

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/tool/js/listing"
)

var logFormat = &console.Format{
	Cues: []console.Cue{console.Starting("Running "), console.Digit.Ending(" failed"), console.Starting("Error: ")},
	Turn: console.Early,
	New:  func(out *console.Sink) console.Reader { return &reader{out: out} },
}

// reader reads the list, line, dot and github reporters, which share a header and a
// summary. Where several are on, each prints both.
type reader struct {
	out  *console.Sink
	open *run
}

type run struct {
	*console.Run
	roster
	// planned is the header's number of tests, and 0 when the header is lost.
	planned int
	// totals is the summary that is being printed, and settled the latest that accounts for every test.
	totals, settled summary
	// latest is the position of the run's newest line.
	latest int
}

// A label is a kind of line in the summary. They are printed in this order.
type label int

const (
	failed label = iota
	interrupted
	flaky
	skipped
	didNotRun
	passed
	labels
)

var labelWords = [labels]string{" failed", " interrupted", " flaky", " skipped", " did not run", " passed"}

type summary struct {
	counts [labels]int
	// newest is the label of its last line so far, which stands at.
	newest label
	at     console.Place
}

func (s summary) sum() (n int) {
	for _, count := range s.counts {
		n += count
	}
	return n
}

var header = lazyre.New(`^Running (\d{1,9}) tests? using \d+ workers?(, shard \d+ of \d+)?(?:, [^,]+)?$`)

func (p *reader) Feed(l *console.Line) bool {
	if r := p.open; r != nil && r.mayBeOver() && l.Seq > r.latest+listing.Nearby {
		p.Close()
	}
	if l.Starts("Running ") && l.Has(" worker") {
		return p.start(l)
	}
	if l.Starts("Error: ") && l.Indent == 0 && (p.open == nil || p.open.mayBeOver()) {
		return p.refusal(l)
	}
	if p.open == nil {
		if l.Indent != 2 || !console.IsDigit(l.Text[0]) || !l.Ends(" failed") {
			return false
		}
		p.open = &run{Run: listing.Begin(p.out, Name, l.Place), latest: l.Seq}
	}
	r := p.open
	taken := r.take(l)
	if taken {
		r.latest = l.Seq
	}
	// Without a header, the totals may be another runner's.
	return taken && r.Headed
}

func (r *run) mayBeOver() bool { return !r.Headed || r.settled.sum() > 0 }

func (p *reader) start(l *console.Line) bool {
	match := header.FindSubmatch(l.Text)
	if match == nil {
		return false
	}
	planned := console.LeadingNumber(string(match[1]))
	if r := p.open; r != nil && r.planned == planned && r.latest == l.Seq-1 && len(r.Tests) == 0 && r.totals.sum() == 0 {
		r.latest = l.Seq
		return true
	}
	p.Close()
	p.open = &run{Run: listing.Begin(p.out, Name, l.Place), planned: planned, latest: l.Seq}
	p.open.Headed, p.open.Filtered = true, len(match[2]) > 0
	return true
}

var refusals = lazyre.New(`^Error: (?:No tests found\.?$|item focused with '\.only' is not allowed|` +
	`Timed out waiting \d+ms from config\.webServer|Process from config\.webServer )`)

// refusal takes an error with which Playwright gives up before its header.
func (p *reader) refusal(l *console.Line) bool {
	if !l.Has("No tests") && !l.Has(".only") && !l.Has("webServer") || !refusals.Match(l.Text) {
		return false
	}
	r := listing.Begin(p.out, Name, l.Place)
	r.Fault(evidence.Failure, "playwright did not start: %s", l.After("Error: "))
	p.out.Add(r)
	return true
}

func (r *run) take(l *console.Line) bool {
	if l.Indent == 2 && console.IsDigit(l.Text[0]) && r.total(l) {
		return true
	}
	if r.explaining != nil && l.Indent == 4 {
		r.explain(r.Run, l)
		return true
	}
	if !l.Has(" › ") {
		return false
	}
	if l.Indent == 4 && r.totals.sum() > 0 && r.totals.newest <= flaky {
		return r.noteInSummary(r.Run, l, r.totals.newest)
	}
	if r.noteDetails(l) {
		return true
	}
	listed := r.Headed && r.noteProgress(r.Run, l)
	if listed {
		// Tests are still running, so any totals so far were their output.
		r.totals, r.settled = summary{}, summary{}
	}
	return listed
}

// total takes a line of the summary, such as "3 skipped" or "5 passed (1.2s)".
func (r *run) total(l *console.Line) bool {
	n, rest, ok := console.CutNumber(l.String())
	if ok && strings.HasSuffix(rest, " not a part of any test, see above for details") {
		r.Counts.Errors = n
		return true
	}
	if strings.HasPrefix(rest, " passed (") && strings.HasSuffix(rest, ")") {
		rest = " passed"
	}
	kind := label(slices.Index(labelWords[:], rest))
	if !ok || kind < 0 {
		return false
	}
	if kind <= r.totals.newest || r.totals.sum()+n > r.planned && r.Headed {
		r.totals = summary{}
	}
	r.totals.counts[kind], r.totals.newest, r.totals.at = n, kind, l.Place
	isWorse := r.settled.sum() == 0 || r.totals.counts[passed] < r.settled.counts[passed]
	if r.totals.sum() == r.planned && isWorse {
		r.settled = r.totals
	}
	return true
}

func (p *reader) Idle() bool { return p.open == nil }

func (p *reader) Close() {
	r := p.open
	if p.open = nil; r == nil || !r.Headed && len(r.verdicts) == 0 {
		return
	}
	switch {
	case r.settled.sum() > 0:
		r.end(r.settled)
	case !r.Headed:
		r.end(r.totals)
	default:
		r.Counts = r.NamedCounts()
		r.CutOff()
	}
	r.Tests = slices.DeleteFunc(r.Tests, func(test evidence.Test) bool { return test.Outcome == evidence.NotRun })
	p.out.Add(r.Run)
}

func (r *run) end(s summary) {
	r.End(s.at)
	r.Counts.Passed, r.Counts.Flaky = s.counts[passed]+s.counts[flaky], s.counts[flaky]
	r.Counts.Failed, r.Counts.Skipped = s.counts[failed], s.counts[skipped]
	if unrun := s.counts[interrupted] + s.counts[didNotRun]; unrun > 0 {
		r.Fault(evidence.Incomplete, "%d of %d tests were interrupted or did not run", unrun, s.sum())
	}
	r.conclude(r.Run, s)
}
