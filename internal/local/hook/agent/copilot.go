package agent

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
)

var copilot = &Agent{
	Name: "copilot", Title: "GitHub Copilot",
	Settings: Settings{
		Path:    ".github/hooks/greenproof.json",
		Signs:   []string{".github/hooks", ".github/copilot", ".github/copilot-instructions.md", ".github/workflows/copilot-setup-steps.yml"},
		Version: 1,
		Hooks: []Hook{
			{Event: "preToolUse", Matcher: copilotMatcher, MustSucceed: true},
			{Event: "postToolUse", Matcher: copilotMatcher},
			{Event: "agentStop"},
			{Event: "subagentStop"},
		},
		Entry: copilotEntry,
		Next:  "Start Copilot again. Its cloud agent needs this file on the default branch, and greenproof installed by copilot-setup-steps.yml.",
	},
	sent: func(p payload) bool {
		return p.has("sessionId", "toolName", "transcriptPath", "stop_reason", "tool_result") ||
			p.has("timestamp") && p.isNamed("PreToolUse PostToolUseFailure Stop SubagentStop")
	},
	read: readCopilot, reply: replyToCopilot, collect: collectCopilot,
}

const (
	copilotMatcher            = "bash|powershell"
	copilotShells  words.List = "bash powershell " + claudeShell
)

func copilotEntry(matcher, command string) any {
	return struct {
		Type       string `json:"type"`
		Matcher    string `json:"matcher,omitempty"`
		Bash       string `json:"bash"`
		PowerShell string `json:"powershell"`
	}{"command", matcher, command, command}
}

// copilotEvent has two spellings. Hooks in Claude Code's settings get Claude Code's.
// The others get camel case and no name, so only the fields tell what happened.
type copilotEvent struct {
	claudeEvent
	Time   copilotTime `json:"timestamp"`
	Result *struct {
		Text string `json:"text_result_for_llm"`
	} `json:"tool_result"`

	SessionID      string          `json:"sessionId"`
	TranscriptPath string          `json:"transcriptPath"`
	StopReason     string          `json:"stopReason"`
	AgentName      string          `json:"agentName"`
	AgentResponse  string          `json:"response"`
	ToolName       string          `json:"toolName"`
	ToolArgs       json.RawMessage `json:"toolArgs"`
	ToolResult     *struct {
		Type string `json:"resultType"`
		Text string `json:"textResultForLlm"`
	} `json:"toolResult"`
}

func readCopilot(data []byte) (Event, error) {
	var e copilotEvent
	if err := json.Unmarshal(data, &e); err != nil {
		return Event{}, err
	}
	event := Event{Session: cmp.Or(e.SessionID, e.Session), Dir: e.Dir, Transcript: cmp.Or(e.TranscriptPath, e.Transcript)}
	switch tool := cmp.Or(e.ToolName, e.Tool); {
	case copilotShells.Has(tool):
		return e.call(event)
	case tool != "":
		return Event{}, nil
	case e.StopReason == "" && e.Name != "Stop" && e.Name != "SubagentStop":
		return Event{}, unknownEvent(e.Name)
	}
	event.Kind, event.Continuing, event.Subagent = Stopping, e.Continuing, e.AgentName != "" || e.Name == "SubagentStop"
	if message := cmp.Or(e.AgentResponse, e.LastMessage); message != "" || event.Subagent {
		event.Message = Said(message)
		return event, nil
	}
	await(event.Transcript, e.Time.isReachedBy)
	event.Message = finalMessage(event.Transcript, copilotLine.utterance)
	return event, nil
}

// copilotTime is written as milliseconds in one spelling, and as RFC 3339 in the other.
type copilotTime struct{ time.Time }

func (t *copilotTime) UnmarshalJSON(data []byte) error {
	var milliseconds int64
	if json.Unmarshal(data, &milliseconds) != nil {
		return t.Time.UnmarshalJSON(data)
	}
	t.Time = time.UnixMilli(milliseconds)
	return nil
}

// isReachedBy reports whether all that happened until then is in the transcript. The call of the hook gets a line too.
func (t *copilotTime) isReachedBy(lines transcript) bool {
	for l := range newestFirst[copilotLine](lines) {
		return l.Time.IsZero() || !l.Time.Before(t.Time)
	}
	return false
}

