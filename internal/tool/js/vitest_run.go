package js

import (
	"bytes"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/tool/js/listing"
)

// vitestRun is one run of vitest.
type vitestRun struct {
	*console.Run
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
	suites      listing.Outline
	// suitesHidden is set when a listed test's suite was left out.
	suitesHidden bool

	// section is the title of the failure section that is being printed.
	section  string
	failures *console.Run
	// unexplained counts the newest failures, which share the message that follows.
	unexplained int
	// brokenSuites counts files that did not load and hooks that failed.
	brokenSuites int
	// follows is the run that had ended when this one began without a header.
	follows *console.Run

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
		if bytes.HasPrefix(text, []byte(known.mark)) {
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
	if !bytes.Contains(text, []byte(" test")) && !bytes.Contains(text, []byte(console.SuiteSeparator)) {
		return vitestEntry{}, false
	}
	rest := cutVitestProject(string(text))
	if file, titles, ok := strings.Cut(rest, console.SuiteSeparator); ok && listing.IsScript(file) {
		test := parseVitestTest(titles, outcome)
		test.File = file
		return vitestEntry{Test: test}, true
	}
	file, inside, _ := console.CutLast(rest, " (")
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
		n, label, isNumber := console.CutNumber(strings.TrimSpace(part))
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
		if before, note, ok := console.CutLast(text, " ["); ok {
			text, test.Message = before, strings.TrimSuffix(note, "]")
		}
	}
	if before, ok := strings.CutSuffix(text, " MB heap used"); ok {
		text, _, _ = console.CutLast(before, " ")
	}
	if strings.HasSuffix(text, ")") {
		text, _, _ = console.CutLast(text, " (repeat x")
		var retried bool
		text, _, retried = console.CutLast(text, " (retry x")
		test.Flaky = retried && outcome == evidence.Passed
	}
	if before, last, ok := console.CutLast(text, " "); ok {
		if _, unit, isNumber := console.CutNumber(last); isNumber && unit == "ms" {
			text = before
		}
	}
	test.Suite, test.Name = listing.SplitTitles(strings.TrimSpace(text))
	return test
}

func (r *vitestRun) entry(entry vitestEntry) {
	r.reported, r.currentFile, r.suites = true, "", r.suites[:0]
	if entry.Name != "" {
		r.listsTests = true
		r.RecordInFile(entry.File, entry.Outcome)
		r.AddTest(entry.Test)
		return
	}
	r.entries++
	r.currentFile = entry.File
	file := r.File(entry.File)
	file.Counts = file.Counts.Plus(entry.counts)
	file.Failed = file.Failed || entry.Outcome.Bad()
}

// nestedLine takes a test or suite that is listed under its file.
func (r *vitestRun) nestedLine(l *console.Line, outcome evidence.Outcome, text string) bool {
	if l.Indent%2 == 0 {
		// jest and mocha indent their marks by an even number.
		return false
	}
	depth := (l.Indent - len("   ")) / 2
	if title, inside, ok := console.CutLast(text, " ("); ok {
		if _, rest, isNumber := console.CutNumber(inside); isNumber && rest == ")" {
			r.suites.Enter(depth, title)
			return true
		}
	}
	test := parseVitestTest(strings.TrimPrefix(cutVitestProject(text), r.currentFile+console.SuiteSeparator), outcome)
	test.File = r.currentFile
	if outcome == evidence.NotRun {
		file := r.File(test.File)
		file.Counts.Passed = max(0, file.Counts.Passed-1)
	}
	suite, known := r.suites.Suite(depth)
	r.suitesHidden = r.suitesHidden || !known
	if suite != "" {
		test.Suite = suite
	}
	// The failure section names a failed test better.
	if outcome != evidence.Failed && !r.mixed {
		r.AddTest(test)
	}
	return true
}

