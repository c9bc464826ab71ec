package agent

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/local/receipt"
)

var codex = &Agent{
	Name: "codex", Title: "Codex",
	Settings: Settings{
		Path:  ".codex/hooks.json",
		Signs: []string{".codex"},
		Hooks: []Hook{
			{Event: "PreToolUse", Matcher: claudeShell},
			{Event: "PostToolUse", Matcher: claudeShell},
			{Event: "Stop"},
			{Event: "SubagentStop"},
		},
		Entry: groupEntry,
		Next:  "Start Codex in this project and trust the new hooks under /hooks. It runs none until you do.",
	},
	sent: func(p payload) bool { return p.has("turn_id") || bytes.HasPrefix(p["tool_response"], []byte(`"`)) },
	read: readCodex, reply: replyWithDecision, collect: collectCodex,
}

// readCodex reads Claude Code's events, with two differences: a command's result is
// its output alone, and none comes for a slow command that the model does not wait for.
func readCodex(data []byte) (Event, error) {
	var e claudeEvent
	if err := json.Unmarshal(data, &e); err != nil {
		return Event{}, err
	}
	event, err := e.event()
	switch event.Kind {
	case Starting:
		event.Call.Job = e.CallID
	case Returned:
		event.Call.Result = func() (Result, error) { return codexResult(e) }
	case Stopping:
		event.Message = Said(e.LastMessage)
	default:
	}
	return event, err
}

var codexCut = lazyre.New(`^Warning: truncated output|…\d+ (?:chars|tokens) truncated…|(?m)^\.\.\. (?:\d+ bytes omitted|command output truncated for persistence) \.\.\.$`)

func codexResult(e claudeEvent) (Result, error) {
	var result Result
	var found bool
	await(e.Transcript, func(lines transcript) bool {
		result, found = codexExecution(lines, e.CallID)
		return found
	})
	if found {
		return result, nil
	}
	var output string
	if err := json.Unmarshal(e.Response, &output); err != nil {
		return Result{}, fmt.Errorf("cannot read tool_response: %w", err)
	}
	return Result{Output: output, Exit: exitUnknown, Cut: codexCut.MatchString(output)}, nil
}

func collectCodex(job Job, path string) (Result, bool) {
	// A session that is not saved has no transcript.
	lines, _ := readTranscript(path)
	return codexExecution(lines, job.Handle)
}

// codexExecution reads the transcript, which has the exit code and more of the output.
func codexExecution(lines transcript, id string) (Result, bool) {
	type line struct {
		Payload struct {
			Item struct {
				Type   string `json:"type"`
				ID     string `json:"id"`
				Status string `json:"status"`
				Output string `json:"aggregated_output"`
				Code   *int   `json:"exit_code"`
			} `json:"item"`
		} `json:"payload"`
	}
	for l := range newestFirst[line](lines.holding(id)) {
		if item := l.Payload.Item; item.Type == "CommandExecution" && item.ID == id && item.Code != nil {
			return Result{
				Absent: item.Status == "declined",
				Output: item.Output, Exit: receipt.Exit{Code: *item.Code}, Cut: codexCut.MatchString(item.Output),
			}, true
		}
	}
	return Result{}, false
}
