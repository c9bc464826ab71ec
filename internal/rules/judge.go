package rules

import "github.com/greenproof/greenproof/internal/report"

// Judge applies every rule to the facts.
func Judge(facts Facts) report.Report {
	c := NewCase(facts)
	r := report.Report{Schema: report.Schema, Verdict: report.Fail, SHA: c.SHA}
	for _, rule := range All() {
		r.Findings = append(r.Findings, rule.apply(c)...)
	}
	describeChange(c, &r)
	describeAnswers(c, &r)
	describeReceipts(c, &r)
	return r
}

func (r Rule) apply(c *Case) []report.Finding {
	if r.needsWholeRun && c.Pending {
		return nil
	}
	findings := r.check(c)
	for i := range findings {
		findings[i].Rule = r.ID
		if findings[i].Level == "" {
			findings[i].Level = r.Level
		}
	}
	return findings
}

func coreRules() []Rule { return nil }
