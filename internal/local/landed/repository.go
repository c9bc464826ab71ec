package landed

import (
	"bytes"
	"context"
	"errors"

	"github.com/greenproof/greenproof/internal/gate/github"
)

// snapshot is the files of one commit.
type snapshot struct {
	client   *github.Client
	sha      string
	entries  map[string]github.Entry
	complete bool
}

// snapshotOf lists a commit. The commit "" is the empty one before the first.
func snapshotOf(ctx context.Context, client *github.Client, sha string) (s snapshot, err error) {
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

func (t texts) read(ctx context.Context, client *github.Client, entry github.Entry) ([]byte, error) {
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
