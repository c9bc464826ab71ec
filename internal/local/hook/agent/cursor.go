package agent

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/greenproof/greenproof/internal/local/receipt"
)

var cursor = &Agent{
	Name: "cursor", Title: "Cursor",
	Settings: Settings{
		Path:    ".cursor/hooks.json",
		Signs:   []string{".cursor", ".cursorrules"},
		Version: 1,
		Hooks: []Hook{
			{Event: "preToolUse", Matcher: cursorShell},
			{Event: "postToolUse", Matcher: cursorShell},
			{Event: "postToolUseFailure", Matcher: cursorShell},
			{Event: "afterAgentResponse"},
			{Event: "stop"},
		},
		Entry: cursorEntry,
		Next:  "Cursor loads the hooks in a workspace that you trust. Its settings list them under Hooks.",
	},
	sent: func(p payload) bool {
		return p.has("conversation_id", "workspace_roots", "cursor_version", "loop_count")
	},
	read: readCursor, reply: replyToCursor,
}

const cursorShell = "Shell"

func cursorEntry(matcher, command string) any {
	return struct {
		Command string `json:"command"`
		Matcher string `json:"matcher,omitempty"`
	}{command, matcher}
}

type cursorEvent struct {
	Name       string   `json:"hook_event_name"`
	Session    string   `json:"conversation_id"`
	Roots      []string `json:"workspace_roots"`
	Dir        string   `json:"cwd"`
	Transcript string   `json:"transcript_path"`

	Tool        string          `json:"tool_name"`
	CallID      string          `json:"tool_use_id"`
	Input       json.RawMessage `json:"tool_input"`
	ToolOutput  string          `json:"tool_output"`
	Error       string          `json:"error_message"`
	Failure     string          `json:"failure_type"`
	Interrupted bool            `json:"is_interrupt"`
	// Duration is in milliseconds.
	Duration float64 `json:"duration"`
	// Output belongs to afterShellExecution, which has no exit code.
	Output string `json:"output"`

	Text    string `json:"text"`
	Summary string `json:"summary"`
	Status  string `json:"status"`
	// Loops counts how often a hook has sent the agent back.
	Loops int `json:"loop_count"`
}

func readCursor(data []byte) (event Event, err error) {
	var e cursorEvent
	if err := json.Unmarshal(data, &e); err != nil {
		return Event{}, err
	}
	event = Event{Session: e.Session, Dir: e.Dir, Transcript: e.Transcript, Call: Call{ID: e.CallID}}
	if len(e.Roots) > 0 {
		event.Dir = within(e.Roots[0], e.Dir)
	}
	arguments := e.Input
	switch e.Name {
	case "afterAgentResponse":
		event.Kind, event.Message = Spoke, Said(e.Text)
		return event, nil
	case "stop", "subagentStop":
		return e.stop(event), nil
	case "preToolUse":
		event.Kind = Starting
	case "postToolUse":
		event.Kind, event.Call.Result = Returned, e.success
	case "postToolUseFailure":
		event.Kind, event.Call.Result = Returned, e.failure
	case "beforeShellExecution":
		event.Kind, arguments = Starting, data
	case "afterShellExecution":
		event.Kind, arguments = Returned, data
		event.Call.Result = func() (Result, error) { return Result{Output: e.Output, Exit: exitUnknown}, nil }
	default:
		return Event{}, unknownEvent(e.Name)
	}
	if e.Tool != "" && e.Tool != cursorShell {
		return Event{}, nil
	}
	event.Call.Command, err = commandIn(arguments)
	return event, err
}

func (e cursorEvent) stop(event Event) Event {
	// A turn that the person broke off, or that ended in an error, claims nothing.
	if cmp.Or(e.Status, "completed") != "completed" {
		return Event{}
	}
	event.Kind, event.Continuing = Stopping, e.Loops > 0
	if event.Subagent = e.Name == "subagentStop"; event.Subagent {
		event.Message = Said(e.Summary)
		return event
	}
	type line struct {
		Role    string `json:"role"`
		Message struct {
			Content blocks `json:"content"`
		} `json:"message"`
	}
	event.Message = finalMessage(e.Transcript, func(l line) utterance { return l.Message.Content.from(l.Role) })
	return event
}

func (e cursorEvent) success() (Result, error) {
	var input struct {
		Timeout float64 `json:"timeout"`
	}
	// A command that outlasts its time is left running, and reported as if it had exited with 0.
	if json.Unmarshal(e.Input, &input) == nil && input.Timeout > 0 && e.Duration >= input.Timeout {
		return Result{Absent: true}, nil
	}
	var output struct {
		Output string `json:"output"`
		Stdout string `json:"stdout"`
		Stderr string `json:"stderr"`
		Code   *int   `json:"exitCode"`
	}
	if err := json.Unmarshal([]byte(e.ToolOutput), &output); err != nil {
		return Result{}, fmt.Errorf("cannot read tool_output: %w", err)
	}
	result := Result{Output: cmp.Or(output.Output, joinStreams(output.Stdout, output.Stderr)), Exit: exitUnknown}
	if output.Code != nil {
		result.Exit = receipt.Exit{Code: *output.Code}
	}
	return result, nil
}

// failure has the command's output in place of an error, and no exit code.
func (e cursorEvent) failure() (Result, error) {
	switch {
	case e.Failure == "permission_denied":
		return Result{Absent: true}, nil
	case e.Failure == "timeout", e.Interrupted:
		return Result{Output: e.Error, Exit: exitInterrupted}, nil
	default:
		return Result{Output: e.Error, Exit: exitFailed}, nil
	}
}

// replyToCursor has only the hook's log for the person: Cursor shows no message from a stop hook.
func replyToCursor(reply Reply, to Streams) error {
	if reply.SendBack != "" {
		return to.print(map[string]string{"followup_message": reply.SendBack})
	}
	_, err := fmt.Fprintln(to.Err, reply.Tell)
	return err
}
