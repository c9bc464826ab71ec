package tool_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/read"
	"github.com/greenproof/greenproof/internal/testkit/recorded"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// The conformance suite holds every runner to the same promises. It finds the
// recordings by walking the folders, so a new one needs no line here.

// truth is a recording's truth.json: what really happened, going by how the tests were written.
type truth struct {
	Command  string
	ExitCode int `json:"exit_code"`
	Complete bool
	Tests    evidence.Counts
	Tasks    *struct{ Total, Successful int }
	// StaleReport is set when the report beside the log is of an earlier run.
	StaleReport bool `json:"stale_report"`
	// TestsByTask also holds the tests that a task runner's cache replayed.
	TestsByTask map[string]evidence.Counts `json:"tests_by_task"`
	// Runners is needed where the command does not tell which ran.
	Runners []evidence.Runner
	// Written is set on a sample that no run printed. It says what the sample was written from.
	Written string
	Log     logTruth
}

// logTruth is where the log falls short of the truth, and the details that it must give.
type logTruth struct {
	// Hides says why the log shows nothing of what happened.
	Hides string
	// Counts are those that the log shows where it cannot show the true ones, for the reason Why.
	Counts *evidence.Counts
	Why    string
	// LooksWhole is the end of a line after which the log, cut off, is what some
	// whole run prints: one without a summary, or one whose summary a test imitates.
	LooksWhole string `json:"looks_whole_after"`
	// Broken is set when a build or an import fails, which is one error and no failed test.
	Broken bool
	// Names must be among the named tests. The rest describes the first execution (of that package).
	Names  []namedTest
	Traits *traits
	Files  []evidence.TestFile
	Skips  []evidence.SkipGroup
}

type namedTest struct {
	evidence.Test
	Outcome string
}

var outcomes = map[string]evidence.Outcome{"passed": evidence.Passed, "failed": evidence.Failed, "errored": evidence.Errored, "skipped": evidence.Skipped}

type traits struct {
	Dir, Package                                      string
	AllFiles, AllTests, Uncounted, Replayed, Filtered bool
	RerunsFailures, NoTestFiles                       bool
	Deselected, Flaky                                 int
}

func (t truth) failed() bool { return t.Tests.Failed+t.Tests.Errors > 0 }
func (t truth) green() bool {
	return t.Complete && t.ExitCode == 0 && !t.failed() && t.Tests.Executed() > 0
}

// gist is what the evidence of a log comes to.
type gist struct {
	Counts                        evidence.Counts
	Uncounted, Failed, Incomplete bool
}

func gistOf(executions []evidence.Execution) (g gist) {
	for _, e := range executions {
		g.Counts = g.Counts.Plus(e.Counts)
		g.Uncounted = g.Uncounted || e.Uncounted
		g.Failed = g.Failed || e.Failed()
		g.Incomplete = g.Incomplete || e.HasFault(evidence.Incomplete)
	}
	return g
}

func (g gist) green() bool {
	ran := g.Uncounted || g.Counts.Executed() > 0
	return ran && !g.Failed && !g.Incomplete
}

func passes(set evidence.Set) bool {
	return gistOf(set.Executions).green() && list.All(set.TaskRuns, evidence.TaskRun.Complete) && len(set.Problems) == 0
}

func readLog(log string) evidence.Set {
	return read.Log(evidence.Origin{File: "log"}, strings.NewReader(log))
}

func truthOf(tb testing.TB, name string) (want truth) {
	tb.Helper()
	if err := json.Unmarshal([]byte(recorded.File(tb, name+"/truth.json")), &want); err != nil {
		tb.Fatalf("%s: %v", name, err)
	}
	if want.TestsByTask != nil {
		want.Tests = evidence.Counts{}
		for _, counts := range want.TestsByTask {
			want.Tests = want.Tests.Plus(counts)
		}
	}
	return want
}

func eachOf(t *testing.T, names []string, check func(t *testing.T, name string, want truth)) {
	t.Helper()
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			check(t, name, truthOf(t, name))
		})
	}
}

func eachRecording(t *testing.T, check func(t *testing.T, name string, want truth)) {
	t.Helper()
	eachOf(t, recorded.Logs(), check)
}

