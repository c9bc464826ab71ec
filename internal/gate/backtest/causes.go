package backtest

import (
	"cmp"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/judge"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/report"
)

// trial is a pull request that would have been blocked.
type trial struct {
	number  int
	expired bool
	facts   analysis.Facts
	report  report.Report
}

func blocks(r report.Report) []report.Finding {
	return list.Filter(r.Findings, func(f report.Finding) bool { return f.Level == report.Block })
}

// under judges the pull request again by an edited policy, which takes no request.
func (t trial) under(edits ...edit) report.Report {
	for _, e := range edits {
		t.facts.Policy = e.apply(t.facts.Policy)
	}
	return judge.Facts(t.facts)
}

// lifts reports whether the edit takes the block away, and brings no other in its place.
func (t trial) lifts(e edit, finding report.Finding) bool {
	among := func(findings []report.Finding, one report.Finding) bool {
		return slices.ContainsFunc(findings, func(f report.Finding) bool { return f.Rule == one.Rule && f.Subject == one.Subject })
	}
	left := blocks(t.under(e))
	return !among(left, finding) && list.All(left, func(f report.Finding) bool { return among(blocks(t.report), f) })
}

// explain groups the blocks by the edit that lifts them or, without one, by their rule.
func explain(result *report.Backtest, blocked []trial) {
	result.Causes = []report.Cause{}
	blocked = list.Filter(blocked, func(t trial) bool { return !t.expired })
	var edits []edit
	for _, t := range blocked {
		for _, finding := range blocks(t.report) {
			cause := report.Cause{Rules: []string{finding.Rule}, PullRequests: []int{t.number}, Message: finding.Message, Fix: finding.Fix}
			candidates := proposals(t, finding, blocked)
			if i := slices.IndexFunc(candidates, func(e edit) bool { return t.lifts(e, finding) }); i >= 0 {
				cause.Policy, edits = lines(t.facts.Policy, candidates[i]), append(edits, candidates[i])
			}
			result.Causes = add(result.Causes, cause)
		}
	}
	slices.SortStableFunc(result.Causes, func(a, b report.Cause) int { return cmp.Compare(len(b.PullRequests), len(a.PullRequests)) })
	if len(edits) > 0 {
		result.Policy = lines(blocked[0].facts.Policy, edits...)
		lifted := list.Filter(blocked, func(t trial) bool { return t.under(edits...).Verdict == report.Pass })
		result.PassedWithPolicy = result.Count(report.Pass) + len(lifted)
	}
}

func add(causes []report.Cause, one report.Cause) []report.Cause {
	i := slices.IndexFunc(causes, func(c report.Cause) bool {
		return c.Policy == one.Policy && (c.Policy != "" || c.Rules[0] == one.Rules[0])
	})
	if i < 0 {
		return append(causes, one)
	}
	causes[i].Rules, causes[i].PullRequests = with(causes[i].Rules, one.Rules...), with(causes[i].PullRequests, one.PullRequests...)
	return causes
}

// with returns a copy of the list with those of the items that it lacks.
func with[S ~[]T, T comparable](have S, items ...T) S {
	have = slices.Clone(have)
	for _, item := range items {
		if !slices.Contains(have, item) {
			have = append(have, item)
		}
	}
	return have
}
