package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/greenproof/greenproof/internal/local/hook/agent"
	"github.com/greenproof/greenproof/internal/local/receipt"
	"github.com/greenproof/greenproof/internal/local/record"
)

// watch notes the working tree before a test command, and writes the receipt after it.
// The command itself is left to the agent, with the agent's own permissions.
func (h Hook) watch(ctx context.Context, event agent.Event) error {
	l := parseLine(event.Dir, event.Call.Command)
	if !l.isWatched() {
		return nil
	}
	key := cmp.Or(event.Call.ID, event.Call.Command)
	if event.Kind == agent.Returned {
		return h.returned(ctx, event, l, key)
	}
	notes, err := notesOf(ctx, event, l)
	if err != nil {
		return err
	}
	if l.guessed {
		// Most such tasks run no tests, and are spared the reading of the tree.
		return notes.keepCall(key, call{Dir: l.dir, Line: l.text})
	}
	start, err := record.Now(ctx, l.dir)
	if err != nil {
		return err
	}
	return notes.keepCall(key, call{Dir: l.dir, Line: l.text, Start: start, Job: event.Call.Job})
}

// notesOf prefers the session's repository, where its stop will look. A session may also start above several.
func notesOf(ctx context.Context, event agent.Event, l line) (notes, error) {
	if found, err := openNotes(ctx, event.Dir, event.Session); err == nil {
		return found, nil
	}
	return openNotes(ctx, l.dir, event.Session)
}

func (h Hook) returned(ctx context.Context, event agent.Event, l line, key string) error {
	result, err := event.Call.Result()
	if err != nil || !l.ranTests(result.Output) {
		return err
	}
	notes, err := notesOf(ctx, event, l)
	if err != nil {
		return err
	}
	c, err := takeCall(notes.callPath(key))
	switch {
	case errors.Is(err, errTaken):
		return nil
	case errors.Is(err, errNoCall) && !l.mayEditAfterTests():
		// Nothing after the tests edits, so the tree that is there now is the one that they ran on.
		c = call{Dir: l.dir, Line: l.text}
	case err != nil:
		return err
	}
	switch {
	case !result.Absent:
		return h.record(ctx, event.Agent, c, result, false)
	case result.Job == "" || c.Start.Tree == nil:
		return nil
	default:
		c.Job = result.Job
		return notes.keepCall(c.Job, c)
	}
}

// collectJobs writes the receipts of the commands that have ended in the background.
func (h Hook) collectJobs(ctx context.Context, event agent.Event, notes notes) (err error) {
	for path, c := range notes.jobs() {
		result, ended := event.Agent.Collect(agent.Job{Handle: c.Job, Started: c.Start.Time}, event.Transcript)
		if !ended || result.Absent {
			continue
		}
		if _, taken := takeCall(path); taken != nil {
			continue
		}
		if failure := h.record(ctx, event.Agent, c, result, true); failure != nil {
			err = errors.Join(err, fmt.Errorf("%s leaves no receipt: %w", c.Line, failure))
		}
	}
	return err
}

// record writes a receipt. late is set when the agent has worked on since the command ended.
func (h Hook) record(ctx context.Context, by *agent.Agent, c call, result agent.Result, late bool) error {
	l := parseLine(c.Dir, c.Line)
	if result.Exit.Code != 0 && !result.Exit.Stopped() && !l.endsInTests() {
		// It may be the code of a linter, or of a grep that found no failure.
		result.Exit = receipt.Exit{Unknown: true}
	}
	argv, env := l.command()
	return h.Recorder.Transcribe(ctx, record.Command{Argv: argv, Dir: l.dir, Env: slices.Concat(h.Env, env)}, record.Account{
		Agent: by.Name, Start: c.Start, Output: result.Output, Exit: result.Exit,
		Cut:         result.Cut || l.mayHideFailure(result.Output, result.Exit.Unknown),
		MayBeEdited: late || l.mayEditAfterTests(),
	})
}
