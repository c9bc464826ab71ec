package rules_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/judge"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/rules"
)

var update = flag.Bool("update", false, "rewrite docs/rules.md")

const manualPath = "../../docs/rules.md"

// examples holds, for each rule, facts on which it fires.
var examples = map[string]func() analysis.Facts{
	"change-unexecuted":   exampleChangeUnexecuted,
	"change-untested":     exampleChangeUntested,
	"claim-contradicted":  exampleClaimContradicted,
	"claim-unverified":    exampleClaimUnverified,
	"command-drift":       exampleCommandDrift,
	"echo-test":           exampleEchoTest,
	"evidence-unreadable": exampleEvidenceUnreadable,
	"exit-masked":         exampleExitMasked,
	"expectation-changed": exampleExpectationChanged,
	"flaky":               exampleFlaky,
	"job-skipped":         exampleJobSkipped,
	"live-missing":        exampleLiveMissing,
	"never-red":           exampleNeverRed,
	"newly-skipped":       exampleNewlySkipped,
	"no-evidence":         exampleNoEvidence,
	"nothing-ran":         exampleNothingRan,
	"oracle-missing":      exampleOracleMissing,
	"oracle-not-run":      exampleOracleNotRun,
	"pin-mismatch":        examplePinMismatch,
	"pin-not-run":         examplePinNotRun,
	"policy-changed":      examplePolicyChanged,
	"receipt-stale":       exampleReceiptStale,
	"run-failed":          exampleRunFailed,
	"run-missing":         exampleRunMissing,
	"run-pending":         exampleRunPending,
	"skip-covers-change":  exampleSkipCoversChange,
	"tasks-cached":        exampleTasksCached,
	"tasks-incomplete":    exampleTasksIncomplete,
	"template-field":      exampleTemplateField,
	"test-weakened":       exampleTestWeakened,
	"tests-failed":        exampleTestsFailed,
	"tests-incomplete":    exampleTestsIncomplete,
	"tests-skipped":       exampleTestsSkipped,
	"tests-vanished":      exampleTestsVanished,
}

const manualHead = `# Rules

<!-- Made from the rules and their examples by: go test ./internal/rules -run TestManual -update -->

A finding at level **block** fails the gate; **warn** and **note** do not. A rule blocks on facts, and lowers itself to a
warning where the evidence cannot tell. The [policy](policy.md) can set any rule to block, warn, note or off, but does not
raise a finding that the rule lowered.

`

// The manual shows what each rule really says on its example.
func TestManual(t *testing.T) {
	var index, entries strings.Builder
	index.WriteString("| Rule | Default | Fires when |\n|---|---|---|\n")
	for _, rule := range rules.All() {
		summary, _, _ := strings.Cut(rule.When, ". ")
		summary = strings.ReplaceAll(strings.TrimSuffix(summary, "."), "|", `\|`)
		fmt.Fprintf(&index, "| [`%s`](#%[1]s) | %s | %s |\n", rule.ID, rule.Level, summary)
		entries.WriteString(manualEntry(t, rule))
	}
	want := manualHead + index.String() + entries.String()
	if *update {
		if err := os.WriteFile(manualPath, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(manualPath)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, strings.ReplaceAll(string(got), "\r\n", "\n")); diff != "" {
		t.Errorf("docs/rules.md is out of date; run this test with -update:\n%s", diff)
	}
}

func manualEntry(t *testing.T, rule rules.Rule) string {
	t.Helper()
	if rule.When == "" || rule.Harm == "" || rule.Remedy == "" || examples[rule.ID] == nil {
		t.Fatalf("%s needs When, Harm, Remedy and an entry in examples", rule.ID)
	}
	findings := judge.Facts(examples[rule.ID]()).Findings
	i := slices.IndexFunc(findings, func(f report.Finding) bool { return f.Rule == rule.ID })
	if i < 0 {
		t.Fatalf("%s does not fire on its example: %+v", rule.ID, findings)
	}
	entry := fmt.Sprintf("\n## %s\n\n%s\n\n- **Harm:** %s\n- **Remedy:** %s\n", rule.ID, rule.When, rule.Harm, rule.Remedy)
	if len(rule.PolicyKeys) > 0 {
		entry += "- **Policy:** `" + strings.Join(rule.PolicyKeys, "`, `") + "`\n"
	}
	if rule.OfIntent {
		entry += "- A person can [accept](adoption.md#accepting-a-finding) it.\n"
	}
	lines := []string{fmt.Sprintf("%s %s", findings[i].Level, rule.ID), "  " + findings[i].Message}
	for _, item := range findings[i].Items {
		lines = append(lines, "    - "+item)
	}
	return entry + "\n```text\n" + strings.Join(lines, "\n") + "\n  fix: " + findings[i].Fix + "\n```\n"
}
