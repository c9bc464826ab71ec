package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/greenproof/greenproof/internal/local/git"
	"github.com/greenproof/greenproof/internal/local/receipt"
	"github.com/greenproof/greenproof/internal/local/redact"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// Start is the moment before a command that somebody else runs.
type Start struct {
	Time time.Time
	Tree *receipt.Tree
}

// Now returns the Start of a command in this folder.
func Now(ctx context.Context, dir string) (Start, error) {
	tree, err := new(Recording).snapshotBefore(ctx, dir)
	return Start{Time: time.Now().UTC(), Tree: tree}, err
}

// Account is what a coding agent tells of a command that it ran.
type Account struct {
	Agent string
	// Start is zero when it was not seen. The receipt then holds no reports, since none can be told from an old one.
	// With a time and no tree, the tree at the end is taken if no source code was written in between.
	Start  Start
	Output string
	Exit   receipt.Exit
	Cut    bool
	// MayBeEdited is set when files may have been edited after the tests ended.
	MayBeEdited bool
}

// Transcribe leaves a receipt of a command that has already ended.
func (r Recorder) Transcribe(ctx context.Context, command Command, account Account) error {
	dir, err := filepath.EvalSymlinks(command.Dir)
	if err != nil {
		return err
	}
	recording := &Recording{Redactor: redact.New(command.Env, command.Argv)}
	end := receipt.End{Ended: time.Now().UTC(), Exit: account.Exit, Cut: account.Cut}
	if end.Tree, err = recording.snapshotBefore(ctx, dir); err != nil {
		return err
	}
	after, start := recording.Before, account.Start
	if start.Tree == nil {
		start = Start{Time: cmp.Or(start.Time, end.Ended), Tree: end.Tree}
	}
	if recording.Before, err = recall(ctx, recording.Repo, start.Tree, after); err != nil {
		return err
	}
	if onlyTimed := account.Start.Tree == nil && !account.Start.Time.IsZero(); onlyTimed || account.MayBeEdited {
		if file, found := recording.putBack(after, start.Time); found {
			return fmt.Errorf("%s was written to meanwhile, so the tests may have run on other code", file)
		}
	}
	header := receipt.Header{Kind: receipt.KindRun, Agent: account.Agent, Started: start.Time, Tree: start.Tree}
	if err := r.create(recording, header, command, dir); err != nil {
		return err
	}
	output := recording.Redactor.Writer(recording.Stream(receipt.Stdout))
	_, err = io.WriteString(output, account.Output)
	if err = errors.Join(err, output.Close()); err != nil {
		r.Tell("%v", err)
	}

	var reports []string
	if !account.Start.Time.IsZero() {
		reports = r.keepFilesSince(start.Time, command, recording, after)
	}
	end.Wrote = writes(recording.Repo.Differing(ctx, recording.Before.Files, after.Files), recording.Before, after, reports)
	if account.MayBeEdited && slices.ContainsFunc(end.Wrote, func(w receipt.Write) bool { return w.Effect != receipt.ByProduct }) {
		// Neither a pass nor a failure speaks for the edited tree.
		end.Tree = start.Tree
	}
	_, err = r.Finish(recording, end)
	return err
}

// keepFilesSince stores the reports and logs that were written after the command started.
func (r Recorder) keepFilesSince(started time.Time, command Command, recording *Recording, after *git.Snapshot) []string {
	search := newReportSearch(command, recording)
	search.started = started
	for path := range search.named {
		search.named[path] = nil
	}
	reports, err := search.store(after)
	if err = errors.Join(err, search.storeLogs(logsOf(command))); err != nil {
		r.Tell("%v", err)
	}
	return reports
}

// recall turns a recorded tree back into a snapshot. now saves the work when nothing has changed.
func recall(ctx context.Context, repo *git.Repo, tree *receipt.Tree, now *git.Snapshot) (*git.Snapshot, error) {
	if tree.Hash == now.Hash {
		return now, nil
	}
	committed, err := repo.Manifest(ctx, tree.Commit)
	if err != nil {
		return nil, err
	}
	then := &git.Snapshot{Commit: tree.Commit, Hash: tree.Hash, Files: maps.Clone(committed)}
	for _, file := range tree.Uncommitted {
		entry := git.Entry{Mode: file.Mode, Object: file.Object}
		then.Files.Set(file.Path, entry)
		then.Uncommitted = append(then.Uncommitted, git.Uncommitted{Path: file.Path, Entry: entry, Untracked: file.Untracked})
	}
	return then, nil
}

// putBack finds source code that was written to since the start and yet is as it
// was, which is what "git stash; make test; git stash pop" leaves behind.
func (r *Recording) putBack(after *git.Snapshot, started time.Time) (string, bool) {
	for file, entry := range after.Files {
		if r.Before.Files[file] != entry || !catalog.IsSource(file) {
			continue
		}
		if info, err := os.Lstat(r.Repo.Abs(file)); err == nil && !info.ModTime().Before(started) {
			return file, true
		}
	}
	return "", false
}
