package playwright

import (
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/tool/js/listing"
)

// roster follows the tests of a run, each of which the log may name many times: as it
// starts, for each try, above its error, and in the summary.
type roster struct {
	// byTitle finds a test in the run's Tests.
	byTitle map[title]int
	// verdicts holds the label under which the summary names a test.
	verdicts map[int]label
	// explaining is the test whose error comes next, and messages holds the first line of each error.
	explaining *title
	messages   map[title]string
	// inexact is set when a name may not be as the source has it, or one was not kept.
	inexact bool
}

// title is "[chromium] › tests/a.spec.ts:3:1 › cart › adds", in its parts.
type title struct {
	// place is all up to the column, and names is the rest.
	place, names string
	file         string
	line         int
}

func parseTitle(text string) (title, bool) {
	const joint = " › "
	rest := text
	if strings.HasPrefix(text, "[") {
		if _, afterProject, ok := strings.Cut(text, "]"+joint); ok {
			rest = afterProject
		}
	}
	location, names, _ := strings.Cut(rest, joint)
	location, column := console.CutLineNumber(location)
	file, line := console.CutLineNumber(location)
	if column == 0 || line == 0 || len(text) > 4*console.MaxText {
		return title{}, false
	}
	return title{place: text[:len(text)-len(names)], names: strings.TrimRight(names, "─ "), file: slash.From(file), line: line}, true
}

// find returns the place of a test in r.Tests, to which it adds one that is new.
func (o *roster) find(r *console.Run, t title) (int, bool) {
	if i, ok := o.byTitle[t]; ok {
		return i, true
	}
	test := evidence.Test{File: t.file, Line: int32(t.line)}
	test.Suite, test.Name = listing.SplitChevrons(t.names)
	// Tags follow the title, whether they were written into it or beside it.
	for before, tag, ok := console.CutLast(test.Name, " @"); ok && !strings.Contains(tag, " "); before, tag, ok = console.CutLast(before, " @") {
		test.Name, o.inexact = before, true
	}
	if !r.Budget.Take(len(t.place)+len(t.names), console.DetailBytes) || !r.AddTest(test) {
		o.inexact = true
		return 0, false
	}
	if o.byTitle == nil {
		o.byTitle = map[title]int{}
	}
	o.byTitle[t] = len(r.Tests) - 1
	return len(r.Tests) - 1, true
}

// markOutcomes has the list's marks. A Windows console gets "ok" and "x".
var markOutcomes = map[string]evidence.Outcome{
	"✓": evidence.Passed, "ok": evidence.Passed, "✘": evidence.Failed, "x": evidence.Failed, "-": evidence.Skipped,
}

// cutProgress takes apart "✓  3 TITLE (20ms)", printed as a try ends, or "[3/9] TITLE", as one starts.
func cutProgress(line string) (text string, outcome evidence.Outcome) {
	const digits = "0123456789"
	mark, text, _ := strings.Cut(line, " ")
	if mark != "" && strings.Trim(mark, "·°×±FT") == "" {
		// The dot reporter is on too.
		mark, text, _ = strings.Cut(strings.TrimLeft(text, " "), " ")
	}
	outcome, listed := markOutcomes[mark]
	switch text = strings.TrimLeft(text, " "); {
	case listed:
		if unnumbered, ok := strings.CutPrefix(strings.TrimLeft(text, digits), " "); ok {
			text = unnumbered
		}
		if outcome != evidence.Skipped {
			text, _ = listing.CutDuration(text)
		}
	case len(mark) > 2 && strings.Trim(mark[1:len(mark)-1], digits) == "/":
		text = strings.TrimPrefix(text, "(retries) ")
	default:
		return "", evidence.NotRun
	}
	if before, try, ok := console.CutLast(text, " (retry #"); ok && strings.TrimLeft(try, digits) == ")" {
		text = before
	}
	return text, outcome
}

func (o *roster) noteProgress(r *console.Run, l *console.Line) bool {
	text, outcome := cutProgress(l.String())
	t, ok := parseTitle(text)
	if !ok {
		return false
	}
	if i, kept := o.find(r, t); kept {
		r.Tests[i].Outcome = outcome
	}
	return true
}

// noteDetails takes "1) TITLE ────", which stands above a test's error.
func (o *roster) noteDetails(l *console.Line) bool {
	if l.Indent != 2 || !console.IsDigit(l.Text[0]) {
		return false
	}
	_, rest, _ := console.CutNumber(l.String())
	rest, numbered := strings.CutPrefix(rest, ") ")
	t, ok := parseTitle(rest)
	if numbered && ok {
		o.explaining = &t
	}
	return numbered && ok
}

// explain takes the first line of an error. The titles of the steps that failed follow
// the test's own, and nothing tells where that ends, so each start of them gets the message.
func (o *roster) explain(r *console.Run, l *console.Line) {
	if l.Starts("Retry #") {
		return
	}
	if o.messages == nil {
		o.messages = map[title]string{}
	}
	t, message := *o.explaining, console.Keep(l.String())
	for more := true; more && r.Budget.Take(len(t.place)+len(t.names)+len(message), console.DetailBytes); {
		o.messages[t] = message
		t.names, _, more = console.CutLast(t.names, " › ")
	}
	o.explaining = nil
}

// noteInSummary takes the title of a test that failed, was interrupted or was flaky.
func (o *roster) noteInSummary(r *console.Run, l *console.Line, under label) bool {
	t, ok := parseTitle(l.String())
	if !ok {
		return false
	}
	if o.verdicts == nil {
		o.verdicts = map[int]label{}
	}
	if i, kept := o.find(r, t); kept {
		o.verdicts[i] = under
	}
	return true
}

// conclude gives each test the outcome that the summary implies. The list's marks tell
// only how a try ended, and a test may be expected to fail.
func (o *roster) conclude(r *console.Run, s summary) {
	allRan := s.counts[didNotRun] == 0
	for t, i := range o.byTitle {
		test := &r.Tests[i]
		switch verdict, named := o.verdicts[i]; {
		case named && verdict == failed:
			test.Outcome, test.Message = evidence.Failed, o.messages[t]
		case named && verdict == flaky:
			test.Outcome, test.Flaky = evidence.Passed, true
		case named, test.Outcome == evidence.Skipped && !allRan:
			test.Outcome = evidence.NotRun
		case test.Outcome == evidence.Failed && len(o.verdicts) == s.counts[failed]+s.counts[interrupted]+s.counts[flaky],
			test.Outcome == evidence.NotRun && allRan && s.counts[skipped] == 0:
			test.Outcome = evidence.Passed
		}
	}
	for _, test := range r.Tests {
		r.RecordInFile(test.File, test.Outcome)
	}
	r.AllFiles = len(r.Tests) == s.sum() && r.Headed && len(r.Faults) == 0
	r.AllTests = r.Headed && r.NamesAll() && !o.inexact
	if r.NamedCounts().Total() != s.sum() {
		listing.ForgetFileCounts(r)
	}
}
