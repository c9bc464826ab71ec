package turbo_test

import (
	"bytes"
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/evidence/join"
	"github.com/greenproof/greenproof/internal/read"
	"github.com/greenproof/greenproof/internal/testkit/recorded"
	"github.com/greenproof/greenproof/internal/tool/js/turbo"
)

type truth struct {
	Command string
	Tasks   struct {
		Total, Successful, Cached int
		Failed, Interrupted       []string
		NeverStarted              []string `json:"never_started"`
	}
	TestsByTask map[string]taskTests `json:"tests_by_task"`
}

type taskTests struct {
	Passed, Failed, Skipped int
	Replayed                bool
}

// uncountedTasks holds the recordings in which turbo left tasks out of its own
// total, and no plan was kept that names them.
var uncountedTasks = []string{"dependency-fails-continue-deps", "ndjson-dependency-fails", "sigterm-early"}

func readRecording(t *testing.T, name string, files ...string) (evidence.Set, truth) {
	t.Helper()
	var paths []string
	for _, file := range files {
		found, _ := filepath.Glob(recorded.Path("turbo/" + name + "/" + file))
		paths = append(paths, found...)
	}
	set, err := read.Paths(paths, nil)
	if err != nil || len(set.Problems) > 0 {
		t.Fatal(err, set.Problems)
	}
	var want truth
	if err := json.Unmarshal(turboFile(t, name, "truth.json"), &want); err != nil {
		t.Fatal(err)
	}
	return join.Accounts(set), want
}

func turboFile(tb testing.TB, name, file string) []byte {
	tb.Helper()
	return []byte(recorded.File(tb, "turbo/"+name+"/"+file))
}

func eachRecording(t *testing.T, test func(t *testing.T, name string)) {
	t.Helper()
	for _, name := range recorded.Names("turbo/") {
		t.Run(path.Base(name), func(t *testing.T) {
			t.Parallel()
			test(t, path.Base(name))
		})
	}
}

func idsIn(run evidence.TaskRun, states ...evidence.TaskState) []string {
	var ids []string
	for _, task := range run.Tasks {
		if slices.Contains(states, task.State) {
			ids = append(ids, task.ID)
		}
	}
	slices.Sort(ids)
	return ids
}

