package rules

import (
	"cmp"
	"fmt"

	"github.com/greenproof/greenproof/internal/analysis/proof"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

var oracleNotRun = Rule{
	ID:            "oracle-not-run",
	Level:         report.Block,
	When:          "The oracle did not run and pass at the head commit, or is a new test that cannot fail. It warns when the evidence names no tests, or when part of the oracle was skipped.",
	Harm:          "The one test that is meant to prove the change was skipped or deselected, and the green comes from other tests.",
	Remedy:        "Make CI run the oracle. Where the log names no tests, run verbosely or upload a JUnit report.",
	PolicyKeys:    []string{"template.applies", "template.fields"},
	needsWholeRun: true,
	check: func(c *Case) []report.Finding {
		var findings []report.Finding
		for _, oracle := range c.Proof.PresentOracles() {
			if run := c.Proof.RunOf(oracle); run.Outcome != proof.Passed || run.Skipped > 0 {
				findings = append(findings, at(run.Origin, unprovenOracle(oracle, run)))
			}
		}
		return findings
	},
}

func unprovenOracle(oracle proof.Oracle, run proof.Run) report.Finding {
	finding := report.Finding{
		Subject: oracle.Written,
		Message: fmt.Sprintf("The oracle %s must run and pass on this commit, but it %s.", report.Code(oracle.Written), run.Phrase()),
		Fix:     "Give CI what the test needs and remove any filter that leaves it out, or name the test that really proves the change.",
	}
	annotate(oracle, &finding)
	switch run.Outcome {
	case proof.Passed:
		finding.Level = report.Warn
		finding.Message = fmt.Sprintf("The oracle %s %s.", report.Code(oracle.Written), run.Phrase())
		finding.Fix = "Name the test that proves the change, as `path/to/file::test_name`, or make CI run the skipped ones."
	case proof.Unknown:
		finding.Level = report.Warn
		finding.Message = fmt.Sprintf("The oracle %s %s.", report.Code(oracle.Written), run.Phrase())
		advice := catalog.LanguageOf(oracle.Path).Advice
		finding.Fix = cmp.Or(advice.Names, "Upload a JUnit report that names the test.")
		if oracle.Case != "" && !oracle.CaseInSource {
			finding.Fix = cmp.Or(advice.Subtest, finding.Fix)
		}
	case proof.Failed, proof.Broken:
		finding.Fix = "Fix the code until the oracle passes, then push."
	case proof.NotRun, proof.Skipped:
		if run.CannotFail {
			finding.Message = fmt.Sprintf("The oracle %s must prove the change, but it %s.", report.Code(oracle.Written), run.Phrase())
			finding.Fix = "Mend the test, and see it fail without the change: `greenproof prove -- COMMAND`."
		}
	}
	return finding
}

func annotate(o proof.Oracle, finding *report.Finding) {
	if o.Folder {
		return
	}
	finding.Path = o.Path
	if o.Named && len(o.Tests) > 0 {
		finding.Line = o.Tests[0].Span.Start
	}
}
