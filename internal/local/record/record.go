// Package record runs a command and leaves a receipt of it.
package record

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/greenproof/greenproof/internal/local/git"
	"github.com/greenproof/greenproof/internal/local/receipt"
	"github.com/greenproof/greenproof/internal/local/redact"
)

// Recorder holds what receipts of one invocation have in common.
type Recorder struct {
	// Evidence is the folder of receipts. Empty means the default one.
	Evidence string
	// Version is greenproof's own.
	Version string
	Signals *Signals
	// Tell gets what the user should know besides the command's own output.
	Tell func(format string, args ...any)
}

// Result is a command that has ended.
type Result struct {
	receipt.End
	// Path is empty when the receipt could not be finished.
	Path string
}

// Recording is a receipt that has been started.
type Recording struct {
	*receipt.Writer
	Header   receipt.Header
	Redactor *redact.Redactor
	// Repo and Before are nil outside a repository.
	Repo   *git.Repo
	Before *git.Snapshot

	folder receipt.Folder
}

// IsReceipt reports whether a path names a receipt. None is ever part of a tree.
func IsReceipt(path string) bool { return strings.HasSuffix(path, receipt.Suffix) }

// FolderOf returns the folder that --evidence names, or the default one.
func FolderOf(evidence, dir string, repo *git.Repo) receipt.Folder {
	switch {
	case filepath.IsAbs(evidence):
		return receipt.Folder{Path: filepath.Clean(evidence)}
	case evidence != "":
		return receipt.Folder{Path: filepath.Join(dir, evidence)}
	case repo != nil:
		return receipt.Folder{Path: repo.Abs(receipt.DefaultFolder)}
	default:
		return receipt.Folder{Path: filepath.Join(dir, receipt.DefaultFolder)}
	}
}

// Run runs the command. It returns an error only when nothing was run: once the
// command has started, its exit is what counts.
func (r Recorder) Run(ctx context.Context, command Command) (Result, error) {
	recording, err := r.Begin(ctx, receipt.Header{Kind: receipt.KindRun}, command)
	if err != nil {
		return Result{}, err
	}
	search, logs := newReportSearch(command, recording), logsOf(command)
	exit := command.run(r.Signals,
		recording.Redactor.Writer(recording.Stream(receipt.Stdout)),
		recording.Redactor.Writer(recording.Stream(receipt.Stderr)))
	result := Result{End: receipt.End{Ended: time.Now().UTC(), Exit: exit}}
	if exit.StartError != "" {
		r.Tell("%s: %s", recording.Header.Argv[0], exit.StartError)
	}

	after, err := recording.snapshotAfter(ctx, &result.End)
	if err != nil {
		r.Tell("cannot read the working tree after the command: %v", err)
	}
	reports, err := search.store(after)
	if err = errors.Join(err, search.storeLogs(logs)); err != nil {
		r.Tell("%v", err)
	}
	if after != nil && after.Hash != recording.Before.Hash {
		result.Wrote = writes(recording.Repo.Differing(ctx, recording.Before.Files, after.Files), recording.Before, after, reports)
	}
	if result.Path, err = r.Finish(recording, result.End); err != nil {
		r.Tell("%v", err)
	}
	return result, nil
}

// Begin completes the header and starts the receipt.
func (r Recorder) Begin(ctx context.Context, header receipt.Header, command Command) (*Recording, error) {
	dir, err := filepath.EvalSymlinks(command.Dir)
	if err != nil {
		return nil, err
	}
	recording := &Recording{Redactor: redact.New(command.Env, command.Argv)}
	if header.Tree, err = recording.snapshotBefore(ctx, dir); err != nil {
		r.Tell("the receipt names no commit and no tree: %v", err)
	}
	// A command that cannot be found is recorded too, with its exit code.
	executable, _ := command.resolve()
	header.Executable, header.Started = filepath.ToSlash(executable), time.Now().UTC()
	if err := r.create(recording, header, command, dir); err != nil {
		return nil, err
	}
	return recording, nil
}

// create writes the header of a command in dir.
func (r Recorder) create(recording *Recording, header receipt.Header, command Command, dir string) (err error) {
	if recording.Repo != nil {
		header.Root = filepath.ToSlash(recording.Repo.Root)
	}
	header.Writer, header.Argv = r.Version, recording.Redactor.Argv(command.Argv)
	header.Dir, header.Variables = filepath.ToSlash(dir), variablesOn(command.Env, recording.Redactor)

	recording.Header, recording.folder = header, FolderOf(r.Evidence, dir, recording.Repo)
	if err := recording.hideSharedFolder(); err != nil {
		r.Tell("git status will list the receipts: %v", err)
	}
	if recording.Writer, err = recording.folder.Create(header); err != nil {
		return fmt.Errorf("%w; name another folder with --evidence", err)
	}
	return nil
}

// Finish ends the receipt, prunes its folder and returns its path.
func (r Recorder) Finish(recording *Recording, end receipt.End) (string, error) {
	path, err := recording.Finish(end)
	if err != nil {
		return "", err
	}
	var tree string
	if end.Tree != nil {
		tree = end.Tree.Hash
	}
	if err := recording.folder.Prune(tree); err != nil {
		r.Tell("cannot delete old receipts: %v", err)
	}
	return path, nil
}

func (r *Recording) hideSharedFolder() error {
	if r.Repo == nil {
		return nil
	}
	if _, inside := r.Repo.Rel(r.folder.Path); !inside || !r.folder.Shared() {
		return nil
	}
	return r.Repo.Exclude("*" + receipt.Suffix)
}

func (r *Recording) snapshotBefore(ctx context.Context, dir string) (*receipt.Tree, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	snapshot, tree, err := describe(ctx, repo, nil, nil)
	if err == nil {
		r.Repo, r.Before = repo, snapshot
	}
	return tree, err
}

func (r *Recording) snapshotAfter(ctx context.Context, end *receipt.End) (after *git.Snapshot, err error) {
	if r.Repo != nil {
		after, end.Tree, err = describe(ctx, r.Repo, r.Before, r.Header.Tree)
	}
	return after, err
}

// describe takes a snapshot. An earlier one, with its tree, saves doing the same work again.
func describe(ctx context.Context, repo *git.Repo, before *git.Snapshot, earlier *receipt.Tree) (*git.Snapshot, *receipt.Tree, error) {
	snapshot, err := repo.SnapshotAgain(ctx, before, IsReceipt)
	if err != nil {
		return nil, nil, err
	}
	tree := &receipt.Tree{Hash: snapshot.Hash, Commit: snapshot.Commit}
	if earlier != nil && earlier.Commit == tree.Commit {
		tree.Parents = earlier.Parents
	} else if tree.Commit != "" {
		if tree.Parents, err = repo.Parents(ctx, tree.Commit); err != nil {
			return nil, nil, err
		}
	}
	for _, file := range snapshot.Uncommitted {
		tree.Uncommitted = append(tree.Uncommitted, receipt.File{
			Path: file.Path, Mode: file.Mode, Object: file.Object, Untracked: file.Untracked,
		})
	}
	return snapshot, tree, nil
}
