package taskrun_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/taskrun"
)

// builder reads a made-up tool that prints "> ID STATE" for a task and "> end" when it is done.
type builder struct{ *taskrun.Builder }

func (b builder) Feed(l *console.Line) bool {
	states := map[string]evidence.TaskState{"failed": evidence.TaskFailed, "cached": evidence.TaskCached, "skipped": evidence.TaskSkipped}
	if id, state, _ := strings.Cut(l.After(">"), " "); id == "end" {
		b.EndTasks(l.Place, evidence.TaskSucceeded)
	} else {
		b.SetTask(l.Place, evidence.Task{ID: id, State: states[state]})
	}
	return true
}
func (builder) Idle() bool { return true }
func (builder) Close()     {}

func TestTasksAreCountedByTheirLastState(t *testing.T) {
	var reader builder
	table := console.NewTable([]*console.Format{{
		Cues: []console.Cue{console.Starting("> ")},
		New: func(out *console.Sink) console.Reader {
			reader = builder{taskrun.New(out, "builder")}
			return reader
		},
	}})
	for _, c := range []struct {
		lines, want string
		spent       int
	}{
		{"a,b cached,c skipped,end", "2 of 2, 1 cached, 3 named, true;", 0},
		{"a,b,a failed,end,a,end", "1 of 2, 0 cached, 2 named, false;1 of 1, 0 cached, 1 named, true;", 0},
		{"a cached", "0 of 0, 0 cached, 1 named, false;", 0},
		{"a cached,b,b failed,end", "1 of 2, 1 cached, 0 named, false;", console.DetailBytes},
	} {
		stream := table.NewStream(evidence.Origin{}, &console.Budget{Spent: c.spent})
		for i, line := range strings.Split(c.lines, ",") {
			stream.Feed([]byte("> "+line), i+1)
		}
		stream.Close()
		var got strings.Builder
		for _, run := range reader.TaskRuns() {
			fmt.Fprintf(&got, "%d of %d, %d cached, %d named, %t;", run.Successful, run.Total, run.Cached, len(run.Tasks), run.Complete())
		}
		if got.String() != c.want {
			t.Errorf("%s: got %q, want %q", c.lines, got.String(), c.want)
		}
	}
}
