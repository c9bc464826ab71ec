package console

import (
	"bytes"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
)

// vitestRun is one run of vitest.
type vitestRun struct {
	*run
	// mixed is set when another run was printing at the same time.
	mixed bool
	// reported is set once the reporter has printed anything about a test.
	reported bool
	// entries counts the lines for whole files. Projects can share a file.
	entries int
	// listsTests is set by the verbose reporter, which has no line for a file.
	listsTests bool

	// currentFile is the file whose tests are being listed under it.
	currentFile string
	suites      outline
	// suitesHidden is set when a listed test's suite was left out.
	suitesHidden bool

	// section is the title of the failure section that is being printed.
	section  string
	failures *run
	// unexplained counts the newest failures, which share the message that follows.
	unexplained int
	// brokenSuites counts files that did not load and hooks that failed.
	brokenSuites int

	summary *vitestSummary
}

var vitestMarks = []struct {
	mark    string
	outcome evidence.Outcome
}{
	{"✓ ", evidence.Passed},
	{"↓ ", evidence.Skipped},
	{"× ", evidence.Failed},
	{"❯ ", evidence.Failed},
	{"□ ", evidence.Todo},
	{"· ", evidence.NotRun},
}

func cutVitestMark(text []byte) (outcome evidence.Outcome, rest []byte, ok bool) {
	for _, known := range vitestMarks {
		if hasPrefix(text, known.mark) {
			return known.outcome, text[len(known.mark):], true
		}
	}
	return evidence.NotRun, nil, false
}

// vitestEntry is a reporter's line for a file or, with a Name, for one test.
type vitestEntry struct {
	evidence.Test
	counts evidence.Counts
}

// parseVitestEntry reads "a.test.js (8 tests | 5 skipped) 27ms" and "a.test.js > db > finds 1ms".
func parseVitestEntry(text []byte, outcome evidence.Outcome) (vitestEntry, bool) {
	if !bytes.Contains(text, []byte(" test")) && !bytes.Contains(text, []byte(suiteSeparator)) {
		return vitestEntry{}, false
	}
	rest := cutVitestProject(string(text))
	if file, titles, ok := strings.Cut(rest, suiteSeparator); ok && isScript(file) {
		test := parseVitestTest(titles, outcome)
		test.File = file
		return vitestEntry{Test: test}, true
	}
	file, inside, _ := cutLast(rest, " (")
	inside, _, _ = strings.Cut(inside, ")")
	counts, total, ok := parseVitestNumbers(inside)
	if !ok || !strings.Contains(file, ".") {
		return vitestEntry{}, false
	}
	unlisted := max(0, total-counts.Total())
	if outcome == evidence.Skipped {
		counts.Skipped += unlisted
	} else {
		counts.Passed = unlisted
	}
	return vitestEntry{Test: evidence.Test{File: strings.TrimSpace(file), Outcome: outcome}, counts: counts}, true
}

// parseVitestNumbers reads "8 tests | 5 skipped", of which a log has too many for a map each.
func parseVitestNumbers(text string) (counts evidence.Counts, total int, ok bool) {
	for part := range strings.SplitSeq(text, "|") {
		n, label, isNumber := cutNumber(strings.TrimSpace(part))
		if !isNumber || !strings.HasPrefix(label, " ") {
			return counts, 0, false
		}
		switch label[1:] {
		case "test", "tests":
			total, ok = total+n, true
		case "failed":
			counts.Failed += n
		case "skipped":
			counts.Skipped += n
		case "todo":
			counts.Todo += n
		}
	}
	return counts, total, ok
}

// cutVitestProject removes project labels: "|api| " in plain text, " api  " once colour is stripped.
func cutVitestProject(text string) string {
	for {
		end := "| "
		if strings.HasPrefix(text, " ") {
			end = "  "
		} else if !strings.HasPrefix(text, "|") {
			return text
		}
		_, rest, ok := strings.Cut(text[1:], end)
		if !ok {
			return strings.TrimSpace(text)
		}
		text = rest
	}
}

// parseVitestTest reads "db > cache 7ms (retry x1) [no Redis]".
func parseVitestTest(text string, outcome evidence.Outcome) evidence.Test {
	test := evidence.Test{Outcome: outcome}
	if outcome == evidence.Skipped && strings.HasSuffix(text, "]") {
		if before, note, ok := cutLast(text, " ["); ok {
			text, test.Message = before, strings.TrimSuffix(note, "]")
		}
	}
	if before, ok := strings.CutSuffix(text, " MB heap used"); ok {
		text, _, _ = cutLast(before, " ")
	}
	if strings.HasSuffix(text, ")") {
		text, _, _ = cutLast(text, " (repeat x")
		var retried bool
		text, _, retried = cutLast(text, " (retry x")
		test.Flaky = retried && outcome == evidence.Passed
	}
	if before, last, ok := cutLast(text, " "); ok {
		if _, unit, isNumber := cutNumber(last); isNumber && unit == "ms" {
			text = before
		}
	}
	test.Suite, test.Name = splitTitles(strings.TrimSpace(text))
	return test
}

