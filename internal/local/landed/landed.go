// Package landed tells whether a change is on a branch: as an ancestor, or as
// the same content after a squash, a rebase or a relay into another repository.
package landed

import (
	"context"
	"slices"
	"time"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/gate/github"
)

// The pauses between two looks at the branch.
const (
	firstPause   = time.Second
	longestPause = 30 * time.Second
)

// Request says what to look for, and where.
type Request struct {
	// On GitHub, SHA is full or short, in lower case. In a clone, both are any revision.
	SHA, Branch string
	Wait        time.Duration
	Progress    func(format string, args ...any)
}

// OnGitHub looks for a commit of one repository on a branch of another. They are two clients, even
// of one repository. While the branch stands still, a look is one conditional request.
func OnGitHub(ctx context.Context, from, target *github.Client, request Request) (Result, error) {
	found, err := readSource(ctx, from, request)
	if err != nil {
		return Result{}, err
	}
	return await(ctx, request, found, target, target.Repo()+"@"+request.Branch)
}

// await looks at the branch, which people know as on, until the change is on it or the wait ends.
func await(ctx context.Context, request Request, found source, target repository, on string) (Result, error) {
	deadline := time.Now().Add(request.Wait)
	blank := Result{State: NoBranch, SHA: found.sha, PullRequest: found.pull, Files: len(found.files), On: on}
	result, known := blank, texts{}
	for pause := firstPause; ; pause = min(pause*3/2, longestPause) {
		tip, err := target.BranchTip(ctx, request.Branch)
		if err != nil {
			return Result{}, err
		}
		moved := tip != result.Tip
		if moved {
			s := &search{target: target, source: found, texts: known, histories: map[string][]github.Commit{}, changes: map[string]change.Change{}}
			if result, err = s.look(ctx, blank, tip); err != nil {
				return Result{}, err
			}
		}
		left := time.Until(deadline)
		if result.Landed || left <= 0 {
			result.WaitEnded = !result.Landed && request.Wait > 0
			return result, nil
		}
		if moved || pause == firstPause {
			request.Progress("not on %s yet; waiting up to %s", result.On, left.Round(time.Second))
		}
		select {
		case <-ctx.Done():
			return Result{}, ctx.Err()
		case <-time.After(min(pause, left)):
		}
	}
}

func (s *search) look(ctx context.Context, result Result, tip string) (_ Result, err error) {
	if result.Tip = tip; tip == "" {
		return result, nil
	}
	if s.ancestor, err = s.target.Descends(ctx, tip, s.source.sha); err != nil {
		return result, err
	}
	if s.tip, err = snapshotOf(ctx, s.target, tip); err != nil {
		return result, err
	}
	s.lastRequest = s.requests() + maxRequests
	traces, err := s.traceAll(ctx)
	if err != nil {
		return result, err
	}
	undone := s.undoneCreations(traces)
	for _, t := range traces {
		switch {
		case t.state == absent || t.lacksEdit() || slices.Contains(undone, t):
			result.Missing = append(result.Missing, t.path)
		case t.state == unclear && !s.ancestor:
			result.Unconfirmed = append(result.Unconfirmed, t.path)
		case t.atTip.Object != t.after.Object:
			result.AlsoChanged = append(result.AlsoChanged, t.path)
		}
	}
	result.State = stateOf(result, s.ancestor, len(undone) > 0)
	result.Landed = result.State == Ancestor || result.State == SameContent
	if result.Landed || result.State == Reverted || len(result.Missing) == 0 {
		return result, nil
	}
	reverted, err := s.wasUndone(ctx, traces, result.State == Partial)
	if reverted {
		result.State = Reverted
	}
	return result, err
}

func stateOf(r Result, ancestor, undone bool) State {
	lacking := len(r.Missing) + len(r.Unconfirmed)
	switch {
	case undone || ancestor && lacking > 0:
		return Reverted
	case ancestor:
		return Ancestor
	case lacking == r.Files:
		// That includes a change of no files, which any branch would seem to hold.
		return Absent
	case len(r.Missing) > 0:
		return Partial
	case lacking > 0:
		return Absent
	default:
		return SameContent
	}
}
