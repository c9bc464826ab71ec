package landed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/local/git"
)

// InClone looks for a change in a local clone, on the branch as that has it. Nothing is fetched.
func InClone(ctx context.Context, repo *git.Repo, request Request) (Result, error) {
	c := clone{repo}
	tip, _ := c.BranchTip(ctx, request.Branch)
	if remote, _, _ := strings.Cut(request.Branch, "/"); tip == "" && !repo.IsRemote(ctx, remote) {
		return Result{}, fmt.Errorf("--on takes OWNER/REPO@BRANCH or a branch of this clone, not %q", request.Branch)
	}
	commit, err := repo.Commit(ctx, request.SHA)
	if err != nil {
		return Result{}, err
	}
	found := source{repository: c, sha: commit, maxVersions: versionsInClone}
	if found.base, err = c.startOf(ctx, commit, tip); err != nil {
		return Result{}, err
	}
	if found.files, err = filesBetween(ctx, c, found.base, commit); err != nil {
		return Result{}, err
	}
	result, err := await(ctx, request, found, c, request.Branch)
	result.Since = found.base
	return result, err
}

// clone is a repository on disk.
type clone struct{ repo *git.Repo }

// startOf returns where the commit's work left the branch or, if that was later, the default branch.
// Without either, the commit stands for itself.
func (c clone) startOf(ctx context.Context, commit, branch string) (string, error) {
	start, err := c.forkFrom(ctx, commit, branch)
	if trunk, missing := c.repo.BaseOf(ctx, commit, ""); err == nil && missing == nil {
		var fork string
		if fork, err = c.forkFrom(ctx, commit, trunk.Tip); start == "" || c.repo.MergeBase(ctx, start, fork) == start {
			start = fork
		}
	}
	switch {
	case err != nil || start != commit && start != "":
		return start, err
	case start == "" && c.repo.Shallow(ctx):
		return "", errors.New("this shallow clone does not show where the change begins; run 'git fetch --unshallow'")
	}
	parents, err := c.repo.Parents(ctx, commit)
	return cmp.Or(parents...), err
}

// forkFrom returns the newest commit that the work shared with a branch before any merge brought it there.
func (c clone) forkFrom(ctx context.Context, commit, branch string) (string, error) {
	if shared := c.repo.MergeBase(ctx, commit, branch); shared != commit {
		return shared, nil
	}
	arrival, err := c.repo.Arrival(ctx, commit, branch)
	if err != nil || arrival == "" {
		return commit, err
	}
	return c.repo.MergeBase(ctx, commit, arrival+"^"), nil
}

// Requests is 0, since reading a clone has no quota.
func (c clone) Requests() int { return 0 }

func (c clone) BranchTip(ctx context.Context, branch string) (string, error) {
	// A branch that is not there has no tip.
	tip, _ := c.repo.Commit(ctx, branch)
	return tip, nil
}

func (c clone) Descends(ctx context.Context, commit, ancestor string) (bool, error) {
	return c.repo.MergeBase(ctx, commit, ancestor) == ancestor, ctx.Err()
}

func (c clone) History(ctx context.Context, tip, path string, limit int) ([]github.Commit, error) {
	log, err := c.repo.History(ctx, tip, path, limit)
	return list.Map(log, func(e git.LogEntry) github.Commit {
		return github.Commit{SHA: e.SHA, Parents: e.Parents, Message: e.Message}
	}), err
}

// Compare lists only the files that moved. The others are told by Entries, which is never cut short.
func (c clone) Compare(ctx context.Context, base, head string) (change.Change, error) {
	moves, err := c.repo.Moves(ctx, base, head)
	var compared change.Change
	for path, old := range moves {
		compared.Files = append(compared.Files, change.File{Path: path, OldPath: old, Status: change.Renamed})
	}
	return compared, err
}

func (c clone) Entries(ctx context.Context, sha string) (map[string]github.Entry, bool, error) {
	files, err := c.repo.Manifest(ctx, sha)
	entries := make(map[string]github.Entry, len(files))
	for path, file := range files {
		entries[path] = github.Entry{Object: file.Object, Mode: file.Mode}
	}
	return entries, true, err
}

func (c clone) EntryAt(ctx context.Context, sha, path string) (github.Entry, error) {
	file, err := c.repo.EntryAt(ctx, sha, path)
	return github.Entry{Object: file.Object, Mode: file.Mode}, err
}

func (c clone) Content(ctx context.Context, entry github.Entry) ([]byte, error) {
	content, err := c.repo.Content(ctx, git.Entry{Mode: entry.Mode, Object: entry.Object})
	if errors.Is(err, change.ErrNotRead) || errors.Is(err, fs.ErrNotExist) {
		return nil, github.ErrNotFound
	}
	return content, err
}
