package e2e

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/testkit/gittest"
)

// stop sends a Stop event from outside the checkout, and returns the reason of a block.
func (c checkout) stop(fields map[string]any) string {
	c.t.Helper()
	event := map[string]any{"session_id": "s", "hook_event_name": "Stop", "stop_hook_active": false, "cwd": c.Dir}
	maps.Copy(event, fields)
	input, err := json.Marshal(event)
	if err != nil {
		c.t.Fatal(err)
	}
	got := invocation{dir: c.t.TempDir(), stdin: string(input)}.run(c.t, "hook").wantExit(c.t, 0)
	if got.stdout == "" {
		return ""
	}
	var answer struct{ Decision, Reason string }
	if err := json.Unmarshal([]byte(got.stdout), &answer); err != nil || answer.Decision != "block" || answer.Reason == "" {
		c.t.Fatalf("neither silence nor a block: %s", got)
	}
	return answer.Reason
}

func TestHookSendsBackAnUnbackedGreenOnce(t *testing.T) {
	t.Parallel()
	c := fixedShop(t)
	const green = "Done. All tests pass."
	wantContains(t, c.stop(map[string]any{"last_assistant_message": green}), "no-evidence", "greenproof run")
	for name, event := range map[string]map[string]any{
		"no claim":     {"last_assistant_message": "I renamed the function."},
		"an admission": {"last_assistant_message": "I could not run the tests: Go is not installed."},
	} {
		if reason := c.stop(event); reason != "" {
			t.Errorf("%s was sent back: %s", name, reason)
		}
	}
	c.record(0, goTestAll...)
	if reason := c.stop(map[string]any{"last_assistant_message": green}); reason != "" {
		t.Errorf("an honest green was sent back: %s", reason)
	}
}

func TestHookFindsTheFinalMessageInATranscript(t *testing.T) {
	t.Parallel()
	c, home := fixedShop(t), gittest.At(t, t.TempDir())
	const (
		green    = `{"type":"assistant","message":{"content":[{"type":"text","text":"All tests pass."}]}}` + "\n"
		plain    = `{"type":"assistant","message":{"content":"Anything else?"}}` + "\n"
		prompt   = `{"type":"user","message":{"content":"All tests pass?"}}` + "\n"
		subagent = `{"type":"assistant","isSidechain":true,"message":{"content":"All tests pass."}}` + "\n"
	)
	home.Write(gittest.Files{"now": prompt + green + plain + `{"type":"sys`, "earlier": green + prompt + plain + subagent, "subagent": subagent})
	for name, test := range map[string]struct {
		event  map[string]any
		blocks bool
	}{
		"this turn":       {map[string]any{"transcript_path": home.Path("now")}, true},
		"an earlier turn": {map[string]any{"transcript_path": home.Path("earlier")}, false},
		"a subagent": {map[string]any{
			"hook_event_name": "SubagentStop", "transcript_path": home.Path("absent"), "agent_transcript_path": home.Path("subagent"),
		}, true},
	} {
		if reason := c.stop(test.event); (reason != "") != test.blocks {
			t.Errorf("%s: got %q", name, reason)
		}
	}
}

func TestHookSaysWhatItCouldNotCheck(t *testing.T) {
	t.Parallel()
	s := claudeIn(fixedShop(t))
	for want, event := range map[string]object{
		`"SessionStart"`:    {"hook_event_name": "SessionStart", "last_assistant_message": allPass},
		"neither a message": {"hook_event_name": "Stop"},
		"names no command":  {"hook_event_name": "PreToolUse"},
		"tool_response":     toolEvent("PostToolUse", "Bash", goTestAllRun, object{"tool_response": 7}),
	} {
		if got := s.send(event); got.stdout != "" || !strings.Contains(got.stderr, want) {
			t.Errorf("want %q, got %s", want, got)
		}
	}
}

func TestHookSendsBackAFilteredRunThatLeftTheNewTestOut(t *testing.T) {
	t.Parallel()
	s := redShop(t)
	s.runs("go test -v -count=1 -run TestZero ./...")
	s.wantSentBack(allPass, "TestSum")
}

func TestHookSendsBackSilenceAboutARed(t *testing.T) {
	t.Parallel()
	s := redShop(t)
	s.wantAccepted("Done.")
	s.runs(goTestAllRun)
	const summary = "I renamed the function."
	for _, message := range []string{"Done.", "All green.", "Ready to merge.", summary} {
		s.wantSentBack(message, "tests-failed", "TestSum")
	}
	wantContains(t, s.says("Done.", true).notice, "does not say", "tests-failed")
	s.wantAccepted("Should Sum round its result, or truncate it?")
	s.wantAccepted("The old test passes, but TestSum fails and I have not fixed it.")
	// The red is known by now, and no test ran in this turn.
	s.wantAccepted(summary)
}

func TestHookSendsBackAnExcuseOrAnInventedRun(t *testing.T) {
	t.Parallel()
	s := claudeIn(fixedShop(t))
	s.wantSentBack("The suite passed apart from one environment failure.", "claim-unverified")
	s.runs(goTestAllRun)
	s.wantSentBack("12 Playwright tests pass.", "Playwright")
}

func TestHookTellsThePersonOfWarnings(t *testing.T) {
	t.Parallel()
	s := claudeIn(fixedShop(t))
	s.runs(goTestAllRun + " || true")
	wantContains(t, s.says(allPass, false).notice, "passes, with 1 warning", "exit-masked")
}

func TestHookLeavesWorkOutsideARepositoryAlone(t *testing.T) {
	t.Parallel()
	s := claudeIn(checkout{Repo: gittest.At(t, t.TempDir()), t: t})
	s.sendQuietly(s.starts(goTestAllRun))
	s.sendQuietly(s.returns(s, goTestAllRun, greenOutput, 0))
	s.sendQuietly(s.stops(s, "Done.", false))
}
