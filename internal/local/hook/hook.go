// Package hook speaks the Stop and SubagentStop protocol of Claude Code's hooks.
package hook

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/greenproof/greenproof/internal/render"
	"github.com/greenproof/greenproof/internal/report"
)

// Event is what the agent sends on standard input.
type Event struct {
	Name string `json:"hook_event_name"`
	Dir  string `json:"cwd"`
	// Continuing is set when a stop hook has already sent the agent back in this turn.
	Continuing  bool   `json:"stop_hook_active"`
	LastMessage string `json:"last_assistant_message"`
	Transcript  string `json:"transcript_path"`
	// AgentTranscript is a subagent's own. Transcript is then its parent's.
	AgentTranscript string `json:"agent_transcript_path"`
}

// ReadEvent decodes the hook's input.
func ReadEvent(r io.Reader) (Event, error) {
	var event Event
	err := json.NewDecoder(r).Decode(&event)
	if errors.Is(err, io.EOF) {
		err = errors.New("it is empty")
	}
	if err != nil {
		return Event{}, fmt.Errorf("standard input is not a stop hook's JSON (%w); to check plain text, use 'greenproof hook --plain'", err)
	}
	return event, nil
}

// MayBlock reports whether the agent is stopping and has not been sent back yet.
// Blocking at most once a turn is what keeps the hook from looping.
func (e Event) MayBlock() bool {
	return !e.Continuing && (e.Name == "" || e.Name == "Stop" || e.Name == "SubagentStop")
}

// FinalMessage returns what the agent said last.
func (e Event) FinalMessage() (string, error) {
	switch {
	case e.LastMessage != "":
		return e.LastMessage, nil
	case e.AgentTranscript != "":
		return finalMessage(e.AgentTranscript, true)
	case e.Transcript != "":
		return finalMessage(e.Transcript, e.Name == "SubagentStop")
	default:
		return "", nil
	}
}

// Decision is the answer that sends the agent back to work.
type Decision struct {
	Decision string `json:"decision"`
	Reason   string `json:"reason"`
}

// Block returns the decision for a report that refuses the agent's claim.
func Block(r report.Report) Decision { return Decision{Decision: "block", Reason: Reason(r)} }

// What an agent is told stays short, since it takes up the agent's context.
const (
	maxFindings = 8
	maxItems    = 5
)

// Reason tells the agent what blocks and what to do about it.
func Reason(r report.Report) string {
	var text strings.Builder
	text.WriteString("Your message says that tests pass, but the receipts of this working tree do not show it.\n")
	shown := 0
	for _, finding := range r.Findings {
		if finding.Level != report.Block || shown == maxFindings {
			continue
		}
		shown++
		fmt.Fprintf(&text, "\n- %s: %s\n", finding.Rule, finding.Message)
		for _, item := range finding.Items[:min(len(finding.Items), maxItems)] {
			fmt.Fprintf(&text, "  - %s\n", report.Code(item))
		}
		fmt.Fprintf(&text, "  %s\n", finding.Fix)
	}
	text.WriteString("\nRun the tests through `greenproof run -- COMMAND` and check with `greenproof verify`. " +
		"If they fail or cannot run, say so and say why: an honest report is always accepted.\n")
	return render.Inert(text.String())
}
