package landed

import (
	"bytes"
	"context"
	"errors"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/gate/github"
)

// repository is one on GitHub, or a clone. See github.Client for what each method means.
type repository interface {
	Requests() int
	BranchTip(ctx context.Context, branch string) (string, error)
	Descends(ctx context.Context, commit, ancestor string) (bool, error)
	History(ctx context.Context, tip, path string, limit int) ([]github.Commit, error)
	Compare(ctx context.Context, base, head string) (change.Change, error)
	Entries(ctx context.Context, sha string) (entries map[string]github.Entry, complete bool, err error)
	EntryAt(ctx context.Context, sha, path string) (github.Entry, error)
	Content(ctx context.Context, entry github.Entry) ([]byte, error)
}

// snapshot is the files of one commit.
type snapshot struct {
	client   repository
	sha      string
	entries  map[string]github.Entry
	complete bool
}

// snapshotOf lists a commit. The commit "" is the empty one before the first.
func snapshotOf(ctx context.Context, client repository, sha string) (s snapshot, err error) {
	s = snapshot{client: client, sha: sha, complete: true}
	if sha != "" {
		s.entries, s.complete, err = client.Entries(ctx, sha)
	}
	return s, err
}

func (s snapshot) entry(ctx context.Context, path string) (github.Entry, error) {
	if entry, listed := s.entries[path]; listed || s.complete {
		return entry, nil
	}
	return s.client.EntryAt(ctx, s.sha, path)
}

func (s snapshot) holds(object string) bool {
	for _, entry := range s.entries {
		if entry.Object == object {
			return true
		}
	}
	return false
}

// texts remembers contents by their id, across repositories and polls. A nil
// content is one that has no lines to compare.
type texts map[string][]byte

func (t texts) read(ctx context.Context, client repository, entry github.Entry) ([]byte, error) {
	if entry.Object == "" {
		return []byte{}, nil
	}
	if content, known := t[entry.Object]; known {
		return content, nil
	}
	content, err := client.Content(ctx, entry)
	switch {
	case errors.Is(err, github.ErrTooLarge), errors.Is(err, github.ErrNotFound), bytes.IndexByte(content, 0) >= 0:
		content = nil
	case err != nil:
		return nil, err
	}
	t[entry.Object] = content
	return content, nil
}
