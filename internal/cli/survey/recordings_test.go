package survey

import (
	"encoding/json"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/gate/workflow"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/read"
	"github.com/greenproof/greenproof/internal/testkit/recorded"
	"github.com/greenproof/greenproof/internal/tool"
)

// A promise of counts or names is held against each real green run whose command starts a runner directly.
func TestPromisesNoMoreThanRealRunsShow(t *testing.T) {
	t.Parallel()
	checked := 0
	for _, name := range recorded.Logs() {
		var truth struct {
			Command  string
			ExitCode int `json:"exit_code"`
			Complete bool
		}
		if err := json.Unmarshal([]byte(recorded.File(t, name+"/truth.json")), &truth); err != nil {
			t.Fatal(err)
		}
		j := traceJob(newFiles(fstest.MapFS{}), &workflow.Job{Steps: purpose.Steps{{Run: truth.Command}}})
		if truth.ExitCode != 0 || !truth.Complete || len(j.runs) != 1 || strings.ContainsAny(truth.Command, "|>") {
			continue
		}
		promised := j.shows(j.runs[0])
		for _, e := range list.Filter(read.Log(evidence.Origin{}, strings.NewReader(recorded.Log(t, name))).Executions, evidence.Execution.Ran) {
			checked++
			counted, named := !e.Uncounted || e.Replayed, e.AllTests || len(e.Tests) > 0
			if promised&tool.Counts != 0 && !counted || promised&tool.TestNames != 0 && !named {
				t.Errorf("%s: %s is said to show %04b, but counted is %v and named %v", name, truth.Command, promised, counted, named)
				break
			}
		}
	}
	if checked < 100 {
		t.Errorf("only %d runs were checked", checked)
	}
}
