package join

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/tool/python"
)

var (
	inJobOne   = evidence.Origin{Job: evidence.JobRef{Run: 1, ID: 1, Name: "one"}, Step: 2, Line: 9}
	inJobTwo   = evidence.Origin{Job: evidence.JobRef{Run: 1, ID: 2, Name: "two"}, Step: 2, Line: 9}
	inArtifact = evidence.Origin{Job: evidence.JobRef{Run: 1}, File: "turbo/a"}
)

// invocationOf has a task of each id. One that ends in "!" failed.
func invocationOf(origin evidence.Origin, forms evidence.Form, ids ...string) evidence.TaskRun {
	run := evidence.TaskRun{Origin: origin, Forms: forms, Targets: []string{"test"}, Scope: []string{"a", "b"}, Total: len(ids), Counted: forms != evidence.FromPlan}
	for _, id := range ids {
		task := evidence.Task{ID: strings.TrimSuffix(id, "!"), Hash: "h"}
		switch {
		case forms == evidence.FromPlan:
		case task.ID != id:
			task.State = evidence.TaskFailed
		default:
			task.State = evidence.TaskSucceeded
			run.Successful++
		}
		run.Tasks = append(run.Tasks, task)
	}
	return run
}

func TestJoinTaskRuns(t *testing.T) {
	t.Parallel()
	edited := func(run evidence.TaskRun, edit func(*evidence.TaskRun)) evidence.TaskRun {
		run.Tasks = slices.Clone(run.Tasks)
		edit(&run)
		return run
	}
	withID := func(run evidence.TaskRun, id, commit string) evidence.TaskRun {
		return edited(run, func(r *evidence.TaskRun) { r.SummaryID, r.Commit, r.Origin.Line = id, commit, len(id) })
	}
	log, summary := invocationOf(inJobOne, evidence.FromLog, "a#test"), invocationOf(inArtifact, evidence.FromJSON, "a#test")
	redSummary := invocationOf(inArtifact, evidence.FromJSON, "a#test!")
	plan := invocationOf(inArtifact, evidence.FromPlan, "a#test", "b#test")
	build := edited(invocationOf(inJobOne, evidence.FromLog, "a#build"), func(r *evidence.TaskRun) { r.Targets = []string{"build"} })
	for name, c := range map[string]struct {
		runs []evidence.TaskRun
		want string
	}{
		"a log and its summary":    {[]evidence.TaskRun{log, summary}, "1/1"},
		"and a saved log":          {[]evidence.TaskRun{log, summary, invocationOf(inArtifact, evidence.FromLog, "a#test")}, "1/1"},
		"and a receipt":            {[]evidence.TaskRun{log, invocationOf(inArtifact, evidence.FromLog|evidence.FromReceipt, "a#test")}, "1/1"},
		"matrix legs":              {[]evidence.TaskRun{log, invocationOf(inJobTwo, evidence.FromLog, "a#test"), summary, summary}, "1/1 1/1"},
		"a summary uploaded twice": {[]evidence.TaskRun{withID(summary, "x", ""), withID(summary, "x", "")}, "1/1"},
		"the worst wins":           {[]evidence.TaskRun{withID(log, "x", ""), withID(redSummary, "x", "")}, "0/1 a#test"},
		"another summary":          {[]evidence.TaskRun{log, redSummary}, "0/1 a#test 1/1"},
		"other hashes":             {[]evidence.TaskRun{log, edited(summary, func(r *evidence.TaskRun) { r.Tasks[0].Hash = "g" })}, "1/1 1/1"},
		"another workflow run":     {[]evidence.TaskRun{log, edited(summary, func(r *evidence.TaskRun) { r.Origin.Job.Run = 2 })}, "1/1 1/1"},
		"a summary from a cache":   {[]evidence.TaskRun{withID(log, "x", ""), withID(summary, "x", "new"), withID(redSummary, "yy", "old")}, "1/1"},
		"a plan alone":             {[]evidence.TaskRun{plan}, ""},
		"a plan names the rest":    {[]evidence.TaskRun{invocationOf(inJobOne, evidence.FromLog, "a#test!"), plan}, "0/2 a#test b#test"},
		"a green run stops short":  {[]evidence.TaskRun{summary, plan}, "1/2 b#test"},
		"the closest plan":         {[]evidence.TaskRun{log, plan, invocationOf(inArtifact, evidence.FromPlan, "a#test")}, "1/1"},
		"a plan of another task":   {[]evidence.TaskRun{build, invocationOf(inArtifact, evidence.FromPlan, "a#build", "a#test")}, "1/1"},
		"a plan of another filter": {[]evidence.TaskRun{log, edited(plan, func(r *evidence.TaskRun) { r.Scope = []string{"a", "b", "c"} })}, "1/1"},
	} {
		for range 2 {
			var got []string
			for _, run := range Accounts(evidence.Set{TaskRuns: c.runs}).TaskRuns {
				got = append(got, fmt.Sprintf("%d/%d", run.Successful, run.Total))
				for _, task := range run.Tasks {
					if task.State == evidence.TaskFailed || task.State.Unfinished() {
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
	printed := evidence.Execution{Origin: inJobOne, Forms: evidence.FromLog, Runner: python.Pytest, Counts: evidence.Counts{Passed: 3}}
	saved := printed
	saved.Origin, saved.Files = inArtifact, []evidence.TestFile{{Path: "test_a.py"}}
	if got := Accounts(evidence.Set{Executions: []evidence.Execution{saved, printed}}).Executions; len(got) != 1 || got[0].Origin != inJobOne || len(got[0].Files) != 1 {
		t.Errorf("want the job's execution with the saved files, got %+v", got)
	}
	failed, elsewhere := saved, saved
	failed.Faults = []evidence.Fault{{Kind: evidence.Failure}}
	elsewhere.Origin.Job.Run = 2
	for _, other := range []evidence.Execution{failed, elsewhere} {
		if got := Accounts(evidence.Set{Executions: []evidence.Execution{printed, other}}).Executions; len(got) != 2 {
			t.Errorf("want %+v kept, got %+v", other, got)
		}
	}
}
