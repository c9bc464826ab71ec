package agent

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/greenproof/greenproof/internal/local/receipt"
)

// The events in these tests are shortened from those of the releases that docs/agents.md names.
// Cursor's are written from the source of its SDK. In each, $DIR is a folder that holds the case's files.

type files map[string]string

func (f files) in(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range f {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.ToSlash(dir)
}

func mustRead(t *testing.T, by *Agent, input string, with files) Event {
	t.Helper()
	event, err := Read(strings.NewReader(strings.ReplaceAll(input, "$DIR", with.in(t))))
	if err != nil {
		t.Fatal(err)
	}
	if event.Agent != by {
		t.Fatalf("taken for an event of %s", event.Agent.Name)
	}
	return event
}

func claudeReturns(response string) string {
	return `{"session_id":"s","hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"make test"},"tool_use_id":"c","tool_response":` + response + `}`
}

func claudeFails(fields string) string {
	return `{"session_id":"s","hook_event_name":"PostToolUseFailure","tool_name":"Bash","tool_input":{"command":"make test"},"tool_use_id":"c",` + fields + `}`
}

func codexReturns(output string) string {
	return `{"session_id":"s","turn_id":"t","transcript_path":"$DIR/rollout","hook_event_name":"PostToolUse","tool_name":"Bash",` +
		`"tool_input":{"command":"make test"},"tool_response":"` + output + `","tool_use_id":"call_1"}`
}

func codexItem(id, fields string) string {
	return `{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","id":"` + id + `",` + fields + "}}}\n"
}

func copilotReturns(text string) string {
	return `{"sessionId":"s","timestamp":1,"toolName":"bash","toolArgs":{"command":"make test"},"toolResult":{"resultType":"success","textResultForLlm":"` + text + `"}}`
}

func cursorReturns(name, fields string) string {
	return `{"conversation_id":"s","hook_event_name":"` + name + `","tool_name":"Shell","tool_input":{"command":"make test","cwd":"","timeout":30000},` + fields + `}`
}

func geminiReturns(text string) string {
	return `{"session_id":"s","hook_event_name":"AfterTool","timestamp":"2026-01-02T03:04:05Z","tool_name":"run_shell_command",` +
		`"tool_input":{"command":"make test"},"tool_response":{"llmContent":"<untrusted_context>\n` + text + `\n</untrusted_context>"}}`
}

func TestReadsHowACommandEnded(t *testing.T) {
	t.Parallel()
	const copilotPreview = `Output too large to read at once (2.6 MB). Saved to: $DIR/saved\nPreview (first 500 chars):\n1\n<shellId: 2 completed with exit code 0>`
	three, unknown, saved := receipt.Exit{Code: 3}, receipt.Exit{Unknown: true}, files{"saved": "1\n2\n"}
	interrupted := receipt.Exit{Code: 1, Interrupted: "the agent"}
	for name, test := range map[string]struct {
		by    *Agent
		event string
		files files
		// want's Output is not compared when it is Cut.
		want Result
	}{
		"claude, 0":             {claude, claudeReturns(`{"stdout":"out","stderr":"err","interrupted":false}`), nil, Result{Output: "out\nerr"}},
		"claude, 3":             {claude, claudeFails(`"error":"Exit code 3\nout\nerr","is_interrupt":false`), nil, Result{Output: "out\nerr", Exit: three}},
		"claude, no code":       {claude, claudeFails(`"error":"spawn failed"`), nil, Result{Output: "spawn failed", Exit: receipt.Exit{Code: 1}}},
		"claude, interrupted":   {claude, claudeReturns(`{"stdout":"out","interrupted":true}`), nil, Result{Output: "out", Exit: interrupted}},
		"claude, excused code":  {claude, claudeReturns(`{"stdout":"","returnCodeInterpretation":"No matches found"}`), nil, Result{Exit: unknown}},
		"claude, saved":         {claude, claudeReturns(`{"stdout":"1","persistedOutputPath":"$DIR/saved"}`), saved, Result{Output: "1\n2\n"}},
		"claude, saved is gone": {claude, claudeReturns(`{"stdout":"1","persistedOutputPath":"$DIR/saved"}`), nil, Result{Cut: true}},
		"claude, cut":           {claude, claudeFails(`"error":"Exit code 3\n1\n\n... [20012 characters truncated] ...\n\n9"`), nil, Result{Exit: three, Cut: true}},
		"claude, background":    {claude, claudeReturns(`{"stdout":"a","backgroundTaskId":"b","backgroundOutputPath":"b.output"}`), nil, Result{Absent: true, Job: "b.output"}},

		"codex, 3": {codex, codexReturns(`o`), files{
			"rollout": codexItem("call_1", `"status":"failed","aggregated_output":"out\n","exit_code":3`) + codexItem("call_10", `"exit_code":0`),
		}, Result{Output: "out\n", Exit: three}},
		"codex, cut in the transcript": {codex, codexReturns(`1`), files{
			"rollout": codexItem("call_1", `"aggregated_output":"1\n\n... command output truncated for persistence ...\n9\n","exit_code":0`),
		}, Result{Cut: true}},
		"codex, no transcript": {codex, codexReturns(`out\n`), nil, Result{Output: "out\n", Exit: unknown}},
		"codex, cut":           {codex, codexReturns(`1\n12…13893 chars truncated…4001\n`), nil, Result{Exit: unknown, Cut: true}},

		"copilot, 0":             {copilot, copilotReturns(`out\n<shellId: 0 completed with exit code 0>`), nil, Result{Output: "out"}},
		"copilot, 3":             {copilot, copilotReturns(`out\n<shellId: 1 completed with exit code 3>`), nil, Result{Output: "out", Exit: three}},
		"copilot, no code":       {copilot, copilotReturns(`out`), nil, Result{Output: "out", Exit: unknown}},
		"copilot, saved":         {copilot, copilotReturns(copilotPreview), saved, Result{Output: "1\n2\n"}},
		"copilot, saved is gone": {copilot, copilotReturns(copilotPreview), nil, Result{Cut: true}},
		"copilot, background":    {copilot, copilotReturns(`<command started in background with shellId: bg>`), nil, Result{Absent: true, Job: "bg"}},
		"copilot, slow": {
			copilot, copilotReturns(`a\n<command with shellId: 0 is still running after 30 seconds. The command is still running.>`), nil, Result{Absent: true, Job: "0"},
		},
		"copilot, through Claude Code's settings": {
			copilot, `{"hook_event_name":"PostToolUse","timestamp":"2026-01-02T03:04:05Z","tool_name":"Bash","tool_input":"{\"command\":\"make test\"}",` +
				`"tool_result":{"result_type":"success","text_result_for_llm":"out\n<shellId: 0 completed with exit code 3>"}}`, nil, Result{Output: "out", Exit: three},
		},

		"cursor, 0":       {cursor, cursorReturns("postToolUse", `"tool_output":"{\"output\":\"out\",\"exitCode\":0}","duration":5.5`), nil, Result{Output: "out"}},
		"cursor, 3":       {cursor, cursorReturns("postToolUse", `"tool_output":"{\"stdout\":\"out\",\"exitCode\":3}"`), nil, Result{Output: "out", Exit: three}},
		"cursor, slow":    {cursor, cursorReturns("postToolUse", `"tool_output":"{\"output\":\"o\",\"exitCode\":0}","duration":30001`), nil, Result{Absent: true}},
		"cursor, failed":  {cursor, cursorReturns("postToolUseFailure", `"error_message":"out","failure_type":"error"`), nil, Result{Output: "out", Exit: receipt.Exit{Code: 1}}},
		"cursor, refused": {cursor, cursorReturns("postToolUseFailure", `"error_message":"no","failure_type":"permission_denied"`), nil, Result{Absent: true}},

		"gemini, 0":          {gemini, geminiReturns(`Output: out\nerr\nProcess Group PGID: 26455`), nil, Result{Output: "out\nerr"}},
		"gemini, 3":          {gemini, geminiReturns(`Output: (empty)\nExit Code: 3\nProcess Group PGID: 26605`), nil, Result{Exit: three}},
		"gemini, quoted":     {gemini, geminiReturns(`Output: a\nExit Code: 3\nb\nProcess Group PGID: 1`), nil, Result{Output: "a\nExit Code: 3\nb"}},
		"gemini, killed":     {gemini, geminiReturns(`Output: a\nSignal: 9\nProcess Group PGID: 1`), nil, Result{Output: "a", Exit: receipt.Exit{Code: 137, Signal: "signal 9"}}},
		"gemini, background": {gemini, geminiReturns(`Command moved to background (PID: 27122). Output hidden.`), nil, Result{Absent: true}},
		"gemini, summarised": {gemini, geminiReturns(`All 5 passed in 0.1s`), nil, Result{Exit: unknown, Cut: true}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			event := mustRead(t, test.by, test.event, test.files)
			if event.Kind != Returned || event.Call.Command != "make test" {
				t.Fatalf("got %+v", event)
			}
			got, err := event.Call.Result()
			if got.Cut {
				got.Output = ""
			}
			if diff := cmp.Diff(test.want, got); diff != "" || err != nil {
				t.Errorf("%v (-want +got):\n%s", err, diff)
			}
		})
	}
}

