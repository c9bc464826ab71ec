package tap

import (
	"cmp"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
)

var tapLog = &console.Format{
	Cues: append([]console.Cue{
		console.Starting("ok"), console.Starting("not"), console.Starting("1.."), console.Starting("# "),
		console.Starting("TAP "), console.Starting("Bail out!"), console.Starting("Suites:"),
	}, proveCues...),
	Turn: console.First,
	New:  func(out *console.Sink) console.Reader { return &reader{out: out, prove: prove{out: out}} },
}

// reader reads TAP 12 to 14, alone or as prove shows it. It takes no line from the readers
// of runners that print TAP in a way of their own, and its runs give way to theirs.
type reader struct {
	out   *console.Sink
	open  *document
	prove prove
	// failure is the newest point while it is a failure that the lines below may explain.
	failure *evidence.Test
	// afterPoint is set for the line that may begin a point's YAML block, and yamlAt is the block's indentation.
	afterPoint, messageFollows bool
	yamlAt                     int
	// subtest is a "# Subtest:" that came before any document, and suitesAt the end of node-tap's own report.
	subtest             string
	subtestAt, suitesAt int
	suitesFailed        bool
}

// subtestIndent is how far each level of subtests is indented.
const subtestIndent = 4

func (r *reader) Feed(l *console.Line) bool {
	afterPoint := r.afterPoint
	r.afterPoint = false
	if r.yamlAt > 0 && r.yaml(l) {
		return false
	}
	switch first := l.Text[0]; {
	case afterPoint && l.Is("---") && l.Indent > 0:
		r.yamlAt = l.Indent
	case first == '#':
		r.comment(l)
	case r.prove.feed(l, r.flush):
	case first == 'o' || first == 'n':
		r.point(l)
	case first == '1':
		r.plan(l)
	case first == 'B' && l.Starts("Bail out!"):
		r.bailOut(l)
	case l.Indent > 0:
	case first == 'T' && (l.Is("TAP version 13") || l.Is("TAP version 14") || l.Is("TAP version 12")):
		r.begin(l).versioned = true
	case first == 'S' && l.Starts("Suites: ") && l.Ends(" complete"):
		r.suitesAt, r.suitesFailed = l.Seq, !l.Has(" 0 fail")
	}
	return false
}

func (r *reader) begin(l *console.Line) *document {
	r.flush()
	r.open = &document{Run: r.out.Begin(TAP, l.Place), end: l.Place}
	r.open.YieldsUntil = l.Seq
	if r.subtestAt == l.Seq-1 && r.subtest != "" {
		r.open.First, r.open.suites = r.subtestAt, []string{r.subtest}
	}
	r.prove.documentBegins(l)
	return r.open
}

func (r *reader) flush() {
	d := r.open
	if r.open, r.failure = nil, nil; d == nil || !d.isReal() {
		return
	}
	if d.lacksStart() || d.points == 0 {
		d.YieldsUntil = d.Last
	}
	if run := d.finish(); !r.prove.absorb(run) {
		r.out.Add(run)
	}
}

func (r *reader) point(l *console.Line) {
	p, ok := parsePoint(l)
	if !ok || l.Indent%subtestIndent != 0 {
		return
	}
	d, depth := r.open, l.Indent/subtestIndent
	switch {
	case r.continues(p, depth):
	case depth == 0 && (p.number > 0 || p.dashed), depth > 0 && r.subtestAt == l.Seq-1 && r.subtest != "":
		d = r.begin(l)
	default:
		return
	}
	if d.points == 0 {
		d.YieldsUntil = l.Seq
	}
	d.Last, r.afterPoint = l.Seq, true
	if r.failure = d.add(p, depth, l.Place); !p.outcome.Bad() {
		r.failure = nil
	}
}

// continues reports whether a point belongs to the open document.
func (r *reader) continues(p point, depth int) bool {
	d := r.open
	switch {
	case d == nil || d.planLast || d.bailed:
		return false
	case d.whole():
		// One test more than the plan has.
		return depth == 0 && p.number == d.last+1 && d.plan > 0
	case depth > 0:
		return true
	case p.number == 0:
		return p.dashed || d.numbered == 0 && (d.versioned || d.planned)
	}
	// Under a plan, version 14 allows any order.
	restarts := p.number == 1 && d.points > 0 && (d.first == 1 || !d.planned && !d.versioned)
	return !restarts
}

func (r *reader) plan(l *console.Line) {
	size, reason, skips, ok := parsePlan(l)
	if !ok {
		return
	}
	if l.Indent > 0 {
		// A subtest may be all that a document has so far.
		if r.subtestAt == l.Seq-1 && r.subtest != "" {
			r.begin(l)
		}
		return
	}
	d := r.open
	if isStray := d != nil && !d.isReal() && size != max(d.points, d.last); d == nil || d.planned || d.bailed || isStray {
		d = r.begin(l)
	}
	d.planned, d.plan, d.planLast, d.end, d.Last = true, size, d.points > 0, l.Place, l.Seq
	if skips && d.points == 0 {
		d.Counts.Skipped++
		d.leaves.Skipped++
		d.Skips = []evidence.SkipGroup{{Reason: console.Keep(reason), Count: 1, WholeFile: true}}
	}
}

func (r *reader) bailOut(l *console.Line) {
	d := r.open
	if d == nil && l.Indent > 0 {
		return
	}
	if d == nil {
		d = r.begin(l)
	}
	d.bailed, d.end, d.Last = true, l.Place, l.Seq
	d.Fault(evidence.Incomplete, "the tests bailed out: %s", cmp.Or(l.After("Bail out!"), "no reason was given"))
}

// yaml reports whether the line lies in the block that describes the last point.
func (r *reader) yaml(l *console.Line) bool {
	if l.Indent < r.yamlAt || l.Indent == r.yamlAt && l.Is("...") {
		r.yamlAt, r.messageFollows = 0, false
		return l.Is("...")
	}
	if r.failure == nil || r.failure.Message != "" {
		return true
	}
	if r.messageFollows {
		r.explain(l.String())
	} else if l.Starts("message:") {
		message := l.After("message:")
		if r.messageFollows = strings.Trim(message, "|>+-") == ""; !r.messageFollows {
			r.explain(strings.Trim(message, `'"`))
		}
	}
	return true
}

func (r *reader) Idle() bool { return !r.afterPoint && r.yamlAt == 0 && r.prove.idle() }

func (r *reader) Close() {
	r.flush()
	r.prove.close()
}
