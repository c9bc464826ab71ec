package git

import (
	"context"
	"fmt"
	"slices"
	"strings"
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

// Mentions reports whether any file of the snapshot holds the word.
func (r *Repo) Mentions(ctx context.Context, s *Snapshot, word string) bool {
	where := "--untracked"
	if s.Stored {
		where = s.Commit
	}
	// git tells that there is none by failing.
	_, err := r.run(ctx, "grep", "--quiet", "-I", "--word-regexp", "--fixed-strings", "-e", word, where, "--")
	return err == nil
}

// Branch returns the name of the branch that is checked out, or "".
func (r *Repo) Branch(ctx context.Context) string {
	// A detached HEAD has none.
	name, _ := r.run(ctx, "symbolic-ref", "--quiet", "--short", "HEAD")
	return strings.TrimSpace(name)
}

// LogEntry is a commit as git log tells of it.
type LogEntry struct{ SHA, Author, Message string }

// Log returns the commits that head has and base lacks, newest first.
func (r *Repo) Log(ctx context.Context, base, head string) ([]LogEntry, error) {
	out, err := r.run(ctx, "log", "-z", "--no-show-signature", "--format=%H%x00%an%x00%B", head, "^"+base, "--")
	var entries []LogEntry
	for record := range slices.Chunk(records(out), 3) {
		entries = append(entries, LogEntry{SHA: record[0], Author: record[1], Message: record[2]})
	}
	return entries, err
}
