package console

import (
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
)

// jest reads jest's default reporter. It has no header, so a run starts with
// the verdict on its first file.
type jest struct {
	out  *sink
	open *jestRun
}

type jestRun struct {
	*run
	currentFile string
	// listing is set while a file's tests are listed under it, until a blank line.
	listing bool
	suites  outline
	// repeating is set once jest prints all failures a second time.
	repeating bool
	// testFiles counts the files that are named as tests. Scripts print "PASS x.js" too.
	testFiles int

	failures *run
	// reported holds the failed tests of the current file. A test can fail more than once.
	reported    map[string]bool
	unexplained bool
	unloaded    int

	suiteTotals, testTotals *jestTotals
}

// jestTotals is a line such as "1 failed, 2 passed, 3 of 4 total".
type jestTotals struct {
	at    place
	parts tally
	total int
}

func parseJestTotals(l *line, label string) *jestTotals {
	list, last, ok := cutLast(l.after(label), ", ")
	if !ok {
		list, last = "", list
	}
	if _, all, partial := strings.Cut(last, " of "); partial {
		last = all
	}
	total, rest, ok := cutNumber(last)
	parts, isList := parseTally(list, ",")
	if !ok || rest != " total" || !isList && list != "" {
		return nil
	}
	return &jestTotals{at: l.place, parts: parts, total: total}
}

func (j *jest) feed(l *line) bool {
	if j.open != nil && j.open.listing && l.gap == 0 && l.indent >= 2 {
		return j.open.listed(l)
	}
	if l.indent <= 1 && j.marginLine(l) {
		return true
	}
	if l.text[0] == 0xE2 && l.indent == 2 && l.starts("● ") {
		return j.bullet(l)
	}
	if r := j.open; r != nil {
		r.listing = false
		if r.unexplained {
			r.failures.Tests[len(r.failures.Tests)-1].Message, r.unexplained = keep(l.String()), false
		}
	}
	return false
}

func (j *jest) marginLine(l *line) bool {
	switch l.text[0] {
	case 'P':
		return l.starts("PASS ") && j.fileLine(l, false)
	case 'F':
		return l.starts("FAIL ") && j.fileLine(l, true)
	case 'T':
		return j.totalsLine(l)
	case 'S':
		if j.open != nil && l.is("Summary of all failing tests") {
			j.open.repeating = true
		}
	case 'J':
		if l.starts("Jest: ") && l.has("threshold") && (l.has("not met") || l.has("does not meet")) {
			j.current(l).fault(evidence.Failure, "coverage is under the floor: %s", l.after("Jest:"))
		}
	case 'N':
		if l.starts("No tests found, exiting with code ") || l.starts("No tests found related to files changed") {
			r := j.out.begin(evidence.Jest, l.place)
			r.NoTestFiles, r.Filtered = l.ends("code 0"), l.has("related to")
			j.out.add(r)
		}
	}
	return false
}

func (j *jest) current(l *line) *jestRun {
	if j.open == nil {
		j.open = &jestRun{run: j.out.begin(evidence.Jest, l.place)}
		j.open.failures = j.open.scratch()
	}
	return j.open
}

