package agent

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/local/receipt"
)

var gemini = &Agent{
	Name: "gemini", Title: "Gemini CLI",
	Settings: Settings{
		Path:  ".gemini/settings.json",
		Signs: []string{".gemini", "GEMINI.md"},
		// It takes the 127 of a program that is not found for a refusal.
		Hooks: []Hook{
			{Event: "BeforeTool", Matcher: geminiShell, MustSucceed: true},
			{Event: "AfterTool", Matcher: geminiShell, MustSucceed: true},
			{Event: "AfterAgent", MustSucceed: true},
		},
		Entry: groupEntry,
		Next:  "Start Gemini CLI again, in a folder that you trust. /hooks lists the hooks.",
	},
	sent: func(p payload) bool { return p.isNamed("BeforeTool AfterTool AfterAgent") },
	read: readGemini, reply: replyToGemini,
}

const geminiShell = "run_shell_command"

type geminiEvent struct {
	claudeEvent
	Prompt string `json:"prompt"`
	// Turn is all that the agent said since the person's prompt.
	Turn *string `json:"prompt_response"`
}

func readGemini(data []byte) (event Event, err error) {
	var e geminiEvent
	if err := json.Unmarshal(data, &e); err != nil {
		return Event{}, err
	}
	event = Event{Kind: Starting, Session: e.Session, Dir: e.Dir}
	switch {
	case e.Name == "AfterAgent":
		// Without a transcript, the event alone has to do.
		lines, _ := readTranscript(e.Transcript)
		if event.Kind, event.Continuing = Stopping, e.Continuing || e.wasSentBack(lines); e.Turn != nil {
			event.Message = Said(e.lastOfTurn(lines))
		}
		return event, nil
	case e.Tool != geminiShell:
		return Event{}, nil
	case e.Name == "AfterTool":
		event.Kind, event.Call.Result = Returned, e.result
	}
	var input struct {
		Dir string `json:"dir_path"`
	}
	if json.Unmarshal(e.Input, &input) == nil {
		event.Dir = within(e.Dir, input.Dir)
	}
	event.Call.Command, err = commandIn(e.Input)
	return event, err
}

// geminiSignature starts what the agent is told, which enters the transcript as if the person had said it.
const geminiSignature = "greenproof: "

func replyToGemini(reply Reply, to Streams) error {
	if reply.SendBack != "" {
		reply.SendBack = geminiSignature + reply.SendBack
	}
	return replyWithDecision(reply, to)
}

// wasSentBack keeps the hook from looping: stop_hook_active is false again once the agent has used a tool.
func (e geminiEvent) wasSentBack(lines transcript) bool {
	type line struct {
		Type    string `json:"type"`
		Content blocks `json:"content"`
	}
	for l := range newestFirst[line](lines) {
		if l.Type == "user" && len(l.Content) > 0 && l.Content[0].Text != "" {
			return strings.HasPrefix(l.Content[0].Text, geminiSignature) && l.Content[0].Text != e.Prompt
		}
	}
	return false
}

// lastOfTurn leaves out what was said on the way, such as "two tests fail, let me fix them".
// Only the transcript shows where the last message begins. Without it the whole turn is judged.
func (e geminiEvent) lastOfTurn(lines transcript) string {
	type line struct {
		Type    string `json:"type"`
		Content string `json:"content"`
	}
	for l := range newestFirst[line](lines) {
		if last := strings.TrimSpace(l.Content); l.Type == "gemini" && last != "" {
			if strings.HasSuffix(strings.TrimSpace(*e.Turn), last) {
				return last
			}
			break
		}
	}
	return *e.Turn
}

var (
	geminiWrapper = lazyre.New(`^<untrusted_context[^>]*>\n`)
	geminiEnd     = lazyre.New(`(?:\nExit Code: (\S+))?(?:\nSignal: (\S+))?(?:\nBackground PIDs: .*)?(?:\nProcess Group PGID: \S+)?\s*$`)
	geminiRunning = lazyre.New(`^Command (?:moved to|is running in) background`)
	geminiStopped = lazyre.New(`^Command was (?:automatically )?cancelled`)
	geminiOutput  = lazyre.New(`^(?s:Command: .*?\nDirectory: [^\n]*\n)?Output: (?:\(empty\))?`)
	geminiCut     = lazyre.New(`\[GEMINI_CLI_WARNING: Output truncated|(?m)^Output too large\. Showing`)
)

// result reads what the model is shown: "Output: ...", and lines on how the command ended. A code of 0 has none.
func (e geminiEvent) result() (Result, error) {
	var response struct {
		Text  string `json:"llmContent"`
		Error any    `json:"error"`
	}
	if err := json.Unmarshal(e.Response, &response); err != nil {
		return Result{}, fmt.Errorf("cannot read tool_response: %w", err)
	}
	text := strings.TrimSuffix(strings.TrimPrefix(response.Text, geminiWrapper.FindString(response.Text)), "\n</untrusted_context>")
	switch {
	case geminiRunning.MatchString(text):
		return Result{Absent: true}, nil
	case geminiStopped.MatchString(text):
		return Result{Output: text, Exit: exitInterrupted}, nil
	}
	opening, end := geminiOutput.FindString(text), geminiEnd.FindStringSubmatch(lastLines(text))
	result := Result{Output: strings.TrimSuffix(text[len(opening):], end[0]), Cut: geminiCut.MatchString(text)}
	switch code, signal := strings.TrimPrefix(end[1], "(none)"), strings.TrimPrefix(end[2], "(none)"); {
	case signal != "":
		result.Exit = receipt.Exit{Code: 128 + exitWith(signal).Code, Signal: "signal " + signal}
	case code != "":
		result.Exit = exitWith(code)
	case response.Error != nil:
		result.Exit = exitFailed
	case opening == "":
		// A setting lets a model summarise the output.
		result.Exit, result.Cut = exitUnknown, true
	}
	return result, nil
}
