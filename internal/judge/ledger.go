package judge

import (
	"github.com/greenproof/greenproof/internal/analysis/ledger"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/rules"
)

func describeLedger(c *rules.Case, r *report.Report) {
	if len(c.Ledger.Entries()) == 0 {
		return
	}
	r.Ledger = &report.Ledger{Advice: c.Ledger.NamesAdvice()}
	for _, e := range c.Ledger.Written() {
		r.Ledger.Written++
		switch {
		case e.Fate == ledger.Passed:
			r.Ledger.Passed++
		case e.Fate == ledger.Unknown || e.Doubted:
			r.Ledger.Unknown++
		}
	}
	for _, e := range c.Ledger.Entries() {
		r.Ledger.Tests = append(r.Ledger.Tests, report.LedgerEntry{
			Path: e.Path, Line: e.Line, Package: e.Group, Name: e.Name, Count: e.Count,
			Edit: string(e.Edit), Fate: string(e.Fate), Doubted: e.Doubted, Why: e.Why,
		})
	}
}