func wantEqual(t *testing.T, what string, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestALogTellsTheTruth(t *testing.T) {
	t.Parallel()
	eachRecording(t, func(t *testing.T, name string, want truth) {
		t.Helper()
		set := readLog(recorded.Log(t, name))
		if want.Log.Hides != "" {
			// Should a reader learn to see it after all, the excuse has to go.
			wantEqual(t, "the log is as blind as its truth says", true, passes(set) != want.green() || len(set.Executions) == 0)
			return
		}
		got := gistOf(set.Executions)
		wantEqual(t, "passes", want.green(), passes(set))
		if want.Tasks != nil {
			wantEqual(t, "every task succeeded", want.Tasks.Successful == want.Tasks.Total, list.SomeAndAll(set.TaskRuns, evidence.TaskRun.Complete))
		}
		if want.failed() {
			wantEqual(t, "the failure shows", true, got.Failed)
		}
		if want.Complete {
			wantEqual(t, "incomplete", false, got.Incomplete)
		}
		checkCounts(t, want, got)
		checkDetails(t, want.Log, set.Executions)
	})
}

func checkCounts(t *testing.T, want truth, got gist) {
	t.Helper()
	shown := want.Tests
	if want.Log.Counts != nil {
		shown = *want.Log.Counts
		wantEqual(t, "the other counts have a reason", true, want.Log.Why != "")
	}
	// Few runners show what a filter left out, or which passes took a retry.
	shown.Deselected, shown.Flaky = got.Counts.Deselected, got.Counts.Flaky
	if stated := want.Complete || want.Log.Counts != nil; stated && !got.Uncounted {
		wantEqual(t, "counts", shown, got.Counts)
	}
	if want.Log.Broken {
		wantEqual(t, "failed tests and errors", []int{0, 1}, []int{got.Counts.Failed, got.Counts.Errors})
	}
}

func checkDetails(t *testing.T, want logTruth, executions []evidence.Execution) {
	t.Helper()
	named := slices.Concat(list.Map(executions, func(e evidence.Execution) []evidence.Test { return e.Tests })...)
	for _, test := range want.Names {
		if test.Test.Outcome = outcomes[test.Outcome]; !slices.Contains(named, test.Test) {
			t.Errorf("want %+v among\n%+v", test.Test, named)
		}
	}
	e := append(executions, evidence.Execution{})[0]
	if want.Traits != nil {
		e = executions[max(0, slices.IndexFunc(executions, func(e evidence.Execution) bool { return e.Package == want.Traits.Package }))]
		wantEqual(t, "traits", *want.Traits, traits{
			e.Dir, e.Package, e.AllFiles, e.AllTests, e.Uncounted, e.Replayed, e.Filtered,
			e.RerunsFailures, e.NoTestFiles, e.Counts.Deselected, e.Counts.Flaky,
		})
	}
	if want.Files != nil {
		wantEqual(t, "files", want.Files, e.Files)
	}
	if want.Skips != nil {
		wantEqual(t, "skips", want.Skips, e.Skips)
	}
}

// A runner that prints one result for each package looks whole between two of
// them. So a cut may pass only if it holds no run without that run's summary.
func TestALogThatIsCutShortNeverPasses(t *testing.T) {
	t.Parallel()
	eachRecording(t, func(t *testing.T, name string, want truth) {
		t.Helper()
		log := recorded.Log(t, name)
		whole := readLog(log)
		summaries := map[int]bool{}
		whole.EachOrigin(func(origin *evidence.Origin) { summaries[origin.Line] = true })
		// Each cut reads the log again, so a long one is cut at every line only near its end.
		const everyLine = 60
		lines := slices.Collect(strings.Lines(log))
		end, excused, stride := 0, false, 1+len(lines)/everyLine
		for i, line := range lines {
			end += len(line)
			marked := want.Log.LooksWhole != "" && strings.HasSuffix(strings.TrimSpace(line), want.Log.LooksWhole)
			if nearEnd := len(lines)-i <= everyLine; !nearEnd && !marked && i%stride != 0 {
				continue
			}
			cut := readLog(log[:end])
			if excused = passes(cut) && (excused || marked); excused || !passes(cut) {
				continue
			}
			cut.EachOrigin(func(origin *evidence.Origin) {
				if !summaries[origin.Line] {
					t.Fatalf("it passes when cut after %q", line)
				}
			})
		}
	})
}

// runnersOf goes by the command, which also shows that the runner's program is known.
func runnersOf(want truth) []evidence.Runner {
	started := list.Map(purpose.Parse(want.Command, "").Commands, purpose.Command.Runner)
	return append(want.Runners, slices.DeleteFunc(started, func(runner evidence.Runner) bool { return runner == "" })...)
}

func TestAReaderIsSilentOnOtherRunners(t *testing.T) {
	t.Parallel()
	eachRecording(t, func(t *testing.T, name string, want truth) {
		t.Helper()
		own := runnersOf(want)
		if len(own) == 0 {
			t.Fatalf("no runner is known to be started by %q; give its program one, or truth.json its \"runners\"", want.Command)
		}
		for _, e := range readLog(recorded.Log(t, name)).Executions {
			// A task that died before its runner started has a result of no runner.
			if e.Runner != "" && !slices.Contains(own, e.Runner) {
				t.Errorf("found a run of %s", e.Runner)
			}
		}
	})
}

func TestEveryReaderHasAGreenAndARedRecording(t *testing.T) {
	t.Parallel()
	seen, written := map[evidence.Runner]map[bool]bool{}, map[evidence.Runner]bool{}
	for _, name := range recorded.Logs() {
		set := readLog(recorded.Log(t, name))
		for _, runner := range runnersIn(set) {
			if seen[runner] == nil {
				seen[runner], written[runner] = map[bool]bool{}, true
			}
			seen[runner][passes(set)] = true
			written[runner] = written[runner] && truthOf(t, name).Written != ""
		}
	}
	for _, runner := range catalog.All.Runners {
		if readsLogs := len(runner.Logs) > 0 || runner.Tasks != nil; readsLogs && len(seen[runner.Name]) < 2 {
			t.Errorf("%s lacks one", runner.Name)
		} else if written[runner.Name] {
			t.Logf("%s is checked only on written samples", runner.Name)
		}
	}
}

func runnersIn(set evidence.Set) []evidence.Runner {
	return append(
		list.Map(set.Executions, func(e evidence.Execution) evidence.Runner { return e.Runner }),
		list.Map(set.TaskRuns, func(run evidence.TaskRun) evidence.Runner { return run.Runner })...)
}