func TestFindsTheLastMessage(t *testing.T) {
	t.Parallel()
	const (
		copilotTalk = `{"type":"user.message","data":{"content":"Go"}}
{"type":"assistant.message","data":{"content":"Two fail.","toolRequests":[{"name":"bash"}]}}
{"type":"assistant.message","data":{"content":"All pass.","toolRequests":[]}}
{"type":"assistant.turn_end","data":{}}`
		cursorTalk = `{"role":"assistant","message":{"content":[{"type":"text","text":"Two fail."},{"type":"tool_use","name":"Shell"}]}}
{"role":"assistant","message":{"content":[{"type":"text","text":"All pass."}]}}
{"type":"turn_ended","status":"success"}`
		geminiTalk = `{"type":"gemini","content":"Two fail."}
{"type":"user","content":[{"functionResponse":{}}]}
{"type":"gemini","content":"All pass."}
{"$set":{}}`
		geminiStop = `{"hook_event_name":"AfterAgent","transcript_path":"$DIR/talk","stop_hook_active":true,"prompt_response":`
	)
	for name, test := range map[string]struct {
		by          *Agent
		event, talk string
	}{
		"codex":              {codex, `{"turn_id":"t","hook_event_name":"Stop","stop_hook_active":true,"last_assistant_message":"All pass."}`, ""},
		"copilot":            {copilot, `{"sessionId":"s","transcriptPath":"$DIR/talk","stopReason":"end_turn","stop_hook_active":true}`, copilotTalk},
		"copilot, as Claude": {copilot, `{"hook_event_name":"Stop","transcript_path":"$DIR/talk","stop_reason":"end_turn","stop_hook_active":true}`, copilotTalk},
		"cursor":             {cursor, `{"conversation_id":"s","hook_event_name":"stop","status":"completed","loop_count":1,"transcript_path":"$DIR/talk"}`, cursorTalk},
		"gemini":             {gemini, geminiStop + `"Two fail.\nAll pass."}`, geminiTalk},
		"gemini, lagging":    {gemini, geminiStop + `"All pass."}`, `{"type":"gemini","content":"Two fail."}`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			event := mustRead(t, test.by, test.event, files{"talk": test.talk})
			if message, err := event.Message(); event.Kind != Stopping || !event.Continuing || message != "All pass." || err != nil {
				t.Errorf("got %q, %v from %+v", message, err, event)
			}
		})
	}
}

