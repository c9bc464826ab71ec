package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

var claude = &Agent{
	Name: "claude", Title: "Claude Code",
	Settings: Settings{
		Path:  ".claude/settings.json",
		Signs: []string{".claude", "CLAUDE.md"},
		Hooks: []Hook{
			// Copilot reads this file too, and refuses a command when this hook fails.
			{Event: "PreToolUse", Matcher: claudeShell, MustSucceed: true},
			{Event: "PostToolUse", Matcher: claudeShell},
			{Event: "PostToolUseFailure", Matcher: claudeShell},
			{Event: "Stop"},
			{Event: "SubagentStop"},
		},
		Entry: groupEntry,
		Next:  "Start Claude Code again. /hooks lists the hooks.",
	},
	read: readClaude, reply: replyWithDecision, collect: collectClaude,
}

const claudeShell = "Bash"

type claudeEvent struct {
	Name       string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Dir        string `json:"cwd"`
	Transcript string `json:"transcript_path"`

	Tool        string          `json:"tool_name"`
	CallID      string          `json:"tool_use_id"`
	Input       json.RawMessage `json:"tool_input"`
	Response    json.RawMessage `json:"tool_response"`
	Error       string          `json:"error"`
	Interrupted bool            `json:"is_interrupt"`

	Continuing  bool   `json:"stop_hook_active"`
	LastMessage string `json:"last_assistant_message"`
	// AgentTranscript is a subagent's own. Transcript is then its parent's.
	AgentTranscript string `json:"agent_transcript_path"`
}

func readClaude(data []byte) (Event, error) {
	var e claudeEvent
	if err := json.Unmarshal(data, &e); err != nil {
		return Event{}, err
	}
	return e.event()
}

func (e claudeEvent) event() (event Event, err error) {
	event = Event{Session: e.Session, Dir: e.Dir, Transcript: e.Transcript, Call: Call{ID: e.CallID}}
	switch e.Name {
	case "Stop", "SubagentStop", "":
		event.Kind, event.Subagent, event.Continuing, event.Message = Stopping, e.Name == "SubagentStop", e.Continuing, e.message()
		return event, nil
	case "PreToolUse":
		event.Kind = Starting
	case "PostToolUse":
		event.Kind, event.Call.Result = Returned, e.success
	case "PostToolUseFailure":
		event.Kind, event.Call.Result = Returned, e.failure
	default:
		return Event{}, unknownEvent(e.Name)
	}
	if e.Tool != "" && e.Tool != claudeShell {
		return Event{}, nil
	}
	event.Call.Command, err = commandIn(e.Input)
	return event, err
}

func (e claudeEvent) message() func() (string, error) {
	if e.LastMessage != "" {
		return Said(e.LastMessage)
	}
	type line struct {
		Type string `json:"type"`
		// Sidechain marks a subagent's lines.
		Sidechain bool `json:"isSidechain"`
		Message   struct {
			Content blocks `json:"content"`
		} `json:"message"`
	}
	return finalMessage(cmp.Or(e.AgentTranscript, e.Transcript), func(l line) utterance {
		if l.Sidechain && e.Name != "SubagentStop" && e.AgentTranscript == "" {
			return utterance{}
		}
		return l.Message.Content.from(l.Type)
	})
}

var (
	claudeCut      = lazyre.New(`\[\d+ (?:characters|lines) truncated\]|(?m)^(?:<persisted-output>|Output truncated \()`)
	claudeExitCode = lazyre.New(`^(?:Error: )?Exit code (\d+)\n?`)
	claudeJobEnd   = lazyre.New(`\n\[exited with code (\d+)\]\s*$`)
)

func (e claudeEvent) success() (Result, error) {
	var response struct {
		Stdout      string `json:"stdout"`
		Stderr      string `json:"stderr"`
		Interrupted bool   `json:"interrupted"`
		Saved       string `json:"persistedOutputPath"`
		Task        string `json:"backgroundTaskId"`
		TaskOutput  string `json:"backgroundOutputPath"`
		// Excuse is set for a code other than 0 that counts as success, such as grep's 1.
		Excuse string `json:"returnCodeInterpretation"`
	}
	if err := json.Unmarshal(e.Response, &response); err != nil {
		return Result{}, fmt.Errorf("cannot read tool_response: %w", err)
	}
	if response.Task != "" {
		return Result{Absent: true, Job: response.TaskOutput}, nil
	}
	result := Result{Output: joinStreams(response.Stdout, response.Stderr)}
	result.Cut = claudeCut.MatchString(result.Output)
	if response.Saved != "" {
		result.restoreFrom(response.Saved)
	}
	switch {
	case response.Interrupted:
		result.Exit = exitInterrupted
	case response.Excuse != "":
		result.Exit = exitUnknown
	}
	return result, nil
}

func (e claudeEvent) failure() (Result, error) {
	result := Result{Output: e.Error, Exit: exitFailed, Cut: claudeCut.MatchString(e.Error)}
	if match := claudeExitCode.FindStringSubmatch(e.Error); match != nil {
		result.Output, result.Exit = e.Error[len(match[0]):], exitWith(match[1])
	}
	if e.Interrupted {
		result.Exit = exitInterrupted
	}
	return result, nil
}

// collectClaude reads a background task's file, whose last line gives the exit code.
func collectClaude(job Job, _ string) (Result, bool) {
	var result Result
	result.restoreFrom(job.Handle)
	match := claudeJobEnd.FindStringSubmatch(lastLines(result.Output))
	if match == nil {
		return Result{}, false
	}
	return Result{Output: strings.TrimSuffix(result.Output, match[0]), Exit: exitWith(match[1])}, true
}