func (r *vitestRun) entry(entry vitestEntry) {
	r.reported, r.currentFile, r.suites = true, "", r.suites[:0]
	if entry.Name != "" {
		r.listsTests = true
		r.recordInFile(entry.File, entry.Outcome)
		r.addTest(entry.Test)
		return
	}
	r.entries++
	r.currentFile = entry.File
	file := r.file(entry.File)
	file.Counts = file.Counts.Plus(entry.counts)
	file.Failed = file.Failed || entry.Outcome.Bad()
}

// nestedLine takes a test or suite that is listed under its file.
func (r *vitestRun) nestedLine(l *line, outcome evidence.Outcome, text string) bool {
	if l.indent%2 == 0 {
		// jest and mocha indent their marks by an even number.
		return false
	}
	depth := (l.indent - len("   ")) / 2
	if title, inside, ok := cutLast(text, " ("); ok {
		if _, rest, isNumber := cutNumber(inside); isNumber && rest == ")" {
			r.suites.enter(depth, title)
			return true
		}
	}
	test := parseVitestTest(strings.TrimPrefix(cutVitestProject(text), r.currentFile+suiteSeparator), outcome)
	test.File = r.currentFile
	if outcome == evidence.NotRun {
		file := r.file(test.File)
		file.Counts.Passed = max(0, file.Counts.Passed-1)
	}
	suite, known := r.suites.suite(depth)
	r.suitesHidden = r.suitesHidden || !known
	if suite != "" {
		test.Suite = suite
	}
	// The failure section names a failed test better.
	if outcome != evidence.Failed && !r.mixed {
		r.addTest(test)
	}
	return true
}

// failure takes "a.test.js > db > finds" or "a.test.js [ a.test.js ]".
func (r *vitestRun) failure(text string) {
	// Trimming took the space that opens a coloured label.
	if label, _, ok := strings.Cut(text, "  "); ok && !strings.Contains(label, suiteSeparator) && !isScript(label) {
		text = " " + text
	}
	file, titles, _ := strings.Cut(cutVitestProject(text), suiteSeparator)
	file, _, _ = strings.Cut(file, " [ ")
	test := evidence.Test{File: strings.TrimSpace(file), Outcome: evidence.Failed}
	test.Suite, test.Name = splitTitles(titles)
	if titles == "" || strings.HasPrefix(r.section, "Failed Suites") {
		test.Outcome = evidence.Errored
		r.brokenSuites++
	}
	if titles == "" {
		test.Name = test.File
	}
	r.file(test.File).Failed = true
	if r.failures.addTest(test) {
		r.unexplained++
	}
}

// message takes a plain line, which explains the failures just before it.
func (r *vitestRun) message(l *line) {
	for ; r.unexplained > 0; r.unexplained-- {
		r.failures.Tests[len(r.failures.Tests)-r.unexplained].Message = keep(l.String())
	}
}

// readyFor reports whether the reporter has printed what it does before a real summary.
func (r *vitestRun) readyFor(summary *vitestSummary) bool {
	return r.reported && (r.entries == 0 || r.entries >= summary.files.sum())
}

func (r *vitestRun) finish(out *sink) {
	r.addDetails(r.failures.Tests)
	switch {
	case r.summary == nil && !r.headed && r.entries == 0:
		return
	case r.summary == nil:
		r.Counts = r.fileCounts()
		r.cutOff()
	case r.summary.noFiles:
		r.end(r.summary.at)
	default:
		r.conclude(r.summary)
	}
	if r.mixed {
		r.Dir, r.Files, r.AllFiles, r.AllTests = "", nil, false, false
	}
	out.add(r.run)
}

func (r *vitestRun) conclude(summary *vitestSummary) {
	r.end(summary.at)
	r.Counts = summary.counts()
	r.Counts.Flaky = r.namedCounts().Flaky
	if r.mixed {
		r.brokenSuites = min(r.brokenSuites, summary.files["failed"])
	}
	// Each failed test fails one file at most. The other failed files broke in another way.
	r.Counts.Errors += max(r.brokenSuites, summary.files["failed"]-r.Counts.Failed)
	if summary.typeErrors > 0 && !r.Failed() {
		r.fault(evidence.Failure, "vitest found %s", countOf(summary.typeErrors, "type error"))
	}
	switch {
	case summary.tests.sum() != summary.testTotal:
		r.fault(evidence.Incomplete, "vitest collected %s, but its summary has %s",
			countOf(summary.testTotal, "test"), countOf(summary.tests.sum(), "outcome"))
	case summary.files.sum() != summary.fileTotal:
		r.fault(evidence.Incomplete, "vitest finished %d of %s", summary.files.sum(), countOf(summary.fileTotal, "test file"))
	case !summary.final && summary.timed:
		r.cutOff()
	}

	listedAll := r.entries == summary.fileTotal || r.listsTests && r.fileCounts().Total() == summary.testTotal && len(r.Files) >= summary.fileTotal
	r.AllFiles = r.headed && listedAll && summary.fileTotal > 0 && len(r.Files) > 0 && r.budget.spent < detailBytes
	// An expected failure is listed as a pass.
	named := r.namedCounts()
	r.AllTests = r.headed && !r.suitesHidden && len(r.Faults) == 0 && r.Counts.Errors == 0 &&
		named.Total() == summary.testTotal && named.Executed() == r.Counts.Executed()
}
