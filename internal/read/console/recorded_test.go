package console

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/text"
	"github.com/greenproof/greenproof/internal/testkit/recorded"
)

// recordedTools maps each folder of recordings to the runner that made them.
var recordedTools = map[string]evidence.Runner{
	"pytest":        evidence.Pytest,
	"vitest":        evidence.Vitest,
	"node-test":     evidence.NodeTest,
	"jest":          evidence.Jest,
	"mocha":         evidence.Mocha,
	"go-test":       evidence.GoTest,
	"cargo-test":    evidence.Cargo,
	"cargo-nextest": evidence.Cargo,
	"gotestsum":     evidence.GoTest,
	"unittest":      evidence.Unittest,
	"django":        evidence.Unittest,
}

type counts = evidence.Counts

// printed holds the recordings whose log cannot show the counts in truth.json,
// with the counts that it does show.
var printed = map[string]counts{
	// A skipped module or class counts as 1, whatever it holds.
	"pytest/importorskip":        {Passed: 5, Skipped: 1},
	"pytest/v7-importorskip":     {Passed: 5, Skipped: 1},
	"pytest/importorskip-only":   {Skipped: 1},
	"unittest/setup-class-skips": {Passed: 1, Skipped: 1},
	// pytest counts failed and skipped subtests as tests.
	"pytest/subtests-fail":    {Passed: 1, Failed: 2},
	"pytest/v7-subtests-fail": {Passed: 2, Failed: 1, Skipped: 1},
	// Tests that a name filter or .only left out show as skipped.
	"vitest/only":                    {Passed: 1, Skipped: 4},
	"vitest/only-ci":                 {Failed: 1, Skipped: 4},
	"vitest/name-filter-none":        {Skipped: 5},
	"node-test/v20-name-filter-none": {Skipped: 3},
	"cargo-nextest/filtered-none":    {Skipped: 2},
	"jest/only-ci":                   {Passed: 1, Skipped: 4},
	// mocha calls skipped and unwritten tests pending.
	"mocha/pending": {Passed: 6, Skipped: 5},
	// A test whose subtests all skipped did not run, although Go and node pass it.
	"go-test/subtests-json":       {Passed: 1, Skipped: 1},
	"go-test/subtests-parallel-v": {Passed: 1, Skipped: 1},
	"node-test/v20-subtests":      {Passed: 1, Skipped: 1},
	"node-test/v24-subtests":      {Passed: 1, Skipped: 1},
	// The dots do not tell a passed subtest from a test.
	"gotestsum/dots-fail": {Passed: 7, Failed: 2},
	// Each worker runs every test.
	"pytest/xdist-each": {Passed: 10, Skipped: 2},
	// Among dots, a printed summary looks like that of an earlier run.
	"unittest/fake-summary": {Passed: 44},
	// node never defines the tests of a skipped suite.
	"node-test/v20-suite-skip": {Passed: 1},
	"node-test/v24-suite-skip": {Passed: 1},
}

// blind holds the recordings whose log hides what happened altogether.
var blind = []string{
	"pytest/no-terminal", "vitest/json", "mocha/xunit-fail",
	"go-test/testmain-exits-early", "go-test/testmain-hides-failure",
	"node-test/v20-process-exit-zero", "node-test/v24-process-exit-zero",
}

// truth is the part of truth.json that a log can speak to.
type truth struct {
	Tests    counts
	Complete bool
	ExitCode int `json:"exit_code"`
}

func readLog(tb testing.TB, log string) []evidence.Execution {
	tb.Helper()
	stream := NewStream(evidence.Origin{File: "log"})
	err := text.EachLine(strings.NewReader(log), func(line *text.Line) {
		stream.Feed(line.Strip(line.Text), line.Number)
	})
	if err != nil {
		tb.Fatal(err)
	}
	return stream.Close()
}

func recordingNames(testing.TB) []string {
	return slices.DeleteFunc(recorded.Names(""), func(name string) bool { return strings.HasPrefix(name, "turbo/") })
}

// gist is what a list of executions comes to.
type gist struct {
	Counts                        counts
	Uncounted, Failed, Incomplete bool
}

func gistOf(executions []evidence.Execution) gist {
	var g gist
	for _, e := range executions {
		g.Counts = g.Counts.Plus(e.Counts)
		g.Uncounted = g.Uncounted || e.Uncounted
		g.Failed = g.Failed || e.Failed()
		g.Incomplete = g.Incomplete || e.HasFault(evidence.Incomplete)
	}
	return g
}

func (g gist) green() bool {
	return !g.Failed && !g.Incomplete && (g.Uncounted || g.Counts.Executed() > 0)
}

func TestRecordingsAgainstTruth(t *testing.T) {
	t.Parallel()
	for _, name := range recordingNames(t) {
		if slices.Contains(blind, name) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var want truth
			if err := json.Unmarshal([]byte(recorded.File(t, name+"/truth.json")), &want); err != nil {
				t.Fatal(err)
			}
			executions := readLog(t, recorded.Log(t, name))
			tool, _, _ := strings.Cut(name, "/")
			for _, e := range executions {
				if e.Runner != recordedTools[tool] {
					t.Errorf("found a run of %s", e.Runner)
				}
			}
			checkAgainstTruth(t, name, gistOf(executions), want)
		})
	}
}

func checkAgainstTruth(t *testing.T, name string, got gist, want truth) {
	t.Helper()
	failed := want.Tests.Failed+want.Tests.Errors > 0
	if green := want.Complete && want.ExitCode == 0 && !failed && want.Tests.Executed() > 0; got.green() != green {
		t.Errorf("green is %v, want %v: %+v", got.green(), green, got)
	}
	if failed && !got.Failed {
		t.Errorf("the failure was missed: %+v", got)
	}
	if want.Complete && got.Incomplete {
		t.Errorf("a complete run reads as incomplete")
	}
	shown, differs := printed[name]
	if !differs {
		shown = want.Tests
	}
	// Few runners show what a filter left out, or which passes took a retry.
	shown.Deselected, shown.Flaky = got.Counts.Deselected, got.Counts.Flaky
	if diff := cmp.Diff(shown, got.Counts); diff != "" && (want.Complete || differs) && !got.Uncounted {
		t.Errorf("counts (-want +got):\n%s", diff)
	}
}
