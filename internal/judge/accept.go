package judge

import (
	"fmt"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/rules"
)

// decisions applies people's acceptances to the findings.
type decisions struct {
	c *rules.Case
	// acceptable holds the id of every finding, and whether it is one of intent.
	acceptable map[string]bool
	ruleOf     map[string]string
}

func newDecisions(c *rules.Case) *decisions {
	return &decisions{c: c, acceptable: map[string]bool{}, ruleOf: map[string]string{}}
}

// settle names a finding, and makes it a note if it was accepted. Otherwise it says how to accept it, where that can be done.
func (d *decisions) settle(rule rules.Rule, finding report.Finding) report.Finding {
	finding.ID = idOf(d.c, finding)
	acceptable := rule.MayAccept(d.c, finding)
	d.acceptable[finding.ID], d.ruleOf[finding.ID] = acceptable, rule.ID
	if !acceptable {
		return finding
	}
	for _, a := range slices.Backward(d.c.Acceptances) {
		if slices.Contains(a.IDs, finding.ID) && d.mayDecide(a) {
			finding.Level, finding.Fix = report.Note, "Nothing needs to be done."
			finding.AcceptedBy, finding.AcceptedReason, finding.AcceptedURL = a.By, a.Reason, a.URL
			return finding
		}
	}
	if finding.Level != report.Note && (d.c.PullRequest != nil || d.c.Queued) {
		who := "a person with write access"
		if d.c.Policy.Accept.By == policy.Others {
			who += ", other than the author,"
		}
		finding.Fix += fmt.Sprintf(" If it is meant, %s comments `/greenproof accept %s %s` on the pull request.", who, finding.ID, report.ReasonPlaceholder)
	}
	return finding
}

func (d *decisions) mayDecide(a analysis.Acceptance) bool {
	return !a.ByAuthor || d.c.Policy.Accept.By != policy.Others
}

// refusals answers each command that settled nothing. Call it once every finding has been settled.
func (d *decisions) refusals() []report.Refusal {
	refusals := slices.Clone(d.c.Refusals)
	for _, a := range d.c.Acceptances {
		for _, id := range a.IDs {
			if why := d.objection(a, id); why != "" {
				refusals = append(refusals, report.Refusal{By: a.By, Command: "accept " + id, Reason: why, URL: a.URL})
			}
		}
	}
	return refusals
}

func (d *decisions) objection(a analysis.Acceptance, id string) string {
	switch acceptable, found := d.acceptable[id]; {
	case !d.mayDecide(a):
		return "the policy's `accept.by` is `others`, so the author cannot accept"
	case found && !acceptable:
		return fmt.Sprintf("this %s finding is a fact and no matter of intent, so it cannot be accepted", report.Code(d.ruleOf[id]))
	case !found && !d.c.Pending:
		return "no finding has that id; a finding gets a new one when it changes"
	default:
		return ""
	}
}
