package tap

import (
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/console"
)

// batsPlace is how bats says where a test failed.
var batsPlace = lazyre.New(`^\(?(?:from function .*)?in test file (.+), line (\d+)\)$`)

// footerGap is how many lines may lie between a document and one of its closing comments.
const footerGap = 40

func (r *reader) comment(l *console.Line) {
	if !l.Starts("# ") {
		return
	}
	d := r.open
	inside := d != nil && !d.whole()
	closing := d != nil && d.whole() && l.Seq <= d.Last+footerGap
	switch {
	case l.Starts("# Subtest: "):
		r.subtestBegins(l, inside)
	case l.Indent > 0:
	case isNodeTapTotal(l) && !closing && r.suitesAt > 0:
		r.reportedTotals(l)
	case r.failure != nil && r.failure.Message == "" && l.Seq <= d.Last+footerGap && r.diagnoses(l):
	case closing:
		d.closingComment(l)
	case inside && l.Starts("# SKIP "):
		if d.skippedTitles == nil {
			d.skippedTitles = d.Scratch()
		}
		d.skippedTitles.Counts.Skipped++
		d.skippedTitles.AddTest(evidence.Test{Name: l.After("# SKIP "), Outcome: evidence.Skipped})
	case inside:
		d.title = console.Keep(l.After("# "))
	}
	r.prove.comment(l)
}

func (r *reader) subtestBegins(l *console.Line, inside bool) {
	name, depth := console.Keep(l.After("# Subtest: ")), l.Indent/subtestIndent
	if r.subtest, r.failure = "", nil; inside && depth <= len(r.open.suites) && depth < console.MaxDepth {
		r.open.suites = append(r.open.suites[:depth], name)
	} else if !inside && depth == 0 {
		r.subtest, r.subtestAt = name, l.Seq
	}
}

// diagnoses takes the comments in which bats explains a failure: the place, then the command.
func (r *reader) diagnoses(l *console.Line) bool {
	text := l.After("# ")
	if !strings.Contains(text, "in test file ") && r.failure.File == "" {
		return false
	}
	r.explain(text)
	return true
}

func (r *reader) explain(text string) { explain(r.failure, text) }

func explain(failure *evidence.Test, text string) {
	if match := batsPlace.FindStringSubmatch(text); match != nil {
		failure.File, failure.Line = console.Keep(match[1]), int32(console.LeadingNumber(match[2])) //nolint:gosec // it has at most nine digits
	} else if !strings.HasPrefix(text, "(from function ") && !strings.HasPrefix(text, "from function ") {
		failure.Message = console.Keep(text)
	}
}

// closingComment tells the document's writer, and keeps its totals.
func (d *document) closingComment(l *console.Line) {
	const totals words.List = "tests pass fail"
	label, value, _ := strings.Cut(l.After("# "), " ")
	n, rest, isNumber := console.CutNumber(strings.TrimSpace(value))
	switch {
	case isNodeTapTotal(l) || l.Starts("# time="):
		d.Runner = nodeTap
	case totals.Has(label) && isNumber && rest == "":
		if d.totals == nil {
			d.totals = console.Tally{}
		}
		// tape sets its numbers in a column.
		if d.totals[label] = n; label == "pass" && value[0] == ' ' {
			d.Runner = tape
		} else if label == "pass" && d.versioned {
			d.Runner = ava
		}
	default:
		return
	}
	d.Last = l.Seq
}

// reportedTotals takes "# { total: 5, pass: 3, skip: 2 }" under one of node-tap's own reports, which show no points.
func (r *reader) reportedTotals(l *console.Line) {
	r.flush()
	totals := console.Tally{}
	for part := range strings.SplitSeq(strings.Trim(l.After("# "), "{ }*"), ", ") {
		label, n, _ := strings.Cut(part, ": ")
		totals[label] = console.LeadingNumber(n)
	}
	run := r.out.Begin(nodeTap, l.Place)
	run.Counts = evidence.Counts{Passed: totals["pass"], Failed: totals["fail"], Skipped: totals["skip"], Todo: totals["todo"]}
	if r.suitesFailed && run.Counts.Failed == 0 {
		run.Fault(evidence.Failure, "a test file failed")
	}
	run.End(l.Place)
	r.out.Add(run)
	r.suitesAt = 0
}

// isNodeTapTotal allows for a brace that a secret has masked.
func isNodeTapTotal(l *console.Line) bool {
	return l.Starts("# { total: ") || l.Starts("# *** total: ")
}
