package rules_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/rules"
)

func exampleReceiptStale() analysis.Facts {
	return analysis.Facts{Subject: analysis.WorkTree, Policy: policy.Default(), ReceiptFacts: analysis.ReceiptFacts{
		MaxAge: 24 * time.Hour,
		Refused: []analysis.RefusedReceipt{{
			Origin: evidence.Origin{File: "greenproof-receipts/20260102T030405.000000Z-4f1c9a0b7d2e-k3xq7a.greenproof.jsonl"},
			Argv:   []string{"pytest", "-rs"}, Cause: analysis.TreeChanged, Files: []string{"src/shop/totals.py"},
		}},
	}}
}

func TestReceiptStaleSaysWhatChangedAndWhatToRun(t *testing.T) {
	t.Parallel()
	got := ruleNamed("receipt-stale").Apply(rules.NewCase(exampleReceiptStale()))
	if len(got) != 1 || got[0].Level != report.Block || !strings.Contains(got[0].Message, "`src/shop/totals.py`") ||
		got[0].Fix != "Run `greenproof run -- pytest -rs`." {
		t.Errorf("got %+v", got)
	}
}

// withReceipts gives each receipt one passed test, on a commit called "head".
func withReceipts(receipts ...evidence.Receipt) *rules.Case {
	facts := analysis.Facts{Subject: analysis.Commit, SHA: "head", Policy: policy.Default(), Evidence: evidence.Set{Receipts: receipts}}
	for _, r := range receipts {
		facts.Evidence.Executions = append(facts.Evidence.Executions, evidence.Execution{Origin: r.Origin, Counts: evidence.Counts{Passed: 1}})
	}
	return rules.NewCase(facts)
}

func TestWhichUploadedReceiptsCount(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		receipt evidence.Receipt
		counts  bool
		levels  []report.Level
	}{
		"the head":              {evidence.Receipt{Commit: "head"}, true, nil},
		"a merge of it":         {evidence.Receipt{Commit: "merge", Parents: []string{"base", "head"}}, true, nil},
		"its child":             {evidence.Receipt{Commit: "child", Parents: []string{"head"}}, false, []report.Level{report.Block}},
		"a merge of another":    {evidence.Receipt{Commit: "merge", Parents: []string{"base", "older"}}, false, []report.Level{report.Block}},
		"no commit":             {evidence.Receipt{}, false, []report.Level{report.Warn}},
		"edited files":          {evidence.Receipt{Commit: "head", Dirty: []string{"version.py"}}, true, []report.Level{report.Warn}},
		"a build that wrote":    {evidence.Receipt{Commit: "head", Wrote: []string{"gen.go"}}, true, []report.Level{report.Note}},
		"a report from a cache": {evidence.Receipt{Commit: "head", RanTests: true, OldReports: []evidence.OldReport{{}}}, true, []report.Level{report.Warn}},
		"an old named report":   {evidence.Receipt{Commit: "head", RanTests: true, OldReports: []evidence.OldReport{{Named: true}}}, true, []report.Level{report.Block}},
	} {
		c := withReceipts(test.receipt)
		var levels []report.Level
		for _, finding := range ruleNamed("receipt-stale").Apply(c) {
			levels = append(levels, finding.Level)
		}
		if c.TestsRan() != test.counts || !slices.Equal(levels, test.levels) {
			t.Errorf("%s: counts %v with findings %v", name, c.TestsRan(), levels)
		}
	}
}

func TestASecondTryReplacesTheFirstButNotAnotherLeg(t *testing.T) {
	t.Parallel()
	try := func(file string, minute int64) evidence.Receipt {
		return evidence.Receipt{Origin: evidence.Origin{File: file}, Commit: "head", Started: time.Unix(minute*60, 0), Ended: time.Unix(minute*60+30, 0)}
	}
	var kept []string
	for _, e := range withReceipts(try("linux/1", 1), try("linux/2", 2), try("macos/1", 3)).Evidence.Executions {
		kept = append(kept, e.Origin.File)
	}
	if !slices.Equal(kept, []string{"linux/2", "macos/1"}) {
		t.Errorf("kept %v", kept)
	}
}

func TestAStaleReceiptOfNoTestIsNotWorthRunningAgain(t *testing.T) {
	stale := func(argv ...string) *scene {
		return newScene().with(func(s *scene) {
			s.Subject, s.Refused = analysis.WorkTree, []analysis.RefusedReceipt{{Argv: argv, Cause: analysis.TreeChanged}}
		})
	}
	checkScenes(t, "receipt-stale", []sceneCase{
		{"echo", stale("echo", "41 passed"), report.Fail, ""},
		{"pytest", stale("pytest"), report.Fail, "block"},
	})
}
