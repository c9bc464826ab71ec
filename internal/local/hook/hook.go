// Package hook answers a coding agent's hooks. It leaves a receipt of each test
// command that the agent runs, and holds the agent's last message against them.
package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/greenproof/greenproof/internal/description/claims"
	"github.com/greenproof/greenproof/internal/local/git"
	"github.com/greenproof/greenproof/internal/local/hook/agent"
	"github.com/greenproof/greenproof/internal/local/record"
	"github.com/greenproof/greenproof/internal/local/verify"
)

// Hook is one call of greenproof hook.
type Hook struct {
	// Verify says how the working tree is judged. Its Dir is the hook's own.
	Verify verify.Request
	// Recorder's Tell is also how the hook complains.
	Recorder record.Recorder
	// Env is the hook's environment, which the agent's commands inherit too.
	Env []string
}

// Handle does what the event asks for. Only a stop can fail or be replied to:
// whatever goes wrong around a command must leave that command alone.
func (h Hook) Handle(ctx context.Context, event agent.Event) (agent.Reply, error) {
	event.Dir = cmp.Or(event.Dir, h.Verify.Dir)
	var err error
	switch event.Kind {
	case agent.Stopping:
		return h.stop(ctx, event)
	case agent.Spoke:
		err = keepMessage(ctx, event)
	case agent.Starting, agent.Returned:
		if err = h.watch(ctx, event); err != nil {
			err = fmt.Errorf("the command leaves no receipt: %w", err)
		}
	case agent.Ignored:
	}
	h.complain(err)
	return agent.Reply{}, nil
}

// complain says what went wrong. Work outside a repository is none of the hook's business.
func (h Hook) complain(err error) {
	if err != nil && !errors.Is(err, git.ErrNoRepository) {
		h.Recorder.Tell("%v", err)
	}
}

func keepMessage(ctx context.Context, event agent.Event) error {
	notes, err := openNotes(ctx, event.Dir, event.Session)
	if err != nil {
		return err
	}
	message, err := event.Message()
	if err != nil {
		return err
	}
	return notes.keepMessage(message)
}

func (h Hook) stop(ctx context.Context, event agent.Event) (agent.Reply, error) {
	h.Verify.Dir = event.Dir
	notes, err := openNotes(ctx, event.Dir, event.Session)
	if err != nil {
		// Nothing was recorded here, and a claim gets verify's own error.
		return h.judge(ctx, event, false)
	}
	h.complain(h.collectJobs(ctx, event, notes))
	if message, kept := notes.takeMessage(); kept && !event.Subagent {
		event.Message = agent.Said(message)
	}
	reply, err := h.judge(ctx, event, h.testedSince(notes))
	if reply.SendBack == "" && !event.Subagent {
		h.complain(notes.endTurn())
	}
	return reply, err
}

// Plain judges a message that comes without an event.
func (h Hook) Plain(ctx context.Context, message string) (agent.Reply, error) {
	return h.judge(ctx, agent.Event{Message: agent.Said(message)}, true)
}

// judge holds the message against the receipts. tested says whether any was written in this turn.
func (h Hook) judge(ctx context.Context, event agent.Event, tested bool) (agent.Reply, error) {
	if event.Message == nil {
		h.Recorder.Tell("the event holds neither a message nor a transcript, so nothing was checked")
		return agent.Reply{}, nil
	}
	message, err := event.Message()
	if err != nil {
		return agent.Reply{}, err
	}
	t := turn{stance: claims.StanceOf(message), tested: tested, subagent: event.Subagent, continuing: event.Continuing}
	if message == "" || !t.needsVerdict() {
		return agent.Reply{}, nil
	}
	h.Verify.Claim, h.Verify.Tell = message, func(string, ...any) {}
	verdict, err := verify.Judge(ctx, h.Verify)
	switch {
	case err == nil:
		return t.reply(verdict), nil
	case errors.Is(err, git.ErrNoRepository) && !t.claimsGreen():
		return agent.Reply{}, nil
	default:
		return agent.Reply{}, err
	}
}

// testedSince reports whether a receipt was written since the session's last turn ended.
func (h Hook) testedSince(notes notes) bool {
	// A folder that cannot be listed is reported when it is judged.
	paths, _ := record.FolderOf(h.Verify.Evidence, h.Verify.Dir, notes.repo).List()
	since := notes.lastTurn()
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.ModTime().After(since) {
			return true
		}
	}
	return false
}