func wantEqual(t *testing.T, what string, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func onlyRun(t *testing.T, set evidence.Set) evidence.TaskRun {
	t.Helper()
	if len(set.TaskRuns) != 1 {
		t.Fatalf("want one invocation, got %+v", set.TaskRuns)
	}
	return set.TaskRuns[0]
}

func TestRecordedTasks(t *testing.T) {
	t.Parallel()
	eachRecording(t, func(t *testing.T, name string) {
		t.Helper()
		set, want := readRecording(t, name, "output.log", "summary.json", "dry.json")
		run := onlyRun(t, set)
		wantEqual(t, "complete", want.Tasks.Successful == want.Tasks.Total, run.Complete())
		if name == "v1-sigterm" {
			wantEqual(t, "counted without a footer", false, run.Counted)
			return
		}
		wantEqual(t, "successful and cached", []int{want.Tasks.Successful, want.Tasks.Cached}, []int{run.Successful, run.Cached})
		wantEqual(t, "failed", want.Tasks.Failed, idsIn(run, evidence.TaskFailed))
		if !slices.Contains(uncountedTasks, name) {
			wantEqual(t, "total", want.Tasks.Total, run.Total)
			wantEqual(t, "never started", want.Tasks.NeverStarted, idsIn(run, evidence.TaskNeverStarted))
			wantEqual(t, "interrupted", want.Tasks.Interrupted, idsIn(run, evidence.TaskInterrupted))
		}
	})
}

func TestALogAloneNeverMisjudgesATask(t *testing.T) {
	t.Parallel()
	eachRecording(t, func(t *testing.T, name string) {
		t.Helper()
		set, want := readRecording(t, name, "output.log")
		for _, task := range onlyRun(t, set).Tasks {
			unfinished := slices.Contains(slices.Concat(want.Tasks.NeverStarted, want.Tasks.Interrupted), task.ID)
			failed := slices.Contains(want.Tasks.Failed, task.ID)
			if task.State != evidence.TaskUnknown && (task.State.Unfinished() != unfinished || task.State.Successful() != (!unfinished && !failed)) {
				t.Errorf("got %+v", task)
			}
		}
	})
}

func TestRecordedTests(t *testing.T) {
	t.Parallel()
	eachRecording(t, func(t *testing.T, name string) {
		t.Helper()
		set, want := readRecording(t, name, "output.log", "summary.json")
		got := map[string]taskTests{}
		for _, e := range set.Executions {
			sum := got[e.Task]
			got[e.Task] = taskTests{sum.Passed + e.Counts.Passed, sum.Failed + e.Counts.Failed, sum.Skipped + e.Counts.Skipped, e.Replayed}
		}
		switch {
		case strings.Contains(want.Command, "--log-prefix=none"):
			want.TestsByTask = map[string]taskTests{"": {Passed: 23, Skipped: 9}}
		case strings.Contains(want.Command, "--output-logs") || strings.Contains(want.Command, "| tail"):
			// Only the failed task's output is there.
			for id, tests := range want.TestsByTask {
				if tests.Failed == 0 {
					delete(want.TestsByTask, id)
				}
			}
		}
		wantEqual(t, "tests by task", want.TestsByTask, got)
	})
}

func TestASummaryAndItsPlanNameTheTasksThatNeverRan(t *testing.T) {
	t.Parallel()
	set, want := readRecording(t, "incident", "summary.json", "dry.json")
	wantEqual(t, "never started", want.Tasks.NeverStarted, idsIn(onlyRun(t, set), evidence.TaskNeverStarted))
}

func TestAPlanAloneProvesNothing(t *testing.T) {
	t.Parallel()
	set, _ := readRecording(t, "green", "dry.json")
	wantEqual(t, "invocations", 0, len(set.TaskRuns))
}

func TestACutLogIsNeverComplete(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"green", "github-green", "stream-no-prefix"} {
		log := turboFile(t, name, "output.log")
		for end := bytes.Index(log, []byte("Running")); end < bytes.Index(log, []byte(" total")); end += 37 {
			if run := onlyRun(t, read.Log(evidence.Origin{}, bytes.NewReader(log[:end]))); run.Complete() {
				t.Fatalf("%s is complete after %d bytes", name, end)
			}
		}
	}
}

func TestDoubtfulSummaries(t *testing.T) {
	t.Parallel()
	const task = `{"taskId":"a#test","cache":{"status":"MISS"},"execution":{"startTime":5,"endTime":9,"exitCode":0}}`
	const green = `{"turboVersion":"2","execution":{"success":1,"attempted":1,"failed":0,"exitCode":0},"tasks":[` + task + `]}`
	readSummary := func(summary string) evidence.Set { return turbo.Read(evidence.Origin{}, strings.NewReader(summary)) }
	wantEqual(t, "green", true, onlyRun(t, readSummary(green)).Complete())
	for name, edit := range map[string][2]string{
		"a task took no time": {`"endTime":9`, `"endTime":5`},
		"a task failed":       {`9,"exitCode":0`, `9,"exitCode":1`},
		"a task has no code":  {`9,"exitCode":0`, `9,"exitCode":null`},
		"turbo failed":        {`0,"exitCode":0`, `0,"exitCode":1`},
		"no task is listed":   {task, ``},
	} {
		wantEqual(t, name, false, onlyRun(t, readSummary(strings.Replace(green, edit[0], edit[1], 1))).Complete())
	}
	for end := range len(green) {
		if set := readSummary(green[:end]); len(set.Problems) != 1 || len(set.TaskRuns) > 0 {
			t.Fatalf("cut after %d bytes: got %+v", end, set)
		}
	}
	wantEqual(t, "two documents", 1, len(readSummary(green+green).Problems))
}

func FuzzSummary(f *testing.F) {
	f.Add(turboFile(f, "dependency-fails", "summary.json"))
	f.Add([]byte(`{"tasks":[{"taskId":"a#test","command":"<NONEXISTENT>"}],"execution":null}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		set := turbo.Read(evidence.Origin{}, bytes.NewReader(data))
		if len(set.TaskRuns)+len(set.Problems) != 1 {
			t.Errorf("want an invocation or a problem, got %+v", set)
		}
		join.Accounts(set)
	})
}
