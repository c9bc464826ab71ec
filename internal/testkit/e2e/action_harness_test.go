package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/testkit/fakehub"
	"github.com/greenproof/greenproof/internal/testkit/recorded"
)

// payload is a JSON object in an event.
type payload = map[string]any

// actionStep is one use of the action, in the environment that a runner gives it.
type actionStep struct {
	invocation
	files string
}

// step prepares the action for an event. Each input is "name=value".
func (h *hub) step(t *testing.T, event string, body payload, inputs ...string) actionStep {
	t.Helper()
	files := t.TempDir()
	data, err := json.Marshal(body)
	if err == nil {
		err = os.WriteFile(filepath.Join(files, "event.json"), data, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	env := []string{
		"GITHUB_TOKEN=", "INPUT_GITHUB-TOKEN=" + fakehub.Token,
		"GITHUB_EVENT_NAME=" + event, "GITHUB_EVENT_PATH=" + filepath.Join(files, "event.json"),
		"GITHUB_OUTPUT=" + filepath.Join(files, "output"), "GITHUB_STEP_SUMMARY=" + filepath.Join(files, "summary"),
		"GITHUB_SERVER_URL=" + fakehub.WebURL, "GITHUB_RUN_ID=9000", "GITHUB_JOB=gate", "RUNNER_TEMP=" + files,
		// On most events this is a merge commit or the default branch, and never the one to judge.
		"GITHUB_SHA=" + strings.Repeat("e", 40),
	}
	for _, input := range inputs {
		name, value, _ := strings.Cut(input, "=")
		env = append(env, "INPUT_"+strings.ToUpper(name)+"="+value)
	}
	return actionStep{h.invocation(env...), files}
}

// stepOutcome is what the action left on the runner.
type stepOutcome struct {
	outcome
	outputs map[string]string
	summary string
}

// finish runs the step, and wants this exit code and the token in nothing that it wrote.
func (s actionStep) finish(t *testing.T, code int) stepOutcome {
	t.Helper()
	o := stepOutcome{outcome: s.run(t, "action").wantExit(t, code), outputs: map[string]string{}}
	// A file that the step did not write is an empty one.
	summary, _ := os.ReadFile(filepath.Join(s.files, "summary"))
	outputs, _ := os.ReadFile(filepath.Join(s.files, "output"))
	o.summary = string(summary)
	for line := range strings.Lines(string(outputs)) {
		name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		o.outputs[name] = value
	}
	if strings.Contains(o.String()+o.summary+string(outputs), fakehub.Token) {
		t.Errorf("the token is in the output: %s", o)
	}
	return o
}

func (h *hub) pullEvent() payload {
	return payload{"action": "synchronize", "pull_request": payload{"number": h.pull.Number, "head": payload{"sha": h.head}}}
}

func (h *hub) commentEvent(body string) payload {
	return payload{"issue": payload{"number": h.pull.Number, "pull_request": payload{}}, "comment": payload{"body": body}}
}

// runEvent lists no pull request, as GitHub's does for a fork.
func runEvent(run *fakehub.Run, attempt int, status string) payload {
	return payload{"workflow_run": payload{
		"id": run.ID, "run_attempt": attempt, "status": status, "head_sha": run.SHA, "pull_requests": []any{},
	}}
}

// wantStatus wants the commit's status to stand at this state.
func (h *hub) wantStatus(t *testing.T, sha, state string) {
	t.Helper()
	if got := h.Status(sha); got.State != state || got.Context != "greenproof" {
		t.Errorf("want the status %s, got %+v", state, h.Statuses(sha))
	}
}

// wantNeverGreen wants no success among the commit's statuses from the nth on.
func (h *hub) wantNeverGreen(t *testing.T, sha string, from int) {
	t.Helper()
	if statuses := h.Statuses(sha)[from:]; slices.ContainsFunc(statuses, func(s fakehub.Status) bool { return s.State == "success" }) {
		t.Errorf("want no success, got %+v", statuses)
	}
}

// actionHub has an open pull request that changes one source file.
func actionHub(t *testing.T, pull fakehub.Pull) *hub {
	t.Helper()
	h := newHub(t)
	h.propose(pull, fakehub.Files{"cart.py": "total = 1\n"})
	return h
}

func honestTestJob(t *testing.T) fakehub.Job {
	t.Helper()
	return fakehub.ScriptJob("test", "pytest", recorded.File(t, "pytest/all-pass/output.log"))
}

func maskedTestJob(t *testing.T) fakehub.Job {
	t.Helper()
	return fakehub.ScriptJob("test", "pnpm test 2>&1 | tail -60", recorded.File(t, "turbo/incident-tail/output.log"))
}
