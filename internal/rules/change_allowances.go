package rules

import (
	"fmt"
	"slices"
	"time"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/report"
)

// allowedSkip is the policy's answer about a skip.
type allowedSkip struct {
	holds bool
	// ended is a sentence, with a space before it, about an allowance that has expired.
	ended string
}

func (c *Case) allowanceFor(texts ...string) allowedSkip {
	allowance, ok := c.Policy.Skips.Find(c.Now, texts...)
	if !ok || !allowance.Expired(c.Now) {
		return allowedSkip{holds: ok}
	}
	return allowedSkip{ended: fmt.Sprintf(" The allowance %s ended on %s.",
		report.Code(string(allowance.Match)), allowance.Until.Format(time.DateOnly))}
}

// groupAllowance holds when the policy allows the group, or each of its tests.
func (c *Case) groupAllowance(skip Skip) allowedSkip {
	answer := c.allowanceFor(skip.Name, skip.Execution.Path(skip.File), skip.Suite, skip.Reason, c.skipCondition(skip))
	if answer.holds || len(skip.Tests) == 0 {
		return answer
	}
	for _, test := range skip.Tests {
		if own := c.allowanceFor(test.Name, test.FullName()); !own.holds {
			return allowedSkip{ended: max(answer.ended, own.ended)}
		}
	}
	return allowedSkip{holds: true}
}

// testAllowance asks about one test in a file. skip is nil when no runner reported it.
func (c *Case) testAllowance(file string, test testsource.Test, skip *Skip) allowedSkip {
	texts := []string{file, test.Name, test.FullName()}
	for _, condition := range test.Skips {
		texts = append(texts, condition.Text)
	}
	if skip != nil {
		texts = append(texts, skip.Name, skip.Suite, skip.Reason)
	}
	return c.allowanceFor(texts...)
}

// allowsEveryTest reports whether the policy accepts that none of a file's tests runs.
func (c *Case) allowsEveryTest(r *sourceRecord) bool {
	return r.Read && !slices.ContainsFunc(r.Tests, func(test testsource.Test) bool { return !c.testAllowance(r.path, test, nil).holds })
}
