package rules

import "github.com/greenproof/greenproof/internal/report"

// ChangeFacts is what the repository's files say about the change.
type ChangeFacts struct{}

func changeRules() []Rule { return nil }

func describeChange(*Case, *report.Report) {}

// touchesNoTestedPackage reports whether the change is known to lie outside
// every package that has tests.
func (c *Case) touchesNoTestedPackage() bool { return false }

// skipCondition returns the switch in the source that skipped the group, or "".
func (c *Case) skipCondition(Skip) string { return "" }
