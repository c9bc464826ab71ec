package git

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/greenproof/greenproof/internal/kit/list"
)

// Commit returns the commit that a branch, a tag or another revision names.
func (r *Repo) Commit(ctx context.Context, revision string) (string, error) {
	commit, ok := r.resolve(ctx, revision+"^{commit}")
	if !ok {
		return "", fmt.Errorf("%q is no commit in this repository", revision)
	}
	return commit, nil
}

// SnapshotOf returns the snapshot that a clean checkout of a revision would have.
func (r *Repo) SnapshotOf(ctx context.Context, revision string) (*Snapshot, error) {
	commit, err := r.Commit(ctx, revision)
	if err != nil {
		return nil, err
	}
	s := &Snapshot{Commit: commit, Stored: true}
	s.Hash, _ = r.resolve(ctx, commit+"^{tree}")
	s.Files, err = r.Manifest(ctx, commit)
	return s, err
}

// Mentioning returns the files of the snapshot that hold the word.
func (r *Repo) Mentioning(ctx context.Context, s *Snapshot, word string) []string {
	where := "--untracked"
	if s.Stored {
		where = s.Commit
	}
	// git tells that there is none by failing.
	out, _ := r.run(ctx, "grep", "--files-with-matches", "--no-color", "-z", "-I", "--word-regexp", "--fixed-strings", "-e", word, where, "--")
	return list.Map(records(out), func(name string) string { return strings.TrimPrefix(name, where+":") })
}

// Branch returns the name of the branch that is checked out, or "".
func (r *Repo) Branch(ctx context.Context) string {
	// A detached HEAD has none.
	name, _ := r.run(ctx, "symbolic-ref", "--quiet", "--short", "HEAD")
	return strings.TrimSpace(name)
}

// CommitTime is zero when git cannot tell.
func (r *Repo) CommitTime(ctx context.Context, commit string) time.Time {
	out, _ := r.run(ctx, "log", "-1", "--no-show-signature", "--format=%cI", commit, "--")
	at, _ := time.Parse(time.RFC3339, strings.TrimSpace(out))
	return at
}