func TestCollectsAJobOnlyOnceItHasEnded(t *testing.T) {
	t.Parallel()
	reading := func(second, text string) string {
		return `{"type":"tool.execution_complete","timestamp":"2026-01-02T03:04:` + second + `Z","data":{"result":{"content":"` + text + "\"}}}\n"
	}
	earlier := reading("01", `old\n<shellId: bg completed with exit code 0>`) + reading("06", `o\n<command with shellId: bg is still running after 1 seconds.>`)
	for _, test := range []struct {
		by                     *Agent
		handle, running, ended string
	}{
		{claude, "$DIR/file", "out", "out\n[exited with code 3]\n"},
		{codex, "call_1", codexItem("call_10", `"exit_code":0`), codexItem("call_1", `"aggregated_output":"out","exit_code":3`)},
		{copilot, "bg", earlier, earlier + reading("07", `out\n<shellId: bg completed with exit code 3>`) + reading("08", `\n<shellId: bg completed with exit code 3>`)},
	} {
		collect := func(content string) (Result, bool) {
			dir := files{"file": content}.in(t)
			return test.by.Collect(Job{strings.ReplaceAll(test.handle, "$DIR", dir), time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)}, dir+"/file")
		}
		if got, ended := collect(test.running); ended {
			t.Errorf("%s: a running job gave %+v", test.by.Name, got)
		}
		if got, _ := collect(test.ended); got != (Result{Output: "out", Exit: receipt.Exit{Code: 3}}) {
			t.Errorf("%s: got %+v", test.by.Name, got)
		}
	}
}

