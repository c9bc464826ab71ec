// Package agent knows the coding agents: where each keeps its hooks, what it
// sends to them, and how it is answered. All that is known of one is in its file.
package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
)

// All lists the agents by name.
var All = []*Agent{claude, codex, copilot, cursor, gemini}

// Agent is a coding agent that runs hooks.
type Agent struct {
	// Name is what the user types, and Title what its makers call it.
	Name, Title string
	Settings    Settings

	// sent tells the agent's events from the others'. Some agents also run the hooks
	// in Claude Code's settings, so the hook's own command line cannot say who calls.
	sent func(payload) bool
	read func(data []byte) (Event, error)
	// reply prints a Reply in the agent's protocol.
	reply func(Reply, Streams) error
	// collect finds the result of a command that outlived its tool call. It is nil where the agent keeps none.
	collect func(job Job, transcript string) (Result, bool)
}

// Names returns the agents' names, as in "a, b or c".
func Names() string {
	return words.Join(list.Map(All, func(a *Agent) string { return a.Name }), "or")
}

// Named returns the agent with this name.
func Named(name string) (*Agent, error) {
	i := slices.IndexFunc(All, func(a *Agent) bool { return strings.EqualFold(a.Name, strings.TrimSpace(name)) })
	if i < 0 {
		return nil, fmt.Errorf("there is no agent %q; choose %s", name, Names())
	}
	return All[i], nil
}

// payload is the top level of an event.
type payload map[string]json.RawMessage

func (p payload) has(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return p[key] != nil })
}

// isNamed reports whether the event has one of these names.
func (p payload) isNamed(names words.List) bool {
	return names.Has(strings.Trim(string(p["hook_event_name"]), `"`))
}

// Read decodes what an agent sent to a hook.
func Read(r io.Reader) (Event, error) {
	data, err := io.ReadAll(r)
	if err != nil {
		return Event{}, err
	}
	var fields payload
	if err := json.Unmarshal(data, &fields); err != nil {
		if strings.TrimSpace(string(data)) == "" {
			err = errors.New("it is empty")
		}
		return Event{}, fmt.Errorf("standard input is not a hook's JSON (%w); to check plain text, use 'greenproof hook --plain'", err)
	}
	// The others took Claude Code's protocol and added to it.
	sender := claude
	if i := slices.IndexFunc(All, func(a *Agent) bool { return a.sent != nil && a.sent(fields) }); i >= 0 {
		sender = All[i]
	}
	event, err := sender.read(data)
	if err != nil {
		return Event{}, fmt.Errorf("cannot read this event as one of %s: %w", sender.Title, err)
	}
	event.Agent = sender
	return event, nil
}

// Collect returns the result of a job, once it has ended.
func (a *Agent) Collect(job Job, transcript string) (Result, bool) {
	if a.collect == nil {
		return Result{}, false
	}
	return a.collect(job, transcript)
}
