package reach

import (
	"fmt"
	"slices"
	"time"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool"
)

// Allowance is the policy's answer about a skip.
type Allowance struct {
	Holds bool
	// Ended is a sentence, with a space before it, about an allowance that has expired.
	Ended string
}

// AllowanceFor looks in the policy for an allowance that matches any of the texts.
func (c *Change) AllowanceFor(texts ...string) Allowance {
	allowance, ok := c.Policy.Skips.Find(c.Now, texts...)
	if !ok || !allowance.Expired(c.Now) {
		return Allowance{Holds: ok}
	}
	return Allowance{Ended: fmt.Sprintf(" The allowance %s ended on %s.",
		report.Code(string(allowance.Match)), allowance.Until.Format(time.DateOnly))}
}

// GroupAllowance holds when the policy allows the group, or each of its tests.
func (c *Change) GroupAllowance(skip analysis.Skip) Allowance {
	answer := c.AllowanceFor(skip.Name, skip.Execution.Path(skip.File), skip.Suite, skip.Reason, c.SkipCondition(skip))
	if answer.Holds || len(skip.Tests) == 0 {
		return answer
	}
	for _, test := range skip.Tests {
		if own := c.AllowanceFor(test.Name, test.FullName()); !own.Holds {
			return Allowance{Ended: max(answer.Ended, own.Ended)}
		}
	}
	return Allowance{Holds: true}
}

// TestAllowance asks about one test in a file. skip is nil when no runner reported it.
func (c *Change) TestAllowance(file string, test testsource.Test, skip *analysis.Skip) Allowance {
	texts := []string{file, test.Name, test.FullName()}
	for _, condition := range test.Switches() {
		texts = append(texts, condition.Text)
	}
	if skip != nil {
		texts = append(texts, skip.Name, skip.Suite, skip.Reason)
	}
	return c.AllowanceFor(texts...)
}

// AllowsEveryTest reports whether the policy accepts that none of a file's tests runs.
func (c *Change) AllowsEveryTest(r *TestFile) bool {
	return r.Read && !slices.ContainsFunc(r.Tests, func(test testsource.Test) bool { return !c.TestAllowance(r.Path, test, nil).Holds })
}

// PackageAllowance holds when the policy allows every skip that keeps a package's tests from running.
func (c *Change) PackageAllowance(p *tool.Package) Allowance {
	skips := c.SkipsIn(p)
	for _, skip := range skips {
		if answer := c.GroupAllowance(skip); !answer.Holds {
			return answer
		}
	}
	// A file that is not compiled leaves no skip in the evidence.
	tagged := c.Records().filesByOwner[p]
	return Allowance{Holds: len(skips) > 0 ||
		len(tagged) > 0 && p.Language.ByFolder() && !slices.ContainsFunc(tagged, func(r *TestFile) bool { return len(r.Skips) == 0 || !c.AllowsEveryTest(r) })}
}
