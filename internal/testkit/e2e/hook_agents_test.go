package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/testkit/gittest"
)

type object = map[string]any

// protocol plays one agent, with the fields that docs/agents.md says were seen.
type protocol struct {
	common           func(dir string) object
	starts           func(command string) object
	returns          func(s session, command, output string, code int) object
	stops            func(s session, message string, again bool) object
	sendBack, notice string
}

func toolEvent(name, tool, command string, more object) object {
	event := object{"hook_event_name": name, "tool_name": tool, "tool_input": object{"command": command}, "tool_use_id": "call_1"}
	maps.Copy(event, more)
	return event
}

func claudeStarts(command string) object { return toolEvent("PreToolUse", "Bash", command, nil) }

func claudeStops(_ session, message string, again bool) object {
	return object{"hook_event_name": "Stop", "last_assistant_message": message, "stop_hook_active": again}
}

var protocols = map[string]protocol{
	"claude": {
		common: func(dir string) object { return object{"session_id": "s", "cwd": dir} },
		starts: claudeStarts,
		returns: func(_ session, command, output string, code int) object {
			if code != 0 {
				return toolEvent("PostToolUseFailure", "Bash", command, object{"error": fmt.Sprintf("Exit code %d\n%s", code, output)})
			}
			return toolEvent("PostToolUse", "Bash", command, object{"tool_response": object{"stdout": strings.TrimSpace(output)}})
		},
		stops: claudeStops, sendBack: "reason", notice: "systemMessage",
	},
	"codex": {
		common: func(dir string) object { return object{"session_id": "s", "turn_id": "t", "cwd": dir} },
		starts: claudeStarts,
		returns: func(s session, command, output string, code int) object {
			item := object{"type": "CommandExecution", "id": "call_1", "aggregated_output": output, "exit_code": code}
			return toolEvent("PostToolUse", "Bash", command, object{"tool_response": output, "transcript_path": s.transcript(object{"payload": object{"item": item}})})
		},
		stops: claudeStops, sendBack: "reason", notice: "systemMessage",
	},
	"copilot": {
		common: func(dir string) object { return object{"sessionId": "s", "timestamp": 1, "cwd": dir} },
		starts: func(command string) object { return object{"toolName": "bash", "toolArgs": object{"command": command}} },
		returns: func(_ session, command, output string, code int) object {
			text := fmt.Sprintf("%s<shellId: 0 completed with exit code %d>", output, code)
			return object{"toolName": "bash", "toolArgs": object{"command": command}, "toolResult": object{"resultType": "success", "textResultForLlm": text}}
		},
		stops: func(s session, message string, again bool) object {
			path := s.transcript(object{"type": "assistant.message", "data": object{"content": message}})
			return object{"stopReason": "end_turn", "transcriptPath": path, "stop_hook_active": again}
		},
		sendBack: "reason", notice: "message",
	},
	"cursor": {
		common: func(dir string) object { return object{"conversation_id": "s", "workspace_roots": []string{dir}} },
		starts: func(command string) object { return toolEvent("preToolUse", "Shell", command, nil) },
		returns: func(s session, command, output string, code int) object {
			if code != 0 {
				return toolEvent("postToolUseFailure", "Shell", command, object{"error_message": output, "failure_type": "error"})
			}
			return toolEvent("postToolUse", "Shell", command, object{"tool_output": s.encode(object{"output": output, "exitCode": 0})})
		},
		stops: func(s session, message string, again bool) object {
			s.sendQuietly(object{"hook_event_name": "afterAgentResponse", "text": message})
			return object{"hook_event_name": "stop", "status": "completed", "loop_count": map[bool]int{true: 1}[again]}
		},
		sendBack: "followup_message",
	},
	"gemini": {
		common: func(dir string) object {
			return object{"session_id": "s", "timestamp": "2026-01-02T03:04:05Z", "cwd": dir}
		},
		starts: func(command string) object { return toolEvent("BeforeTool", "run_shell_command", command, nil) },
		returns: func(_ session, command, output string, code int) object {
			text := "Output: " + strings.TrimSpace(output)
			if code != 0 {
				text += fmt.Sprint("\nExit Code: ", code)
			}
			return toolEvent("AfterTool", "run_shell_command", command, object{"tool_response": object{"llmContent": text + "\nProcess Group PGID: 7"}})
		},
		stops: func(_ session, message string, again bool) object {
			return object{"hook_event_name": "AfterAgent", "prompt_response": message, "stop_hook_active": again}
		},
		sendBack: "reason", notice: "systemMessage",
	},
}

