package rules

import "github.com/greenproof/greenproof/internal/report"

// asksForAll reports whether the policy gives the rule a level. The team then
// wants all that the rule finds, and not only what the change may have caused.
func asksForAll(c *Case, rule string) bool {
	_, set := c.LevelOf(rule)
	return set
}

// asNote lowers a finding about something that the change did not cause.
func asNote(finding report.Finding) report.Finding {
	finding.Level = report.Note
	return finding
}