// failure takes "a.test.js > db > finds" or "a.test.js [ a.test.js ]".
func (r *vitestRun) failure(text string) {
	// Trimming took the space that opens a coloured label.
	if label, _, ok := strings.Cut(text, "  "); ok && !strings.Contains(label, console.SuiteSeparator) && !listing.IsScript(label) {
		text = " " + text
	}
	file, titles, _ := strings.Cut(cutVitestProject(text), console.SuiteSeparator)
	file, _, _ = strings.Cut(file, " [ ")
	test := evidence.Test{File: strings.TrimSpace(file), Outcome: evidence.Failed}
	test.Suite, test.Name = listing.SplitTitles(titles)
	if titles == "" || strings.HasPrefix(r.section, "Failed Suites") {
		test.Outcome = evidence.Errored
		r.brokenSuites++
	}
	if titles == "" {
		test.Name = test.File
	}
	r.File(test.File).Failed = true
	if r.failures.AddTest(test) {
		r.unexplained++
	}
}

// message takes a plain line, which explains the failures just before it.
func (r *vitestRun) message(l *console.Line) {
	for ; r.unexplained > 0; r.unexplained-- {
		r.failures.Tests[len(r.failures.Tests)-r.unexplained].Message = console.Keep(l.String())
	}
}

// readyFor reports whether the reporter has printed what it does before a real summary.
func (r *vitestRun) readyFor(summary *vitestSummary) bool {
	return r.reported && (r.entries == 0 || r.entries >= summary.files.Sum())
}

func (r *vitestRun) finish(out *console.Sink) {
	if onlyFailures := r.summary == nil && !r.Headed && r.entries == 0; onlyFailures {
		// They come through standard error, which may lag behind the summary.
		if r.follows != nil && r.follows.Failed() {
			r.follows.AddDetails(r.failures.Tests)
		}
		return
	}
	r.AddDetails(r.failures.Tests)
	switch {
	case r.summary == nil:
		r.Counts = r.FileCounts()
		r.CutOff()
	case r.summary.noFiles:
		r.End(r.summary.at)
	default:
		r.conclude(r.summary)
	}
	if r.mixed {
		r.Dir, r.Files, r.AllFiles, r.AllTests = "", nil, false, false
	}
	out.Add(r.Run)
}

func (r *vitestRun) conclude(summary *vitestSummary) {
	r.End(summary.at)
	r.Counts = summary.counts()
	r.Counts.Flaky = r.NamedCounts().Flaky
	if r.mixed {
		r.brokenSuites = min(r.brokenSuites, summary.files["failed"])
	}
	// Each failed test fails one file at most. The other failed files broke in another way.
	r.Counts.Errors += max(r.brokenSuites, summary.files["failed"]-r.Counts.Failed)
	if summary.typeErrors > 0 && !r.Failed() {
		r.Fault(evidence.Failure, "vitest found %s", words.Count(summary.typeErrors, "type error"))
	}
	switch {
	case summary.tests.Sum() != summary.testTotal:
		r.Fault(evidence.Incomplete, "vitest collected %s, but its summary has %s",
			words.Count(summary.testTotal, "test"), words.Count(summary.tests.Sum(), "outcome"))
	case summary.files.Sum() != summary.fileTotal:
		r.Fault(evidence.Incomplete, "vitest finished %d of %s", summary.files.Sum(), words.Count(summary.fileTotal, "test file"))
	case !summary.final && summary.timed:
		r.CutOff()
	}

	listedAll := r.entries == summary.fileTotal || r.listsTests && r.FileCounts().Total() == summary.testTotal && len(r.Files) >= summary.fileTotal
	r.AllFiles = r.Headed && listedAll && summary.fileTotal > 0 && len(r.Files) > 0 && r.Budget.Spent < console.DetailBytes
	// An expected failure is listed as a pass.
	named := r.NamedCounts()
	r.AllTests = r.Headed && !r.suitesHidden && len(r.Faults) == 0 && r.Counts.Errors == 0 &&
		named.Total() == summary.testTotal && named.Executed() == r.Counts.Executed()
}
