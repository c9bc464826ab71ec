package js

import (
	"bytes"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/console"
)

// nodeCrowd adds up the summaries of runs that write to one stream at once.
// Nothing says whose a line is, so they count as one, and each header needs its summary.
type nodeCrowd struct {
	runs, ended int
	sum         nodeSummary
}

// read takes a line of any of the summaries, which may be mixed too.
func (c *nodeCrowd) read(text []byte, at console.Place) bool {
	line := nodeSummary{numbers: console.Tally{}}
	if known, _ := line.read(text, at); !known {
		return false
	}
	if c.sum.numbers == nil {
		c.sum.numbers = console.Tally{}
	}
	for word, n := range line.numbers {
		c.sum.numbers[word] += n
	}
	if c.sum.at = at; bytes.HasPrefix(text, []byte("duration_ms ")) {
		c.ended++
	}
	return true
}

func (c *nodeCrowd) allEnded() bool { return c.ended >= c.runs }

func (c *nodeCrowd) finish(r *nodeRun, out *console.Sink) {
	if c.ended == 0 {
		r.abandon(out)
		return
	}
	// What other readers of TAP make of the mixed lines lies inside this run, and is dropped.
	r.SideBySide = false
	if !c.allEnded() {
		r.Fault(evidence.Incomplete, "%s of node --test started, but only %d printed a summary", words.Count(c.runs, "run"), c.ended)
	}
	r.finish(c.sum, out)
	r.AllTests = false
}

// flatten makes every point a root, those so far and those to come.
func (r *nodeRun) flatten() {
	var all []*nodePoint
	for _, root := range r.roots {
		root.walk(func(p *nodePoint) { all = append(all, p) })
	}
	for _, p := range all {
		p.depth, p.children = 0, nil
	}
	r.roots, r.flat = all, true
}
