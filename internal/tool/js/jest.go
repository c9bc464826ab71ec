package js

import (
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/tool/js/listing"
)

var jestLog = &console.Format{
	Cues: []console.Cue{console.Symbol, console.Starting("PASS ", "FAIL "), console.Starting("Test", "Time: ", "Summary ", "Jest: ", "No tests ")},
	New:  func(out *console.Sink) console.Reader { return &jest{out: out} },
}

// jest reads jest's default reporter. It has no header, so a run starts with
// the verdict on its first file.
type jest struct {
	out  *console.Sink
	open *jestRun
}

type jestRun struct {
	*console.Run
	currentFile string
	// listing is set while a file's tests are listed under it, until a blank line.
	listing bool
	suites  listing.Outline
	// repeating is set once jest prints all failures a second time.
	repeating bool
	// testFiles counts the files that are named as tests. Scripts print "PASS x.js" too.
	testFiles int

	failures *console.Run
	// reported holds the failed tests of the current file. A test can fail more than once.
	reported    map[string]bool
	unexplained bool
	unloaded    int

	suiteTotals, testTotals *jestTotals
}

// jestTotals is a line such as "1 failed, 2 passed, 3 of 4 total".
type jestTotals struct {
	at    console.Place
	parts console.Tally
	total int
}

func parseJestTotals(l *console.Line, label string) *jestTotals {
	list, last, ok := console.CutLast(l.After(label), ", ")
	if !ok {
		list, last = "", list
	}
	if _, all, partial := strings.Cut(last, " of "); partial {
		last = all
	}
	total, rest, ok := console.CutNumber(last)
	parts, isList := console.ParseTally(list, ",")
	if !ok || rest != " total" || !isList && list != "" {
		return nil
	}
	return &jestTotals{at: l.Place, parts: parts, total: total}
}

func (j *jest) Feed(l *console.Line) bool {
	if j.open != nil && j.open.listing && l.Gap == 0 && l.Indent >= 2 && !l.Starts("● ") {
		return j.open.listed(l)
	}
	if l.Indent <= 1 && j.marginLine(l) {
		return true
	}
	if l.Text[0] == 0xE2 && l.Indent == 2 && l.Starts("● ") {
		return j.bullet(l)
	}
	if r := j.open; r != nil {
		r.listing = false
		if r.unexplained {
			r.failures.Tests[len(r.failures.Tests)-1].Message, r.unexplained = console.Keep(l.String()), false
		}
	}
	return false
}

func (j *jest) marginLine(l *console.Line) bool {
	switch l.Text[0] {
	case 'P':
		return l.Starts("PASS ") && j.fileLine(l, false)
	case 'F':
		return l.Starts("FAIL ") && j.fileLine(l, true)
	case 'T':
		return j.totalsLine(l)
	case 'S':
		if j.open != nil && l.Is("Summary of all failing tests") {
			j.open.repeating = true
		}
	case 'J':
		if l.Starts("Jest: ") && l.Has("threshold") && (l.Has("not met") || l.Has("does not meet")) {
			j.current(l).Fault(evidence.Failure, "coverage is under the floor: %s", l.After("Jest:"))
		}
	case 'N':
		if l.Starts("No tests found, exiting with code ") || l.Starts("No tests found related to files changed") {
			r := listing.Begin(j.out, Jest, l.Place)
			r.NoTestFiles, r.Filtered = l.Ends("code 0"), l.Has("related to")
			j.out.Add(r)
		}
	}
	return false
}

func (j *jest) current(l *console.Line) *jestRun {
	if j.open == nil {
		j.open = &jestRun{Run: listing.Begin(j.out, Jest, l.Place)}
		j.open.failures = j.open.Scratch()
	}
	return j.open
}

