package js

import (
	"bytes"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/tool/js/listing"
)

var nodeTAPLog = &console.Format{
	Cues: []console.Cue{console.Starting("TAP ", "# ")},
	New:  func(out *console.Sink) console.Reader { return &nodeTAP{out: out} },
}

// nodeTAP reads the TAP reporter of node --test, the default in a pipe before
// Node 23. Other tools print TAP too, so a run counts only once it shows node's
// own summary or, if it is cut off, node's own details.
type nodeTAP struct {
	out   *console.Sink
	open  *nodeRun
	ended *console.Run
	// own is set when the open run is certainly node's.
	own bool
	// introduced is set by a "# Subtest" line, which node prints before every point.
	introduced bool
	// planned is set when its plan was printed, so that it was not cut off.
	planned bool
	summary nodeSummary
	// crowd is set once the open run holds the lines of several.
	crowd *nodeCrowd

	// described is the point whose YAML block is being read, at this indentation.
	described *nodePoint
	yamlAt    int
	// errorFollows is set after "error: |-".
	errorFollows bool
}

func (n *nodeTAP) Feed(l *console.Line) bool {
	if n.yamlAt > 0 && l.Indent >= n.yamlAt && (n.crowd == nil || !l.Starts("ok ") && !l.Starts("not ok ")) {
		n.yaml(l)
		return true
	}
	switch l.Text[0] {
	case 'T':
		if l.Indent == 0 && l.Is("TAP version 13") {
			n.header(l)
		}
	case '#':
		n.introduced = n.introduced || n.open != nil && l.Starts("# Subtest: ")
		return l.Indent == 0 && l.Starts("# ") && n.comment(l)
	case 'o', 'n':
		return n.open != nil && n.point(l)
	case '-':
		if n.open != nil && l.Is("---") && l.Seq <= n.open.Last+1 {
			n.yamlAt = l.Indent
		}
	case '1':
		if n.open != nil && l.Indent == 0 && l.Starts("1..") {
			n.plan(l)
		}
	}
	return false
}

func (n *nodeTAP) header(l *console.Line) {
	// The details of a run's first point may not have arrived yet.
	justBegun := n.open != nil && n.introduced && !n.planned && n.open.points == 1
	if !n.unfinished() && !justBegun {
		n.Close()
		n.open = &nodeRun{Run: listing.Begin(n.out, NodeTest, l.Place)}
		n.open.Headed = true
		return
	}
	if n.crowd == nil {
		n.crowd = &nodeCrowd{runs: 1}
		n.open.flatten()
	}
	n.crowd.runs++
}

// plan takes "1..3". node prints it last, so one just after the header is another tool's.
func (n *nodeTAP) plan(l *console.Line) {
	if n.planned = true; n.crowd == nil && l.Seq == n.open.First+1 && !l.Is("1..0") {
		*n = nodeTAP{out: n.out}
	}
}

// unfinished reports whether a run of node's has begun and not ended.
func (n *nodeTAP) unfinished() bool {
	return n.open != nil && (n.own || n.crowd != nil || !n.planned && n.open.points == 0)
}

func (n *nodeTAP) Close() {
	switch {
	case n.crowd != nil:
		n.crowd.finish(n.open, n.out)
	case n.unfinished():
		n.open.abandon(n.out)
	}
	*n = nodeTAP{out: n.out}
}

func (n *nodeTAP) comment(l *console.Line) bool {
	text := l.Text[len("# "):]
	if n.ended != nil && isNodeCoverageFloor(text) {
		n.ended.Fault(evidence.Failure, "coverage is under the floor: %s", text[len("Error: "):])
		return true
	}
	if n.open == nil && bytes.HasPrefix(text, []byte("Subtest: ")) {
		n.open = &nodeRun{Run: listing.Begin(n.out, NodeTest, l.Place)}
	}
	// Before the plan a comment is a test's output.
	if n.open != nil && !n.planned {
		return false
	}
	if c, r := n.crowd, n.open; c != nil {
		known := c.read(text, l.Place)
		if c.allEnded() {
			n.Close()
			n.ended = r.Run
		}
		return known
	}
	known, complete := n.summary.read(text, l.Place)
	if complete {
		r := n.open
		if r == nil {
			r = &nodeRun{Run: listing.Begin(n.out, NodeTest, n.summary.at)}
		}
		r.finish(n.summary, n.out)
		*n = nodeTAP{out: n.out, ended: r.Run}
	}
	return complete || known && n.open != nil
}

func (n *nodeTAP) point(l *console.Line) bool {
	tap, ok := parseTAPPoint(l)
	if !ok {
		return false
	}
	n.yamlAt = 0
	n.described = n.open.addPoint(nodePoint{
		name: tap.name, message: tap.reason, outcome: tap.outcome, depth: l.Indent / 4, at: l.Place, kind: nodeTest,
	})
	return n.own
}

func (n *nodeTAP) yaml(l *console.Line) {
	point := n.described
	switch {
	case l.Indent == n.yamlAt && l.Is("..."):
		n.yamlAt, n.errorFollows = 0, false
	case l.Starts("duration_ms: "):
		n.own = true
	case point == nil:
	case n.errorFollows:
		point.message, n.errorFollows = console.Keep(l.String()), false
	case l.Indent > n.yamlAt:
	case l.Is("type: 'suite'"):
		point.kind = nodeSuite
	case l.Starts("location: "):
		point.file, point.line = splitNodeLocation(strings.Trim(strings.ReplaceAll(l.After("location: "), `\\`, `\`), `'"`))
	case point.outcome != evidence.Failed:
	case l.Is("error: |-"):
		n.errorFollows = true
	case l.Starts("error: "):
		point.message = console.Keep(strings.Trim(l.After("error: "), "'\"`"))
	}
}

// tapPoint is a line such as "ok 5 - finds # SKIP no database".
type tapPoint struct {
	name, reason string
	outcome      evidence.Outcome
}

var tapEscapes = strings.NewReplacer(`\#`, "#", `\\`, `\`)

func parseTAPPoint(l *console.Line) (tapPoint, bool) {
	point := tapPoint{outcome: evidence.Passed}
	text, failed := bytes.CutPrefix(l.Text, []byte("not "))
	if failed {
		point.outcome = evidence.Failed
	}
	if !bytes.HasPrefix(text, []byte("ok ")) || !console.IsDigit(text[len("ok ")]) {
		return point, false
	}
	_, rest, _ := console.CutNumber(string(text[len("ok "):]))
	name, directive, _ := strings.Cut(rest, " # ")
	word, reason, _ := strings.Cut(directive, " ")
	switch word {
	case "SKIP":
		point.outcome, point.reason = evidence.Skipped, tapEscapes.Replace(reason)
	case "TODO":
		point.outcome, point.reason = evidence.Todo, tapEscapes.Replace(reason)
	}
	point.name = strings.TrimPrefix(strings.TrimPrefix(name, " "), "- ")
	if strings.Contains(point.name, `\`) {
		point.name = tapEscapes.Replace(point.name)
	}
	return point, true
}

func (n *nodeTAP) Idle() bool { return n.yamlAt == 0 && n.open == nil }
