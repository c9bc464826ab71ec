package js

import (
	"bytes"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/tool/js/listing"
)

var cypressLog = &console.Format{
	Cues: []console.Cue{console.Starting("(R").Ending(")"), console.Starting("Can't run ")},
	Turn: console.Early,
	New:  func(out *console.Sink) console.Reader { return &cypress{out: out} },
}

// cypress reads the tables that "cypress run" draws around each spec. Between them
// any of mocha's reporters may print, so the tables count and mocha only gives names.
type cypress struct {
	out  *console.Sink
	open *cypressRun
}

type cypressRun struct {
	*console.Run
	// results holds the rows of the table that is being read, and spec its "Spec Ran".
	results console.Tally
	spec    string
	// first indexes the first of Tests that is this spec's, and retried holds its titles that had a failed attempt.
	first   int
	retried []string
	// finishing is set from "(Run Finished)" on.
	finishing bool
	// unrun counts what Cypress calls skipped: the tests behind a failed hook.
	unrun int
}

func (c *cypress) Feed(l *console.Line) bool {
	switch r := c.open; {
	case l.Is("(Run Starting)"):
		c.Close()
		c.begin(l)
	case l.Is("(Run Finished)") && r == nil:
		c.begin(l).finishing = true
	case r == nil && l.Starts("Can't run because no spec files were found"):
		empty := listing.Begin(c.out, Cypress, l.Place)
		empty.Fault(evidence.Failure, "cypress found no spec files")
		c.out.Add(empty)
	case r == nil:
		return false
	case l.Is("(Run Finished)"):
		r.finishing = true
	case r.finishing:
		return c.footer(l)
	case l.Indent == 2 && l.Starts("Running: ") && l.Ends(")"):
		// What mocha's reader holds is from before this spec.
		c.mocha().Close()
	case l.Is("(Results)"):
		r.results, r.spec = console.Tally{}, ""
		c.takeNames()
	case r.results != nil:
		return r.row(l)
	case l.Starts("(Attempt "):
		if _, title, ok := strings.Cut(l.String(), ") "); ok && len(r.retried) < console.MaxRunning {
			title, _ = listing.CutDuration(title)
			r.retried = append(r.retried, console.Keep(title))
		}
	default:
		return false
	}
	return true
}

func (c *cypress) begin(l *console.Line) *cypressRun {
	c.open = &cypressRun{Run: listing.Begin(c.out, Cypress, l.Place)}
	c.open.Headed = true
	return c.open
}

func (c *cypress) mocha() *mocha {
	m, _ := c.out.ReaderOf(mochaLog).(*mocha)
	return m
}

// takeNames makes the tests that mocha's reader has seen the spec's.
func (c *cypress) takeNames() {
	r, m := c.open, c.mocha()
	r.first = len(r.Tests)
	if inner := m.open; inner != nil && inner.First > r.First {
		m.Close()
		inner.Withdrawn = true
		r.Tests = append(r.Tests, inner.Tests...)
	}
}

// row takes a line of the table of one spec's results.
func (r *cypressRun) row(l *console.Line) bool {
	if l.Starts("└") {
		r.endSpec()
		return true
	}
	cell, ok := bytes.CutPrefix(l.Text, []byte("│"))
	if !ok {
		return false
	}
	text := strings.TrimSpace(strings.TrimSuffix(string(cell), "│"))
	key, value, _ := strings.Cut(text, ":")
	switch value = strings.TrimSpace(value); {
	case r.spec != "":
		// A long name goes on in the next row.
		r.spec = console.Keep(r.spec + text)
	case key == "Spec Ran":
		r.spec = console.Keep(value)
	case key == "Tests", key == "Passing", key == "Failing", key == "Pending", key == "Skipped":
		r.results[key] = console.LeadingNumber(value)
	}
	return true
}

func (r *cypressRun) endSpec() {
	t, file := r.results, slash.From(r.spec)
	counts := evidence.Counts{Passed: t["Passing"], Failed: t["Failing"], Skipped: t["Pending"]}
	if t["Tests"] == 0 {
		// The spec did not compile, or the browser crashed.
		counts.Failed, counts.Errors = 0, t["Failing"]
	}
	for i := r.first; i < len(r.Tests); i++ {
		test := &r.Tests[i]
		test.File = file
		if test.Outcome == evidence.Errored {
			// Cypress fails the test that a failed hook ran for.
			test.Outcome = evidence.Failed
		}
		if test.Outcome == evidence.Passed && counts.Flaky < counts.Passed && slices.Contains(r.retried, test.Name) {
			test.Flaky = true
			counts.Flaky++
		}
	}
	if file != "" {
		entry := r.File(file)
		entry.Counts, entry.Failed = entry.Counts.Plus(counts), entry.Failed || t["Failing"] > 0
	}
	r.Counts, r.unrun = r.Counts.Plus(counts), r.unrun+t["Skipped"]
	r.results, r.retried, r.first = nil, nil, len(r.Tests)
}

var cypressFooter = lazyre.New(`^\S+ +(All specs passed!|\d+ of \d+ failed \(\d+%\)|The run was canceled) +\S+ +\S+ +(\d+|-) +(\d+|-) +(\d+|-) +(\d+|-)$`)

// footer takes the line below the last table, with its tests that are passing, failing, pending and skipped.
func (c *cypress) footer(l *console.Line) bool {
	if !l.Has(" specs passed!") && !l.Has(" failed (") && !l.Has(" was canceled") {
		return false
	}
	match := cypressFooter.FindStringSubmatch(l.String())
	if match == nil {
		return false
	}
	r, number := c.open, func(i int) int { return console.LeadingNumber(match[i]) }
	errors := min(r.Counts.Errors, number(3))
	r.Counts = evidence.Counts{
		Passed: number(2), Failed: max(r.Counts.Failed, number(3)-errors), Errors: errors, Skipped: number(4), Flaky: min(r.Counts.Flaky, number(2)),
	}
	if unrun := max(r.unrun, number(5)); unrun > 0 {
		r.Fault(evidence.Incomplete, "cypress did not reach %d of its tests", unrun)
	}
	if match[1] == "The run was canceled" {
		r.Fault(evidence.Incomplete, "the cypress run was canceled")
	}
	listing.DropSurplus(r.Run)
	r.AllTests = r.NamesAll()
	r.End(l.Place)
	c.out.Add(r.Run)
	c.open = nil
	return true
}

func (c *cypress) Idle() bool { return c.open == nil }

func (c *cypress) Close() {
	r := c.open
	if r == nil {
		return
	}
	c.takeNames()
	// A machine of a parallel run that is given no spec prints no table.
	if idle := r.finishing && len(r.Files) == 0 && r.Counts.Total() == 0; !idle {
		r.CutOff()
	}
	c.out.Add(r.Run)
	c.open = nil
}