// fileLine takes "PASS project src/a.test.js (5.9 s)".
func (j *jest) fileLine(l *line, failed bool) bool {
	if !l.has(".") {
		return false
	}
	text, _ := cutDuration(l.after("PASS "))
	if !isScript(text) {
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
		j.close()
	}
	r := j.current(l)
	r.currentFile, r.listing, r.suites, r.reported = slashed(file), !r.repeating, r.suites[:0], nil
	if !r.repeating && isTestScript(file) {
		r.testFiles++
	}
	r.headed = r.headed || r.first == l.seq && r.testFiles > 0
	entry := r.file(r.currentFile)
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
func (r *jestRun) listed(l *line) bool {
	if l.starts("● ") {
		r.listing = false
		r.failure(l.after("● "))
		return true
	}
	depth := l.indent/2 - 1
	for _, known := range jestMarks {
		if l.starts(known.mark) {
			test := evidence.Test{File: r.currentFile, Outcome: known.outcome}
			test.Name, _ = cutDuration(l.after(known.mark))
			test.Suite, _ = r.suites.suite(depth)
			r.recordInFile(test.File, test.Outcome)
			r.addTest(test)
			return true
		}
	}
	r.suites.enter(depth, l.String())
	return false
}

func (j *jest) bullet(l *line) bool {
	if l.starts("●  process.exit called with ") {
		j.current(l).fault(evidence.Incomplete, "a test ended jest: %s", l.after("● "))
		return true
	}
	if j.open == nil || j.open.currentFile == "" {
		return false
	}
	j.open.listing = false
	j.open.failure(l.after("● "))
	return true
}

// failure takes the title of a failure's details: "db › finds".
func (r *jestRun) failure(title string) {
	if r.repeating || title == "Console" || r.reported[title] || !r.file(r.currentFile).Failed {
		return
	}
	test := evidence.Test{File: r.currentFile, Outcome: evidence.Failed}
	test.Suite, test.Name = splitTitles(strings.ReplaceAll(title, " › ", suiteSeparator))
	if title == "Test suite failed to run" {
		test.Name, test.Outcome = r.currentFile, evidence.Errored
		r.unloaded++
	}
	if r.unexplained = r.failures.addTest(test); r.unexplained {
		if r.reported == nil {
			r.reported = map[string]bool{}
		}
		r.reported[keep(title)] = true
	}
}

func (j *jest) totalsLine(l *line) bool {
	switch {
	case l.starts("Test Suites: "):
		totals := parseJestTotals(l, "Test Suites: ")
		if totals == nil {
			return false
		}
		if j.open != nil && j.open.testTotals != nil {
			j.close()
		}
		j.current(l).suiteTotals = totals
	case l.starts("Tests:  "):
		totals := parseJestTotals(l, "Tests:  ")
		if totals == nil {
			return false
		}
		j.current(l).testTotals = totals
	case l.starts("Time:  ") && j.open != nil && j.open.testTotals != nil:
		j.open.finish(j.out)
		j.open = nil
	default:
		return false
	}
	return true
}

// close takes a run that printed no Time line.
func (j *jest) close() {
	r := j.open
	j.open = nil
	switch {
	case r == nil:
	case r.testTotals != nil:
		// Lines of totals alone are what an echo prints.
		if len(r.Files) > 0 || r.testTotals.parts["failed"] > 0 || r.suiteTotals != nil && r.suiteTotals.parts["failed"] > 0 {
			r.finish(j.out)
		}
	case r.testFiles > 0 || len(r.Faults) > 0:
		r.addDetails(r.failures.Tests)
		r.Counts = r.namedCounts()
		r.cutOff()
		j.out.add(r.run)
	}
}

func (r *jestRun) finish(out *sink) {
	r.addDetails(r.failures.Tests)
	tests := r.testTotals
	r.end(tests.at)
	r.Counts = evidence.Counts{
		Passed: tests.parts["passed"], Failed: tests.parts["failed"],
		Skipped: tests.parts["skipped"], Todo: tests.parts["todo"], Errors: r.unloaded,
	}
	if tests.parts.sum() != tests.total {
		r.fault(evidence.Incomplete, "jest collected %s, but its summary has %s",
			countOf(tests.total, "test"), countOf(tests.parts.sum(), "outcome"))
	}
	if suites := r.suiteTotals; suites != nil {
		// Each failed test fails one file at most. The other failed files broke in another way.
		r.Counts.Errors = max(r.unloaded, suites.parts["failed"]-r.Counts.Failed)
		if done := suites.parts.sum(); done != suites.total {
			r.fault(evidence.Incomplete, "jest finished %d of %s", done, countOf(suites.total, "test file"))
		} else if r.testFiles > done {
			r.fault(evidence.Incomplete, "jest printed verdicts on %s, but its summary has %d", countOf(r.testFiles, "test file"), done)
		}
		r.shown, r.claimed = len(r.Files), suites.parts["passed"]+suites.parts["failed"]
		r.AllFiles = len(r.Files) == suites.total && len(r.Faults) == 0
	}
	r.AllTests = r.namesAll()
	out.add(r.run)
}
