package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"time"
)

// benchHook measures what the two tool hooks together add to a command that runs no tests.
func benchHook(b *bench) error {
	dir := filepath.Join(b.dir, "repository")
	if err := makeRepository(dir, 10_000); err != nil {
		return err
	}
	for _, command := range []struct{ name, line string }{
		{"a utility", "git log --oneline | head -500"},
		{"an unknown script", "cd packages && ./generate --all"},
		{"a task without tests", "make icons"},
	} {
		var both time.Duration
		for _, event := range []string{"PreToolUse", "PostToolUse"} {
			fields := map[string]any{"hook_event_name": event, "cwd": dir, "tool_name": "Bash", "tool_input": map[string]string{"command": command.line}}
			if event == "PostToolUse" {
				// This is the most that Claude Code passes on.
				fields["tool_response"] = map[string]string{"stdout": strings.Repeat("0123abc Add one more package.\n", 1000)}
			}
			input, err := json.Marshal(fields)
			if err != nil {
				return err
			}
			cost, err := b.measure(process{name: "greenproof: hook, " + event + " of " + command.name, argv: []string{b.greenproof, "hook"}, dir: dir, stdin: input})
			if err != nil {
				return err
			}
			both += cost.wall
		}
		b.atMost("hooks around "+command.name+": wall ms", float64(both)/float64(time.Millisecond), 20)
	}
	return nil
}
