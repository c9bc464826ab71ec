// Package judge makes the report: it applies every rule, and describes the evidence.
package judge

import (
	"cmp"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/purpose/shell"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/rules"
)

// Facts applies every rule to the facts.
func Facts(facts analysis.Facts) report.Report {
	c := rules.NewCase(facts)
	r := report.Report{
		Schema: report.Schema, SHA: c.SHA, Exempt: c.Exempt(), Override: c.Override,
		Claims: []report.Claim{}, Findings: []report.Finding{},
	}
	if c.PullRequest != nil {
		r.PullRequest = c.PullRequest.Number
	}
	decisions := newDecisions(c)
	for _, rule := range rules.All() {
		for _, finding := range rule.Apply(c) {
			r.Findings = append(r.Findings, decisions.settle(rule, finding))
		}
	}
	r.Refusals = decisions.refusals()
	slices.SortStableFunc(r.Findings, func(a, b report.Finding) int { return cmp.Compare(b.Level.Weight(), a.Level.Weight()) })
	r.Verdict = verdict(c, r.Findings)

	describeEvidence(c, &r)
	describeDistinct(c, &r)
	describeChange(c, &r)
	describeLedger(c, &r)
	describeCoverage(c, &r)
	describeAnswers(c, &r)
	describeReceipts(c, &r)
	return r
}

func verdict(c *rules.Case, findings []report.Finding) report.Verdict {
	switch {
	case c.Override != nil:
		return report.Pass
	case slices.ContainsFunc(findings, func(f report.Finding) bool { return f.Level == report.Block }):
		return report.Fail
	case c.Pending:
		return report.Pending
	default:
		return report.Pass
	}
}

func describeChange(c *rules.Case, r *report.Report) {
	if c.Pending {
		return
	}
	for i, skip := range c.Skips {
		r.SkipGroups[i].Touched = c.Before.Touches(skip)
	}
	for _, changed := range c.Reach.Packages() {
		r.Packages = append(r.Packages, c.Reach.ResultOf(changed.Package).Row)
	}
}

func describeReceipts(c *rules.Case, r *report.Report) {
	for _, receipt := range c.Evidence.Receipts {
		row := report.Receipt{Command: shell.Quote(receipt.Argv), Result: receipt.Result, File: receipt.Origin.File, Stderr: receipt.Stderr}
		if receipt.Proof != nil {
			row.Result = string(receipt.Proof.Result)
		}
		r.Receipts = append(r.Receipts, row)
	}
}
