package native

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
)

// The marks with which GoogleTest begins its lines. All have one length.
const (
	markRule     = "[==========] "
	markRun      = "[ RUN      ] "
	markOK       = "[       OK ] "
	markFailed   = "[  FAILED  ] "
	markSkipped  = "[  SKIPPED ] "
	markPassed   = "[  PASSED  ] "
	markDisabled = "[ DISABLED ] "
	markSuite    = "[----------] "
)

var googleLog = &console.Format{
	Cues: []console.Cue{
		console.Starting(markRule, markFailed, markSkipped, markRun),
		console.Starting("Running main() from ", "Repeating all tests ").Ending("cc", " ."),
		console.Starting("Note: ", "YOU HAVE "),
	},
	Turn: console.Early,
	New:  func(out *console.Sink) console.Reader { return &google{out: out} },
}

var (
	googleHeader = lazyre.New(`^Running \d+ tests? from \d+ test (?:suite|case)s?\.$`)
	googleFooter = lazyre.New(`^\d+ tests? from \d+ test (?:suite|case)s? ran\.`)
	googleCount  = lazyre.New(`^\d+ tests?(?:\.|, listed below:)$`)
	// googleResult is what follows a result's mark: the name, its parameters and the time.
	googleResult = lazyre.New(`^(\S+)\.([^\s,]+)(?:, where .*?)?(?: \(\d+ ms\))?$`)
	googleList   = lazyre.New(`^(?:[\w/]+\.(?:  # TypeParam = .*)?|This program contains tests written using Google Test.*)$`)
)

// google reads GoogleTest. With --gtest_brief it prints no header, and names only the tests that fail.
type google struct {
	out *console.Sink
	// open is the newest run. It is kept back, since lines follow its totals and another iteration may.
	open *googleRun
	// reported is the run that stands for all iterations of --gtest_repeat.
	reported *console.Run
}

type googleRun struct {
	*console.Run
	// announced is set by a line that only a run prints, and repeats for a later iteration.
	announced, repeats bool
	// running is the test that has started and not ended.
	running string
	started int
	// note is the latest failure or skip, and reading is set while its text is still to come.
	note    evidence.Test
	reading bool
	// setAside is why the global set-up skipped every test.
	setAside *evidence.Test
	// ran is set at the footer, which gives the total. The lines after it give the rest.
	ran, counted    bool
	total, disabled int
	failed          bool
}

func (g *google) Feed(l *console.Line) bool {
	r := g.open
	if mark, rest := cutMark(l, r != nil && !r.ran); mark != "" {
		return g.marked(l, mark, rest)
	}
	switch {
	case l.Starts("Running main() from ") && l.Ends("_main.cc"):
		// A death test starts the program again.
		if r == nil || r.running == "" {
			g.begin(l).announced = true
		}
	case l.Starts("Repeating all tests (iteration ") && l.Ends(" ."):
		g.before(l).repeats = console.LeadingNumber(l.After("Repeating all tests (iteration ")) > 1
		g.open.announced = true
	case l.Starts("Note: Google Test filter = "), l.Starts("Note: This is test shard "):
		r = g.before(l)
		r.Filtered = r.Filtered || !l.Ends("= *")
	case r == nil:
		return false
	case r.ran && l.Starts("YOU HAVE ") && l.Has(" DISABLED TEST"):
		r.disabled = console.LeadingNumber(l.After("YOU HAVE "))
	case r.ran || !r.matters():
		return false
	case l.Seq == r.First+1 && !r.Headed && googleList.Match(l.Text):
		g.open = nil
	default:
		r.readNote(l)
		return false
	}
	return true
}

// cutMark also finds a mark after output that lacks its last newline, if it is told to look.
func cutMark(l *console.Line, glued bool) (mark, rest string) {
	at := 0
	if !l.Starts("[") && glued && l.Ends(" ms)") {
		at = bytes.LastIndex(l.Text, []byte("[  "))
	}
	if at < 0 || len(l.Text) < at+len(markRule) || l.Text[at] != '[' {
		return "", ""
	}
	for _, known := range [...]string{markRun, markOK, markSuite, markRule, markFailed, markSkipped, markPassed, markDisabled} {
		if string(l.Text[at:at+len(known)]) == known {
			return known, string(l.Text[at+len(known):])
		}
	}
	return "", ""
}

func (g *google) begin(l *console.Line) *googleRun {
	g.Close()
	g.open = &googleRun{Run: g.out.Begin(GoogleTest, l.Place)}
	return g.open
}

// before returns the run that a line before the header belongs to.
func (g *google) before(l *console.Line) *googleRun {
	if r := g.open; r != nil && !r.Headed && !r.ran && r.started == 0 {
		return r
	}
	return g.begin(l)
}

// during returns the run that a line between header and footer belongs to.
func (g *google) during(l *console.Line) *googleRun {
	if r := g.open; r != nil && !r.ran {
		return r
	}
	return g.begin(l)
}