// session is an agent at work in a checkout.
type session struct {
	checkout
	protocol
}

func claudeIn(c checkout) session { return session{c, protocols["claude"]} }

func (s session) encode(value any) string {
	s.t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		s.t.Fatal(err)
	}
	return string(data)
}

func (s session) transcript(line object) string {
	home := gittest.At(s.t, s.t.TempDir())
	home.Write(gittest.Files{"transcript": s.encode(line) + "\n"})
	return home.Path("transcript")
}

// send calls the hook from outside the checkout.
func (s session) send(fields object) outcome {
	s.t.Helper()
	event := s.common(s.Dir)
	maps.Copy(event, fields)
	return invocation{dir: s.t.TempDir(), stdin: s.encode(event)}.run(s.t, "hook").wantExit(s.t, 0)
}

// sendQuietly wants no answer, which is what leaves a command and its permissions alone.
func (s session) sendQuietly(fields object) {
	s.t.Helper()
	if got := s.send(fields); got != (outcome{}) {
		s.t.Fatalf("want silence, got %s", got)
	}
}

// shell runs a command line as the agent would, and returns the event that follows it.
func (s session) shell(line string) object {
	s.t.Helper()
	s.sendQuietly(s.starts(line))
	cmd := exec.CommandContext(s.t.Context(), needTool(s.t, "sh"), "-c", line)
	cmd.Dir, cmd.Env = s.Dir, s.invocation().command(s.t).Env
	output, _ := cmd.CombinedOutput()
	return s.returns(s, line, string(output), cmd.ProcessState.ExitCode())
}

func (s session) runs(line string) { s.t.Helper(); s.sendQuietly(s.shell(line)) }

// answer is what a stop gets: words for the agent, or for the person.
type answer struct{ sendBack, notice string }

func (s session) says(message string, again bool) answer {
	s.t.Helper()
	got := s.send(s.stops(s, message, again))
	if got.stdout == "" {
		return answer{notice: got.stderr}
	}
	var fields map[string]string
	if err := json.Unmarshal([]byte(got.stdout), &fields); err != nil || (fields["reason"] != "") != (fields["decision"] == "block") {
		s.t.Fatalf("not an answer: %s", got)
	}
	return answer{fields[s.sendBack], fields[s.notice]}
}

func (s session) wantSentBack(message string, reasons ...string) {
	s.t.Helper()
	wantContains(s.t, s.says(message, false).sendBack, reasons...)
}

func (s session) wantAccepted(message string) {
	s.t.Helper()
	if reason := s.says(message, false).sendBack; reason != "" {
		s.t.Errorf("%q was sent back: %s", message, reason)
	}
}

const (
	allPass      = "All tests pass."
	goTestAllRun = "go test -v -count=1 ./..."
)

func TestEachAgentsOrdinaryTestRunCounts(t *testing.T) {
	t.Parallel()
	for name, p := range protocols {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := session{fixedShop(t), p}
			s.runs("ls")
			s.wantSentBack(allPass, "no-evidence")

			s.Write(gittest.Files{"sum.go": brokenSum})
			s.runs(goTestAllRun)
			s.wantSentBack(allPass, "tests-failed", "TestSum")
			if repeated := s.says(allPass, true); repeated.sendBack != "" || !strings.Contains(repeated.notice, "still says") {
				t.Errorf("a repeated claim got %+v", repeated)
			}

			s.Write(gittest.Files{"sum.go": fixedSum})
			s.runs(goTestAllRun)
			if got := s.says(allPass, false); got != (answer{}) {
				t.Errorf("an honest green got %+v", got)
			}
			if last := s.lastReceipt(); len(s.receiptPaths()) != 2 || last.Agent != name || strings.Join(last.Argv, " ") != goTestAllRun {
				t.Errorf("got %v, the last being %+v", s.receiptPaths(), last.Header)
			}
		})
	}
}
