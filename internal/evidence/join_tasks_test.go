package evidence

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

var (
	inJobOne   = Origin{Job: JobRef{Run: 1, ID: 1, Name: "one"}, Step: 2, Line: 9}
	inJobTwo   = Origin{Job: JobRef{Run: 1, ID: 2, Name: "two"}, Step: 2, Line: 9}
	inArtifact = Origin{Job: JobRef{Run: 1}, File: "turbo/a"}
)

// invocationOf has a task of each id. One that ends in "!" failed.
func invocationOf(origin Origin, forms Form, ids ...string) TaskRun {
	run := TaskRun{Origin: origin, Forms: forms, Targets: []string{"test"}, Scope: []string{"a", "b"}, Total: len(ids), Counted: forms != FromPlan}
	for _, id := range ids {
		task := Task{ID: strings.TrimSuffix(id, "!"), Hash: "h"}
		switch {
		case forms == FromPlan:
		case task.ID != id:
			task.State = TaskFailed
		default:
			task.State = TaskSucceeded
			run.Successful++
		}
		run.Tasks = append(run.Tasks, task)
	}
	return run
}

func TestJoinTaskRuns(t *testing.T) {
	t.Parallel()
	edited := func(run TaskRun, edit func(*TaskRun)) TaskRun {
		run.Tasks = slices.Clone(run.Tasks)
		edit(&run)
		return run
	}
	withID := func(run TaskRun, id, commit string) TaskRun {
		return edited(run, func(r *TaskRun) { r.SummaryID, r.Commit, r.Origin.Line = id, commit, len(id) })
	}
	log, summary := invocationOf(inJobOne, FromLog, "a#test"), invocationOf(inArtifact, FromJSON, "a#test")
	redSummary := invocationOf(inArtifact, FromJSON, "a#test!")
	plan := invocationOf(inArtifact, FromPlan, "a#test", "b#test")
	build := edited(invocationOf(inJobOne, FromLog, "a#build"), func(r *TaskRun) { r.Targets = []string{"build"} })
	for name, c := range map[string]struct {
		runs []TaskRun
		want string
	}{
		"a log and its summary":    {[]TaskRun{log, summary}, "1/1"},
		"and a saved log":          {[]TaskRun{log, summary, invocationOf(inArtifact, FromLog, "a#test")}, "1/1"},
		"and a receipt":            {[]TaskRun{log, invocationOf(inArtifact, FromLog|FromReceipt, "a#test")}, "1/1"},
		"matrix legs":              {[]TaskRun{log, invocationOf(inJobTwo, FromLog, "a#test"), summary, summary}, "1/1 1/1"},
		"a summary uploaded twice": {[]TaskRun{withID(summary, "x", ""), withID(summary, "x", "")}, "1/1"},
		"the worst wins":           {[]TaskRun{withID(log, "x", ""), withID(redSummary, "x", "")}, "0/1 a#test"},
		"another summary":          {[]TaskRun{log, redSummary}, "0/1 a#test 1/1"},
		"other hashes":             {[]TaskRun{log, edited(summary, func(r *TaskRun) { r.Tasks[0].Hash = "g" })}, "1/1 1/1"},
		"another workflow run":     {[]TaskRun{log, edited(summary, func(r *TaskRun) { r.Origin.Job.Run = 2 })}, "1/1 1/1"},
		"a summary from a cache":   {[]TaskRun{withID(log, "x", ""), withID(summary, "x", "new"), withID(redSummary, "yy", "old")}, "1/1"},
		"a plan alone":             {[]TaskRun{plan}, ""},
		"a plan names the rest":    {[]TaskRun{invocationOf(inJobOne, FromLog, "a#test!"), plan}, "0/2 a#test b#test"},
		"a green run stops short":  {[]TaskRun{summary, plan}, "1/2 b#test"},
		"the closest plan":         {[]TaskRun{log, plan, invocationOf(inArtifact, FromPlan, "a#test")}, "1/1"},
		"a plan of another task":   {[]TaskRun{build, invocationOf(inArtifact, FromPlan, "a#build", "a#test")}, "1/1"},
		"a plan of another filter": {[]TaskRun{log, edited(plan, func(r *TaskRun) { r.Scope = []string{"a", "b", "c"} })}, "1/1"},
	} {
		for range 2 {
			var got []string
			for _, run := range Join(Set{TaskRuns: c.runs}).TaskRuns {
				got = append(got, fmt.Sprintf("%d/%d", run.Successful, run.Total))
				for _, task := range run.Tasks {
					if task.State == TaskFailed || task.State.Unfinished() {
						got = append(got, task.ID)
					}
				}
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("%s: got %q, want %q", name, got, c.want)
			}
			slices.Reverse(c.runs)
		}
	}
}

func TestASavedLogCountsOnce(t *testing.T) {
	t.Parallel()
	printed := Execution{Origin: inJobOne, Forms: FromLog, Runner: Pytest, Counts: Counts{Passed: 3}}
	saved := printed
	saved.Origin, saved.Files = inArtifact, []TestFile{{Path: "test_a.py"}}
	if got := Join(Set{Executions: []Execution{saved, printed}}).Executions; len(got) != 1 || got[0].Origin != inJobOne || len(got[0].Files) != 1 {
		t.Errorf("want the job's execution with the saved files, got %+v", got)
	}
	failed, elsewhere := saved, saved
	failed.Faults = []Fault{{Kind: Failure}}
	elsewhere.Origin.Job.Run = 2
	for _, other := range []Execution{failed, elsewhere} {
		if got := Join(Set{Executions: []Execution{printed, other}}).Executions; len(got) != 2 {
			t.Errorf("want %+v kept, got %+v", other, got)
		}
	}
}
