// Package proof holds the template's oracle and pinned script against the
// evidence: whether they passed on this commit, and were red before it.
package proof

import (
	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/analysis/reach"
	"github.com/greenproof/greenproof/internal/kit/list"
)

// Proof is what the evidence says of the oracles and the pinned script.
type Proof struct {
	*analysis.Results
	Oracles []Oracle
	reach   *reach.Change
}

// Oracle is a test that is said to prove the change.
type Oracle struct{ analysis.Oracle }

// Of prepares the proof of a change.
func Of(results *analysis.Results, change *reach.Change) *Proof {
	return &Proof{Results: results, Oracles: list.Map(results.Oracles, func(o analysis.Oracle) Oracle { return Oracle{o} }), reach: change}
}

// PresentOracles returns the oracles that exist.
func (pf *Proof) PresentOracles() []Oracle {
	return list.Filter(pf.Oracles, func(o Oracle) bool { return o.Presence == analysis.Present })
}
