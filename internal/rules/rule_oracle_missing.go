package rules

import (
	"fmt"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/analysis/proof"
	"github.com/greenproof/greenproof/internal/report"
)

var oracleMissing = Rule{
	ID:    "oracle-missing",
	Level: report.Block,
	When: "The oracle test path names a file or test that is not at the head commit. " +
		"It warns when the files could not all be read, and when the answer is `none:` although source code changes.",
	Harm:       "The description offers a proof that was never committed, or that never existed.",
	Remedy:     "Commit the test, or correct the answer to `path/to/file::test_name`.",
	PolicyKeys: []string{"template.applies", "template.fields", "template.require-oracle"},
	check: func(c *Case) []report.Finding {
		findings := sourceWithoutOracle(c)
		for _, oracle := range c.Proof.Oracles {
			if oracle.Presence != analysis.Present {
				findings = append(findings, missingOracle(c, oracle))
			} else if oracle.UnknownTitle != "" {
				findings = append(findings, report.Finding{
					Level: report.Warn, Subject: oracle.Written, Path: oracle.Path,
					Message: fmt.Sprintf("%s has no test titled %s, so the whole file is taken as the oracle.", report.Code(oracle.Path), report.Code(oracle.UnknownTitle)),
					Fix:     "Correct `Oracle test path` in the description to `path/to/file > exact title`.",
				})
			}
		}
		return findings
	},
}

// sourceWithoutOracle leaves it to a reviewer whether the author's reason is a good one.
func sourceWithoutOracle(c *Case) []report.Finding {
	reason := c.Form().NoOracleReason()
	if reason == "" {
		return nil
	}
	sources, allKnown := c.ChangedSources()
	what := "source code changes in " + report.CodeList(sources, 3)
	switch {
	case len(sources) > 0:
	case allKnown:
		return nil
	default:
		what = "source code may change, since the list of changed files is cut short"
	}
	return []report.Finding{{
		Level: report.Warn, Subject: "none", URL: c.PullRequest.URL,
		Message: fmt.Sprintf("The description names no oracle, but %s. Its reason is %s.", what, report.Code(reason)),
		Fix:     "If behaviour changes, add a test that fails without the change and name it in `Oracle test path`. Otherwise have a reviewer confirm the reason.",
	}}
}

func missingOracle(c *Case, oracle proof.Oracle) report.Finding {
	name, commit := report.Code(oracle.Written), report.ShortSHA(c.SHA)
	finding := report.Finding{
		Subject: oracle.Written,
		Message: fmt.Sprintf("The oracle %s is not a file, folder or test at commit %s.", name, commit),
		Fix:     "Commit the test, or correct `Oracle test path` in the description to `path/to/file::test_name`.",
	}
	switch {
	case oracle.Presence == analysis.Undecided:
		finding.Level = report.Warn
		finding.Message = fmt.Sprintf("The oracle %s could not be looked up at %s, because the files could not all be listed or read.", name, commit)
		finding.Fix = "Give its full path from the repository's root, and check by hand that it exists."
	case oracle.Path != "":
		finding.Message = fmt.Sprintf("The oracle is %s, but %s has no such test at commit %s.", name, report.Code(oracle.Path), commit)
		if !oracle.Folder {
			finding.Path = oracle.Path
		}
	}
	if oracle.Nearest != "" {
		finding.Message += " The nearest is " + report.Code(oracle.Nearest) + "."
	}
	return finding
}