// fileLine takes "PASS project src/a.test.js (5.9 s)".
func (j *jest) fileLine(l *console.Line, failed bool) bool {
	if !l.Has(".") {
		return false
	}
	text, _ := listing.CutDuration(l.After("PASS "))
	if !listing.IsScript(text) {
		return false
	}
	// A project's name may stand before the path.
	file := text
	if label, rest, ok := strings.Cut(text, "  "); ok && !strings.ContainsAny(label, `/\`) {
		file = strings.TrimSpace(rest)
	} else if label, rest, ok := strings.Cut(text, " "); ok && (!strings.ContainsAny(label, `/\`) || label[0] == '@') {
		file = rest
	}
	if j.open != nil && j.open.testTotals != nil {
		j.Close()
	}
	r := j.current(l)
	r.currentFile, r.listing, r.suites, r.reported = slash.From(file), !r.repeating, r.suites[:0], nil
	if !r.repeating && listing.IsTestScript(file) {
		r.testFiles++
	}
	r.Headed = r.Headed || r.First == l.Seq && r.testFiles > 0
	entry := r.File(r.currentFile)
	entry.Failed = entry.Failed || failed
	return true
}

var jestMarks = []struct {
	mark    string
	outcome evidence.Outcome
}{
	{"✓ ", evidence.Passed},
	{"√ ", evidence.Passed},
	{"✕ ", evidence.Failed},
	{"× ", evidence.Failed},
	{"○ skipped ", evidence.Skipped},
	{"✎ todo ", evidence.Todo},
}

// listed takes a line of the --verbose listing, which jest also prints for a single file.
func (r *jestRun) listed(l *console.Line) bool {
	if l.Starts("● ") {
		r.listing = false
		r.failure(l.After("● "))
		return true
	}
	depth := l.Indent/2 - 1
	for _, known := range jestMarks {
		if l.Starts(known.mark) {
			test := evidence.Test{File: r.currentFile, Outcome: known.outcome}
			test.Name, _ = listing.CutDuration(l.After(known.mark))
			test.Suite, _ = r.suites.Suite(depth)
			r.RecordInFile(test.File, test.Outcome)
			r.AddTest(test)
			return true
		}
	}
	r.suites.Enter(depth, l.String())
	return false
}

func (j *jest) bullet(l *console.Line) bool {
	if l.Starts("●  process.exit called with ") {
		j.current(l).Fault(evidence.Incomplete, "a test ended jest: %s", l.After("● "))
		return true
	}
	if j.open == nil || j.open.currentFile == "" {
		return false
	}
	j.open.listing = false
	j.open.failure(l.After("● "))
	return true
}

// failure takes the title of a failure's details: "db › finds".
func (r *jestRun) failure(title string) {
	if r.repeating || title == "Console" || r.reported[title] || !r.File(r.currentFile).Failed {
		return
	}
	test := evidence.Test{File: r.currentFile, Outcome: evidence.Failed}
	test.Suite, test.Name = listing.SplitTitles(strings.ReplaceAll(title, " › ", console.SuiteSeparator))
	if title == "Test suite failed to run" {
		test.Name, test.Outcome = r.currentFile, evidence.Errored
		r.unloaded++
	}
	if r.unexplained = r.failures.AddTest(test); r.unexplained {
		if r.reported == nil {
			r.reported = map[string]bool{}
		}
		r.reported[console.Keep(title)] = true
	}
}

func (j *jest) totalsLine(l *console.Line) bool {
	switch {
	case l.Starts("Test Suites: "):
		totals := parseJestTotals(l, "Test Suites: ")
		if totals == nil {
			return false
		}
		if j.open != nil && j.open.testTotals != nil {
			j.Close()
		}
		j.current(l).suiteTotals = totals
	case l.Starts("Tests:  "):
		totals := parseJestTotals(l, "Tests:  ")
		if totals == nil {
			return false
		}
		j.current(l).testTotals = totals
	case l.Starts("Time:  ") && j.open != nil && j.open.testTotals != nil:
		r := j.open
		j.open = nil
		j.finish(r)
	default:
		return false
	}
	return true
}

// Close takes a run that printed no Time line.
func (j *jest) Close() {
	r := j.open
	j.open = nil
	switch {
	case r == nil:
	case r.testTotals != nil:
		// Lines of totals alone are what an echo prints.
		if len(r.Files) > 0 || r.testTotals.parts["failed"] > 0 || r.suiteTotals != nil && r.suiteTotals.parts["failed"] > 0 {
			j.finish(r)
			j.Close()
		}
	case r.testFiles > 0 || len(r.Faults) > 0:
		r.AddDetails(r.failures.Tests)
		r.Counts = r.NamedCounts()
		r.CutOff()
		j.out.Add(r.Run)
	}
}

// finish hands the files that the summary does not stand for to another run,
// which prints beside this one or has died.
func (j *jest) finish(r *jestRun) {
	r.finish(j.out)
	if r.suiteTotals != nil && r.testFiles > r.suiteTotals.parts.Sum() {
		r.AllFiles = false
		j.current(&console.Line{Place: r.testTotals.at}).testFiles = r.testFiles - r.suiteTotals.parts.Sum()
	}
}

func (r *jestRun) finish(out *console.Sink) {
	r.AddDetails(r.failures.Tests)
	tests := r.testTotals
	r.End(tests.at)
	r.Counts = evidence.Counts{
		Passed: tests.parts["passed"], Failed: tests.parts["failed"],
		Skipped: tests.parts["skipped"], Todo: tests.parts["todo"], Errors: r.unloaded,
	}
	if tests.parts.Sum() != tests.total {
		r.Fault(evidence.Incomplete, "jest collected %s, but its summary has %s",
			words.Count(tests.total, "test"), words.Count(tests.parts.Sum(), "outcome"))
	}
	if suites := r.suiteTotals; suites != nil {
		// Each failed test fails one file at most. The other failed files broke in another way.
		r.Counts.Errors = max(r.unloaded, suites.parts["failed"]-r.Counts.Failed)
		if done := suites.parts.Sum(); done != suites.total {
			r.Fault(evidence.Incomplete, "jest finished %d of %s", done, words.Count(suites.total, "test file"))
		}
		r.Shown, r.Claimed = len(r.Files), suites.parts["passed"]+suites.parts["failed"]
		r.AllFiles = len(r.Files) == suites.total && len(r.Faults) == 0
	}
	r.AllTests = r.NamesAll()
	out.Add(r.Run)
}

func (j *jest) Idle() bool { return j.open == nil || !j.open.listing && !j.open.unexplained }
