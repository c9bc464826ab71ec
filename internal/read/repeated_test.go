package read

import (
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/evidence/join"
	"github.com/greenproof/greenproof/internal/judge"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/read/repeats"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/recorded"
)

func TestARepeatedLogKeepsItsTotalsInAShortReport(t *testing.T) {
	t.Parallel()
	const times = 1500
	output := func(run string) string { return recorded.Log(t, run) }
	const (
		stamp  = "2026-10-25T13:39:43.1785672Z "
		header = "##[group]Run pytest\npytest\nshell: /usr/bin/bash -e {0}\n##[endgroup]\n"
	)
	stamped := func(log string) string {
		return stamp + strings.ReplaceAll(strings.TrimSuffix(log, "\n"), "\n", "\n"+stamp) + "\n"
	}
	failure := output("pytest/stop-x")
	for name, unit := range map[string]string{
		"runs":  failure,
		"steps": stamped(header + failure),
		"jobs":  stamped("Current runner version: '2.330.0'\n" + header + failure + "Cleaning up orphan processes\n"),
		"turbo": output("turbo/incident"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			judge := func(log string) (evidence.Set, report.Report) {
				set := join.Accounts(Log(evidence.Origin{File: "test.log"}, strings.NewReader(log)))
				return set, judge.Facts(analysis.Facts{Subject: analysis.Files, Policy: policy.Default(), Evidence: set})
			}
			_, once := judge(unit)
			set, many := judge(strings.Repeat(unit, times))
			if kept := set.Size(); kept > repeats.Verbatim+100 {
				t.Errorf("kept %d steps and results", kept)
			}
			if many.Verdict != report.Fail || len(many.Findings) != len(once.Findings) {
				t.Errorf("got %s with %d findings, want a failure with %d", many.Verdict, len(many.Findings), len(once.Findings))
			}
			if many.Tests.Passed.N != times*once.Tests.Passed.N || many.Tests.Failed.N != times*once.Tests.Failed.N || many.Tasks.Total.N != times*once.Tasks.Total.N {
				t.Errorf("got %+v %+v, want %d times %+v %+v", many.Tests, many.Tasks, times, once.Tests, once.Tasks)
			}
		})
	}
}