func (g *google) marked(l *console.Line, mark, rest string) bool {
	switch r := g.open; {
	case mark == markRule && googleHeader.MatchString(rest):
		r = g.before(l)
		r.Headed, r.announced = true, true
	case mark == markRule && googleFooter.MatchString(rest):
		r = g.during(l)
		r.settleNote()
		r.ran, r.total = true, console.LeadingNumber(rest)
	case mark == markRun && strings.Contains(rest, "."):
		r = g.during(l)
		r.settleNote()
		r.running, r.started = console.Keep(rest), r.started+1
	case r != nil && r.ran && r.closing(l, mark, rest):
	case mark == markFailed && strings.HasSuffix(rest, " ms)"):
		g.during(l).result(evidence.Failed, rest)
	case r == nil || r.ran || !r.matters() || mark == markRule:
		return false
	case mark == markSuite:
		r.settleNote()
	default:
		r.result(resultOutcomes[mark], rest)
	}
	return true
}

var resultOutcomes = map[string]evidence.Outcome{markOK: evidence.Passed, markFailed: evidence.Failed, markSkipped: evidence.Skipped, markDisabled: evidence.Skipped}

// readNote reads "a_test.cc:4: Failure" and the line after it.
func (r *googleRun) readNote(l *console.Line) {
	switch {
	case r.note.Outcome == evidence.Failed && !r.reading:
	case l.Ends(": Failure") && isPlace(l.Text[:len(l.Text)-len(": Failure")]):
		r.note, r.reading = evidence.Test{Outcome: evidence.Failed}, true
	case l.Ends(": Skipped") && isPlace(l.Text[:len(l.Text)-len(": Skipped")]):
		r.note, r.reading = evidence.Test{Outcome: evidence.Skipped}, true
	case r.reading && !l.Is("Failed"):
		r.note.Message, r.reading = console.Keep(l.String()), false
	}
}

func isPlace(text []byte) bool {
	file := bytes.TrimRight(text, "0123456789)")
	return string(text) == "unknown file" || len(file) < len(text) && len(file) > 1 && strings.IndexByte(":(", file[len(file)-1]) >= 0
}

// settleNote takes a note that no test's result has claimed.
func (r *googleRun) settleNote() {
	switch note := r.note; {
	case r.running != "":
	case note.Outcome == evidence.Failed:
		r.failed = true
		r.Fault(evidence.Failure, "a set-up or tear-down failed: %s", cmp.Or(note.Message, "no message"))
	case note.Outcome == evidence.Skipped && r.Headed && r.started == 0:
		r.setAside = &note
	}
	r.note, r.reading = evidence.Test{}, false
}

func (r *googleRun) result(outcome evidence.Outcome, rest string) {
	match := googleResult.FindStringSubmatch(rest)
	if match == nil || outcome == evidence.NotRun {
		return
	}
	test := evidence.Test{Suite: match[1], Name: match[2], Outcome: outcome}
	if r.note.Outcome == outcome {
		test.Message = r.note.Message
	}
	r.Counts.Record(outcome)
	r.AddTest(test)
	r.announced = r.announced || r.running != "" || outcome == evidence.Failed
	r.running, r.note, r.reading = "", evidence.Test{}, false
}

// closing reads the lines after the footer. It reports false for one that belongs to another run.
func (r *googleRun) closing(l *console.Line, mark, rest string) bool {
	n, isCount := console.LeadingNumber(rest), googleCount.MatchString(rest)
	switch {
	case isCount && mark == markPassed && !r.counted:
		r.counted, r.Counts = true, evidence.Counts{Passed: n, Failed: r.Counts.Failed}
		r.End(l.Place)
	case isCount && mark == markSkipped:
		r.Counts.Skipped = n
	case isCount && mark == markFailed:
		r.Counts.Failed, r.failed = n, r.failed || n == 0
	case mark == markFailed && strings.HasSuffix(rest, ": SetUpTestSuite or TearDownTestSuite"):
		r.failed = true
	default:
		return (mark == markFailed || mark == markSkipped) && !strings.HasSuffix(rest, " ms)")
	}
	return true
}

func (g *google) Idle() bool { return g.open == nil || g.open.counted || !g.open.matters() }

// matters is false while the run is only a note that any program could have printed.
func (r *googleRun) matters() bool { return r.announced || r.ran || r.started > 0 }

func (g *google) Close() {
	r := g.open
	if g.open = nil; r == nil || !r.announced && !r.counted {
		return
	}
	r.conclude()
	switch {
	case !r.repeats || g.reported == nil:
		g.reported = r.Run
		g.out.Add(r.Run)
	case g.reported.Clean() && !r.Clean():
		*g.reported = *r.Run
	}
}

func (r *googleRun) conclude() {
	switch missing := r.total - r.Counts.Total(); {
	case !r.counted && r.running != "":
		r.Fault(evidence.Incomplete, "the program ended during %s, and never printed its summary", r.running)
	case !r.counted:
		r.CutOff()
	case missing > 0:
		r.Fault(evidence.Incomplete, "%d of %d tests have no outcome", missing, r.total)
	case r.setAside != nil && r.started == 0:
		// GoogleTest calls them all passed.
		r.Counts = evidence.Counts{Skipped: r.total}
		r.Skips = []evidence.SkipGroup{{Reason: r.setAside.Message, Count: r.total}}
	}
	if r.failed {
		r.Counts.Errors++
	}
	r.Counts.Skipped += r.disabled
	r.AllTests = r.NamesAll()
}