func TestSaysWhatItCannotRead(t *testing.T) {
	t.Parallel()
	for input, unknown := range map[string]bool{
		``: false, `All tests pass.`: false, `[]`: false, `{"hook_event_name":"Stop","stop_hook_active":"no"}`: false,
		`{"hook_event_name":"SessionStart"}`:                                  true,
		`{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{}}`: true,
		`{"sessionId":"s","source":"new"}`:                                    true,
		`{"conversation_id":"s","hook_event_name":"afterFileEdit"}`:           true,
	} {
		if _, err := Read(strings.NewReader(input)); err == nil || errors.Is(err, ErrUnknownEvent) != unknown {
			t.Errorf("%s: got %v", input, err)
		}
	}
	event := mustRead(t, claude, `{"hook_event_name":"Stop","transcript_path":"$DIR/talk"}`, files{"talk": `{"said":"All pass."}`})
	if _, err := event.Message(); err == nil {
		t.Error("a transcript of an unknown form passed in silence")
	}
}

func TestKnowsThatGeminiWasSentBackAlsoAfterAToolCall(t *testing.T) {
	t.Parallel()
	const (
		prompt   = `{"type":"user","content":[{"text":"go"}]}` + "\n"
		sentBack = `{"type":"user","content":[{"text":"greenproof: Your message says that tests pass."}]}` + "\n"
		tool     = `{"type":"user","content":[{"functionResponse":{}}]}` + "\n"
		stop     = `{"hook_event_name":"AfterAgent","transcript_path":"$DIR/talk","prompt":"go","prompt_response":"All pass.","stop_hook_active":false}`
	)
	for talk, want := range map[string]bool{prompt + sentBack + tool: true, sentBack + prompt + tool: false} {
		if got := mustRead(t, gemini, stop, files{"talk": talk}).Continuing; got != want {
			t.Errorf("got %t for:\n%s", got, talk)
		}
	}
}

func TestWaitsForCopilotToWriteItsLastMessage(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		const earlier = `{"type":"assistant.message","timestamp":"2026-01-02T03:04:01Z","data":{"content":"Which file?"}}` + "\n"
		path := files{"talk": earlier}.in(t) + "/talk"
		time.AfterFunc(100*time.Millisecond, func() {
			later := `{"type":"assistant.message","timestamp":"2026-01-02T03:04:05Z","data":{"content":"All pass."}}`
			if err := os.WriteFile(path, []byte(earlier+later), 0o600); err != nil {
				t.Error(err)
			}
		})
		event := mustRead(t, copilot, `{"stopReason":"end_turn","timestamp":1767323045000,"transcriptPath":"`+path+`"}`, nil)
		if message, err := event.Message(); message != "All pass." {
			t.Errorf("got %q, %v", message, err)
		}
	})
}
