package rules

import (
	"cmp"
	"slices"

	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
)

// Judge applies every rule to the facts.
func Judge(facts Facts) report.Report {
	c := NewCase(facts)
	r := report.Report{
		Schema: report.Schema, SHA: c.SHA, Exempt: c.Exempt(), Override: c.Override,
		Claims: []report.Claim{}, Findings: []report.Finding{},
	}
	if c.PullRequest != nil {
		r.PullRequest = c.PullRequest.Number
	}
	for _, rule := range All() {
		r.Findings = append(r.Findings, rule.apply(c)...)
	}
	slices.SortStableFunc(r.Findings, func(a, b report.Finding) int { return cmp.Compare(b.Level.Weight(), a.Level.Weight()) })
	r.Verdict = verdict(c, r.Findings)

	describeEvidence(c, &r)
	describeChange(c, &r)
	describeAnswers(c, &r)
	describeReceipts(c, &r)
	return r
}

func verdict(c *Case, findings []report.Finding) report.Verdict {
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

func (r Rule) apply(c *Case) []report.Finding {
	if r.needsWholeRun && c.Pending {
		return nil
	}
	var findings []report.Finding
	for _, finding := range r.check(c) {
		finding.Rule, finding.Level = r.ID, cmp.Or(finding.Level, r.Level)
		// Waiting is a state, not a fault, so no policy turns it off or into one.
		if setting, ok := c.Policy.Rules[r.ID]; ok && !finding.Pending {
			if setting == policy.Off {
				continue
			}
			finding.Level = r.levelUnder(report.Level(setting), finding.Level)
		}
		findings = append(findings, finding)
	}
	return findings
}

// levelUnder applies the policy's level. A finding that the rule itself put
// below its default, for lack of proof, is never raised.
func (r Rule) levelUnder(setting, own report.Level) report.Level {
	if own.Weight() < r.Level.Weight() && own.Weight() < setting.Weight() {
		return own
	}
	return setting
}
