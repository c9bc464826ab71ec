package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// LogEntry is a commit as git log tells of it.
type LogEntry struct {
	SHA, Author, Message string
	Parents              []string
}

// Log returns the commits that head has and base lacks, newest first.
func (r *Repo) Log(ctx context.Context, base, head string) ([]LogEntry, error) {
	return r.log(ctx, head, "^"+base, "--")
}

// History returns the commits up to tip that changed a path, newest first.
func (r *Repo) History(ctx context.Context, tip, path string, limit int) ([]LogEntry, error) {
	return r.log(ctx, "--max-count="+strconv.Itoa(limit), tip, "--", ":(literal)"+path)
}

func (r *Repo) log(ctx context.Context, args ...string) ([]LogEntry, error) {
	out, err := r.run(ctx, append([]string{"log", "-z", "--no-show-signature", "--no-follow", "--format=%H%x00%P%x00%an%x00%B"}, args...)...)
	var entries []LogEntry
	for record := range slices.Chunk(records(out), 4) {
		entries = append(entries, LogEntry{SHA: record[0], Parents: strings.Fields(record[1]), Author: record[2], Message: record[3]})
	}
	return entries, err
}

// MergeBase returns the newest commit that both have in their history, or "".
func (r *Repo) MergeBase(ctx context.Context, a, b string) string {
	// git tells that there is none by failing.
	out, _ := r.run(ctx, "merge-base", a, b)
	return strings.TrimSpace(out)
}

// Arrival returns the oldest commit of tip's first-parent line that descends from a commit, or "".
func (r *Repo) Arrival(ctx context.Context, commit, tip string) (string, error) {
	descendants, err := r.run(ctx, "rev-list", "--ancestry-path", tip, "^"+commit, "--")
	if err != nil {
		return "", err
	}
	descends := map[string]bool{}
	for sha := range strings.FieldsSeq(descendants) {
		descends[sha] = true
	}
	line, err := r.run(ctx, "rev-list", "--first-parent", "--reverse", tip, "^"+commit, "--")
	for sha := range strings.FieldsSeq(line) {
		if descends[sha] {
			return sha, err
		}
	}
	return "", err
}

// Moves maps the new path of each file that was renamed between two commits to its old one.
func (r *Repo) Moves(ctx context.Context, base, head string) (map[string]string, error) {
	out, err := r.run(ctx, "diff-tree", "-r", "--find-renames", "--diff-filter=R", "--name-status", "-z", base, head, "--")
	moves := map[string]string{}
	for record := range slices.Chunk(records(out), 3) {
		moves[record[2]] = record[1]
	}
	return moves, err
}

// EntryAt returns one file of a commit, or the zero Entry.
func (r *Repo) EntryAt(ctx context.Context, commit, path string) (Entry, error) {
	out, err := r.run(ctx, "--literal-pathspecs", "ls-tree", "-z", commit, "--", path)
	if fields := strings.Fields(out); len(fields) > 2 && fields[1] != "tree" {
		return Entry{Mode: fields[0], Object: fields[2]}, err
	}
	return Entry{}, err
}

// IsRemote reports whether a remote has this name.
func (r *Repo) IsRemote(ctx context.Context, name string) bool {
	_, err := r.run(ctx, "config", "--get", "remote."+name+".url")
	return err == nil
}

// Shallow reports whether part of the history was left out of the clone.
func (r *Repo) Shallow(ctx context.Context) bool {
	out, _ := r.run(ctx, "rev-parse", "--is-shallow-repository")
	return strings.TrimSpace(out) == "true"
}
