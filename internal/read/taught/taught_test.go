package taught_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/read"
)

// gist is each run's "runner passed/failed/skipped", with its faults.
func gist(log string, runners ...policy.Runner) string {
	var runs []string
	for _, e := range read.Log(evidence.Origin{File: "log"}, strings.NewReader(log), runners...).Executions {
		var run strings.Builder
		fmt.Fprintf(&run, "%s %d/%d/%d", e.Runner, e.Counts.Passed, e.Counts.Failed, e.Counts.Skipped)
		for _, fault := range e.Faults {
			run.WriteString(map[evidence.FaultKind]string{evidence.Incomplete: " incomplete", evidence.Failure: " failure"}[fault.Kind])
		}
		runs = append(runs, run.String())
	}
	return strings.Join(runs, ", ")
}

func TestSummaries(t *testing.T) {
	t.Parallel()
	const (
		both  = `(?P<passed>[\d,]+) ok, (?P<failed>\w+) bad`
		total = `(?P<total>\d+) specs(?:, (?P<failed>\d+) bad)?(?:, (?P<skipped>\d+) off)?`
		share = `(?P<passed>\d+) of (?P<total>\d+) ok`
	)
	for name, c := range map[string]struct {
		summary   policy.Summary
		log, want string
	}{
		"colour and a timestamp":       {both, "2026-01-01T10:00:00.0000000Z \x1b[32m3 ok\x1b[0m, 0 bad\r\n", "specs 3/0/0"},
		"thousands and a word":         {both, "1,024 ok, no bad\n", "specs 1024/0/0"},
		"a number that is none":        {both, "3 ok, two bad\n", "specs 3/0/0 incomplete"},
		"two runs":                     {both, "3 ok, 1 bad\n2 ok, 0 bad\n", "specs 3/1/0, specs 2/0/0"},
		"only a total":                 {total, "6 specs, 1 bad, 2 off\n4 specs\n", "specs 3/1/2, specs 4/0/0"},
		"more failures than tests":     {total, "1 specs, 2 bad\n", "specs 0/2/0 incomplete"},
		"tests without an outcome":     {share, "3 of 5 ok\n", "specs 3/0/0 incomplete"},
		"indentation that is matched":  {`^\s+(?P<passed>\d+) ok$`, "  3 ok\n", "specs 3/0/0"},
		"indentation that is not":      {`^(?P<passed>\d+) ok$`, "  3 ok\n", "specs 3/0/0"},
		"any case":                     {`(?i)good: (?P<passed>\d+)`, "Good: 3\n", "specs 3/0/0"},
		"one name for two groups":      {`(?P<passed>\d+) ok, (?P<failed>\d+) bad, (?P<failed>\d+) broken`, "3 ok, 1 bad, 2 broken\n", "specs 3/3/0"},
		"failures that it leaves out":  {`Done: (?P<passed>\d+) passed`, "Done: 3 passed, 2 failed\n", "specs 3/0/0 failure"},
		"the red half of a proof":      {both, "(on base) 2 ok, 1 bad\n3 ok, 0 bad\n", "specs 3/0/0"},
		"the line of a known runner":   {`(?P<passed>\d+) passed`, "...  [100%]\n3 passed in 0.11s\n", "pytest 3/0/0"},
		"a line that a test printed":   {both, "=== RUN   TestA\n1 ok, 1 bad\n--- PASS: TestA (0.00s)\nPASS\nok  \ta\t0.01s\n", "go test 1/0/0"},
		"a line after a known runner":  {both, "...  [100%]\n3 passed in 0.11s\n1 ok, 1 bad\n", "pytest 3/0/0, specs 1/1/0"},
		"output that has no such line": {both, "all good\n", ""},
	} {
		if got := gist(c.log, policy.Runner{Name: "specs", Summary: c.summary}); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestACommandSaysWhereTheSummaryCounts(t *testing.T) {
	t.Parallel()
	step := func(script, output string) string {
		const at = "2026-01-01T10:00:00.0000000Z "
		return at + strings.Join([]string{"##[group]Run " + script, "\x1b[36;1m" + script + "\x1b[0m", "shell: /usr/bin/bash -e {0}", "##[endgroup]", output}, "\n"+at) + "\n"
	}
	for _, c := range []struct {
		command policy.NameGlob
		log     string
		counts  bool
	}{
		{"./run-specs", step("./run-specs --all", "3 ok"), true},
		{"./run-specs", step("cd app && timeout 60 bash run-specs", "3 ok"), true},
		{"*specs*", step("make test", "3 ok"), true},
		{"npm run lint:specs", step("npm run lint:specs", "3 ok"), true},
		{"./run-specs", step("./run-specs > out.log", "") + step("cat out.log", "3 ok"), true},
		{"./run-specs", "3 ok\n", true},
		{"./run-specs", step("./check-links", "3 ok"), false},
		{"./run-specs", step("./run-specs-setup", "3 ok"), false},
		{"", step("./check-links", "3 ok"), true},
		{"", step("echo 3 ok", "3 ok"), false},
	} {
		if got := gist(c.log, policy.Runner{Name: "specs", Summary: `^(?P<passed>\d+) ok$`, Command: c.command}); (got != "") != c.counts {
			t.Errorf("with the command %q, got %q of:\n%s", c.command, got, c.log)
		}
	}
}
