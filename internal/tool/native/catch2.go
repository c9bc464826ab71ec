package native

import (
	"bytes"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
)

var catchLog = &console.Format{
	Cues: []console.Cue{
		console.Starting("Randomness seeded to: ", "RNG seed: ", "Filters: "),
		console.Starting("===").Ending("=="),
		console.Starting("All tests passed (", "No tests ran").Ending(")", "an"),
		console.Starting("test cases: "),
		console.Starting("Passed ", "Failed ").Ending("s.", "n.", ")."),
		console.Ending(" host application."),
	},
	Turn: console.Early,
	New:  func(out *console.Sink) console.Reader { return &catch{out: out} },
}

var (
	catchGreen   = lazyre.New(`^All tests passed \(\d+ assertions? in (\d+) test cases?\)$`)
	catchTotals  = lazyre.New(`^test cases: +(\d+)((?: \| +\d+ (?:passed|failed|skipped|failed as expected))*)$`)
	catchCompact = lazyre.New(`^(?:Passed (?:all |both )?(\d+) test cases? (?:with \d+ assertions?|\(no assertions\))|` +
		`Failed (?:all |both )?(\d+) test cases?, failed (?:all |both )?\d+ assertions?)\.$`)
)

// catch reads Catch2's console and compact reporters. They name only the tests that fail
// or skip, and a green run of version 2 prints nothing before its totals.
type catch struct {
	out  *console.Sink
	open *catchRun
	// These are the places of the latest such lines.
	ruleAt, filtersAt int
}

type catchRun struct {
	*console.Run
	seeded, hosted bool
	// title is the test whose heading came last. The heading lies between two rows of dashes.
	title     string
	dashesAt  int
	inHeading bool
	// awaited is set while the newest test's message is still to come.
	awaited bool
}

// isRule reports whether the line is a row of one character, across Catch2's console.
func isRule(l *console.Line, character string) bool {
	const narrowest = 60
	return len(l.Text) >= narrowest && len(bytes.Trim(l.Text, character)) == 0
}

func (c *catch) Feed(l *console.Line) bool {
	switch {
	case isRule(l, "="):
		c.ruleAt = l.Seq
		return false
	case l.Starts("Filters: "):
		c.filtersAt = l.Seq
		return false
	case (l.Starts("Randomness seeded to: ") || l.Starts("RNG seed: ")) && console.IsDigit(l.Text[len(l.Text)-1]):
		c.start(l, c.open != nil && c.open.seeded).seeded = true
	case l.Ends(" host application.") && l.Has(" is a Catch"):
		c.start(l, c.open != nil && c.open.hosted).hosted = true
	case c.conclude(l):
	case c.open != nil:
		c.open.detail(l)
		return false
	default:
		return false
	}
	return true
}

// start returns the open run, or begins one. A run prints each of its opening lines once.
func (c *catch) start(l *console.Line, again bool) *catchRun {
	if again {
		c.Close()
	}
	if c.open == nil {
		// Version 2 may put a line on a filter that matched nothing, or a rule, in between.
		const filterDistance = 3
		c.open = &catchRun{Run: c.out.Begin(Catch2, l.Place)}
		c.open.Headed, c.open.Filtered = true, c.filtersAt > 0 && l.Seq-c.filtersAt <= filterDistance
	}
	return c.open
}

func (c *catch) conclude(l *console.Line) bool {
	counts, found := catchCounts(l, c.open != nil || c.ruleAt > 0 && l.Seq == c.ruleAt+1)
	if !found {
		return false
	}
	r := c.start(l, false)
	c.open, c.filtersAt, r.Counts = nil, 0, counts
	r.Uncounted = l.Starts("Failed ")
	// A test that may fail is printed like any other failure.
	for i := range r.Tests {
		if r.Tests[i].Outcome == evidence.Failed && counts.Failed == 0 {
			r.Tests[i].Outcome = evidence.XFailed
		}
	}
	if r.NamedCounts().Failed > counts.Failed {
		r.Tests = slices.DeleteFunc(r.Tests, func(test evidence.Test) bool { return test.Outcome == evidence.Failed })
	}
	r.End(l.Place)
	c.out.Add(r.Run)
	return true
}

// catchCounts reads the totals. Only those of version 2's compact reporter need nothing before them.
func catchCounts(l *console.Line, expected bool) (evidence.Counts, bool) {
	switch {
	case (l.Starts("Passed ") || l.Starts("Failed ")) && l.Has(" test case"):
		if match := catchCompact.FindStringSubmatch(l.String()); match != nil {
			return evidence.Counts{Passed: console.LeadingNumber(match[1]), Failed: console.LeadingNumber(match[2])}, true
		}
	case !expected:
	case l.Starts("All tests passed ("):
		if match := catchGreen.FindStringSubmatch(l.String()); match != nil {
			return evidence.Counts{Passed: console.LeadingNumber(match[1])}, true
		}
	case l.Starts("test cases: "):
		if match := catchTotals.FindStringSubmatch(l.String()); match != nil {
			n, _ := console.ParseTally(strings.TrimPrefix(match[2], " |"), "|")
			return evidence.Counts{Passed: n["passed"], Failed: n["failed"], Skipped: n["skipped"], XFailed: n["failed as expected"]}, true
		}
	}
	return evidence.Counts{}, expected && l.Is("No tests ran")
}

func (r *catchRun) detail(l *console.Line) {
	switch {
	case isRule(l, "-"):
		r.dashesAt, r.inHeading, r.awaited = l.Seq, !r.inHeading, false
	case r.inHeading && l.Seq == r.dashesAt+1:
		r.title = console.Keep(l.String())
	case r.inHeading && l.Indent == 0:
		// A long title is wrapped, and sections are indented.
		r.title = console.Keep(r.title + " " + l.String())
	case l.Ends(": FAILED:"):
		r.awaited = r.name(evidence.Failed)
	case l.Ends(": SKIPPED:"):
		r.awaited = r.name(evidence.Skipped)
	case r.awaited && l.Indent > 0:
		r.Tests[len(r.Tests)-1].Message, r.awaited = console.Keep(l.String()), false
	case !r.hosted && l.Has(": skipped: '") && r.Budget.Take(len(l.Text), console.DetailBytes):
		_, reason, _ := strings.Cut(l.String(), ": skipped: '")
		r.Skips = append(r.Skips, evidence.SkipGroup{Reason: console.Keep(strings.TrimSuffix(reason, "'")), Count: 1})
	}
}

// name keeps the present test, once however many of its sections fail.
func (r *catchRun) name(outcome evidence.Outcome) bool {
	if last := len(r.Tests) - 1; last >= 0 && r.Tests[last].Name == r.title {
		if outcome != evidence.Failed || r.Tests[last].Outcome == outcome {
			return false
		}
		r.Tests = r.Tests[:last]
	}
	return r.title != "" && r.AddTest(evidence.Test{Name: r.title, Outcome: outcome})
}

func (c *catch) Idle() bool { return c.open == nil }

func (c *catch) Close() {
	if r := c.open; r != nil {
		c.open, r.Counts = nil, r.NamedCounts()
		r.CutOff()
		c.out.Add(r.Run)
	}
}