func (e copilotEvent) call(event Event) (_ Event, err error) {
	event.Kind, event.Call.Result = Returned, e.result
	if e.ToolResult == nil && e.Result == nil && e.Error == "" {
		event.Kind = Starting
	}
	arguments := slices.Concat(e.ToolArgs, e.Input)
	// Some releases wrap the arguments in a string.
	var wrapped string
	if json.Unmarshal(arguments, &wrapped) == nil {
		arguments = []byte(wrapped)
	}
	event.Call.Command, err = commandIn(arguments)
	return event, err
}

func (e copilotEvent) result() (Result, error) {
	switch {
	case e.Result != nil:
		return copilotResult(e.Result.Text), nil
	case e.ToolResult == nil:
		return Result{Output: e.Error, Exit: exitFailed}, nil
	case e.ToolResult.Type == "denied", e.ToolResult.Type == "rejected":
		return Result{Absent: true}, nil
	}
	result := copilotResult(e.ToolResult.Text)
	if result.Exit.Unknown && e.ToolResult.Type == "failure" {
		result.Exit = exitFailed
	}
	return result, nil
}

var (
	copilotEnd     = lazyre.New(`\n?<(?:shellId: (\S+) completed|exited) with exit code (-?\d+)>\s*$`)
	copilotRunning = lazyre.New(`<command [a-z ]*with (?:shell|session)Id: ([^\s>]+)[^>]*>\s*$`)
	copilotSaved   = lazyre.New(`^Output too large to read at once \(.*?\)\. Saved to: (.+)`)
	copilotCut     = lazyre.New(`(?m)^<output too long\b`)
)

// copilotResult reads what the model is shown, which ends in a remark on the command's state.
func copilotResult(text string) Result {
	if running := copilotRunning.FindStringSubmatch(lastLines(text)); running != nil {
		return Result{Absent: true, Job: running[1]}
	}
	result := Result{Output: text, Exit: exitUnknown, Cut: copilotCut.MatchString(text)}
	if end := copilotEnd.FindStringSubmatch(lastLines(text)); end != nil {
		result.Output, result.Exit = strings.TrimSuffix(text, end[0]), exitWith(end[2])
	}
	if saved := copilotSaved.FindStringSubmatch(text); saved != nil {
		result.restoreFrom(saved[1])
	}
	return result
}

type copilotLine struct {
	Type string    `json:"type"`
	Time time.Time `json:"timestamp"`
	Data struct {
		Content  string            `json:"content"`
		Requests []json.RawMessage `json:"toolRequests"`
		// Parent marks a subagent's lines.
		Parent string `json:"parentToolCallId"`
		Result struct {
			Content string `json:"content"`
		} `json:"result"`
	} `json:"data"`
}

func (l copilotLine) utterance() utterance {
	switch {
	case l.Type == "user.message":
		return utterance{opens: true}
	case l.Type != "assistant.message", l.Data.Parent != "":
		return utterance{}
	case len(l.Data.Requests) > 0:
		return utterance{opens: true}
	default:
		// One line holds a whole message.
		return utterance{text: l.Data.Content, opens: true}
	}
}

// collectCopilot finds the first reading of the shell after its command ended. That one holds
// the whole output; a later one is empty, or of another command in a shell of the same name.
func collectCopilot(job Job, path string) (result Result, found bool) {
	// Without the transcript, the job only stays uncollected.
	lines, _ := readTranscript(path)
	for l := range newestFirst[copilotLine](lines.holding("tool.execution_complete").holding("shellId: " + job.Handle + " completed")) {
		text := l.Data.Result.Content
		if end := copilotEnd.FindStringSubmatch(lastLines(text)); end != nil && end[1] == job.Handle && l.Time.After(job.Started) {
			result, found = copilotResult(text), true
		}
	}
	return result, found
}

// replyToCopilot tells the person with a line of progress, which stays in the timeline.
func replyToCopilot(reply Reply, to Streams) error {
	if reply.SendBack != "" {
		return replyWithDecision(reply, to)
	}
	return to.print(map[string]string{"type": "progress", "message": reply.Tell})
}
