package js

import (
	"bytes"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/tool/js/listing"
)

// lostSymbols are what a console prints for a symbol that its code page lacks, once or for each byte.
const lostSymbols = "?\uFFFD"

// lostSymbol takes a line such as "? adds (0.38ms)", which no longer tells a pass from a failure.
func (n *nodeSpec) lostSymbol(l *console.Line) bool {
	text, ok := bytes.CutPrefix(bytes.TrimLeft(l.Text, lostSymbols), []byte(" "))
	if !ok {
		return false
	}
	n.unexplained = nil
	mark, outcome := string(l.Text[:len(l.Text)-len(text)]), evidence.Passed
	switch {
	case string(text) == "failing tests:":
		n.inFailures, n.listing = true, true
		return true
	case !l.Has("ms)"):
		return l.Indent == 0 && n.info(text, l.Place)
	case n.inFailures:
		outcome = evidence.Failed
		// A suite whose hook failed is in no total.
		if n.ended != nil && !n.ended.Failed() && !l.Has("ms) # ") {
			name, _ := listing.CutDuration(string(text))
			n.ended.Fault(evidence.Failure, "node lists %s as failing", name)
		}
	case l.Has("ms) # "):
		outcome = evidence.Skipped
	}
	taken := n.point(l, mark, outcome)
	if taken && n.open != nil {
		n.open.guessed = true
	}
	return taken
}

// dropGuesses goes by the summary alone where guessed outcomes can be wrong.
func (r *nodeRun) dropGuesses(summary nodeSummary) {
	if n := summary.numbers; r.guessed && n["fail"]+n["cancelled"]+n["todo"] > 0 {
		r.roots, r.dropped = nil, true
	}
}
