package console

import (
	"bytes"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
)

// nodeTAP reads the TAP reporter of node --test, the default in a pipe before
// Node 23. Other tools print TAP too, so a run counts only once it shows node's
// own summary or, if it is cut off, node's own details.
type nodeTAP struct {
	out   *sink
	open  *nodeRun
	ended *run
	// own is set when the open run is certainly node's.
	own bool
	// planned is set when its plan was printed, so that it was not cut off.
	planned bool
	summary nodeSummary

	// described is the point whose YAML block is being read, at this indentation.
	described *nodePoint
	yamlAt    int
	// errorFollows is set after "error: |-".
	errorFollows bool
}

func (n *nodeTAP) feed(l *line) bool {
	if n.yamlAt > 0 && l.indent >= n.yamlAt {
		n.yaml(l)
		return true
	}
	switch l.text[0] {
	case 'T':
		if l.indent == 0 && l.is("TAP version 13") {
			n.close()
			n.open = &nodeRun{run: n.out.begin(evidence.NodeTest, l.place)}
			n.open.headed = true
		}
	case '#':
		return l.indent == 0 && l.starts("# ") && n.comment(l)
	case 'o', 'n':
		return n.open != nil && n.point(l)
	case '-':
		if n.open != nil && l.is("---") && l.seq <= n.open.last+1 {
			n.yamlAt = l.indent
		}
	case '1':
		n.planned = n.planned || n.open != nil && l.indent == 0 && l.starts("1..")
	}
	return false
}

func (n *nodeTAP) close() {
	if n.open != nil && (n.own || !n.planned && n.open.points == 0) {
		n.open.abandon(n.out)
	}
	*n = nodeTAP{out: n.out}
}

func (n *nodeTAP) comment(l *line) bool {
	text := l.text[len("# "):]
	if n.ended != nil && isNodeCoverageFloor(text) {
		n.ended.fault(evidence.Failure, "coverage is under the floor: %s", text[len("Error: "):])
		return true
	}
	if n.open == nil && hasPrefix(text, "Subtest: ") {
		n.open = &nodeRun{run: n.out.begin(evidence.NodeTest, l.place)}
	}
	// Before the plan a comment is a test's output.
	if n.open != nil && !n.planned {
		return false
	}
	known, complete := n.summary.read(text, l.place)
	if complete {
		r := n.open
		if r == nil {
			r = &nodeRun{run: n.out.begin(evidence.NodeTest, n.summary.at)}
		}
		r.finish(n.summary, n.out)
		*n = nodeTAP{out: n.out, ended: r.run}
	}
	return complete || known && n.open != nil
}

func (n *nodeTAP) point(l *line) bool {
	tap, ok := parseTAPPoint(l)
	if !ok {
		return false
	}
	n.yamlAt = 0
	n.described = n.open.addPoint(nodePoint{
		name: tap.name, message: tap.reason, outcome: tap.outcome, depth: l.indent / 4, at: l.place, kind: nodeTest,
	})
	return n.own
}

func (n *nodeTAP) yaml(l *line) {
	point := n.described
	switch {
	case l.indent == n.yamlAt && l.is("..."):
		n.yamlAt, n.errorFollows = 0, false
	case l.starts("duration_ms: "):
		n.own = true
	case point == nil:
	case n.errorFollows:
		point.message, n.errorFollows = keep(l.String()), false
	case l.indent > n.yamlAt:
	case l.is("type: 'suite'"):
		point.kind = nodeSuite
	case l.starts("location: "):
		point.file, point.line = splitNodeLocation(strings.Trim(strings.ReplaceAll(l.after("location: "), `\\`, `\`), `'"`))
	case point.outcome != evidence.Failed:
	case l.is("error: |-"):
		n.errorFollows = true
	case l.starts("error: "):
		point.message = keep(strings.Trim(l.after("error: "), "'\"`"))
	}
}

// tapPoint is a line such as "ok 5 - finds # SKIP no database".
type tapPoint struct {
	name, reason string
	outcome      evidence.Outcome
}

var tapEscapes = strings.NewReplacer(`\#`, "#", `\\`, `\`)

func parseTAPPoint(l *line) (tapPoint, bool) {
	point := tapPoint{outcome: evidence.Passed}
	text, failed := bytes.CutPrefix(l.text, []byte("not "))
	if failed {
		point.outcome = evidence.Failed
	}
	if !hasPrefix(text, "ok ") || !isDigit(text[len("ok ")]) {
		return point, false
	}
	_, rest, _ := cutNumber(string(text[len("ok "):]))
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
