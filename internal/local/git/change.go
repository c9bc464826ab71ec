package git

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/greenproof/greenproof/internal/change"
)

// maxPatches is the number of files that get a patch, as on GitHub.
const maxPatches = 3000

// Change returns what the working tree changes since a commit, uncommitted and
// untracked work included. Without a commit, every file is added.
func (r *Repo) Change(ctx context.Context, base string, s *Snapshot) (change.Change, error) {
	before, err := r.Manifest(ctx, base)
	if err != nil {
		return change.Change{}, err
	}
	paths := r.Differing(ctx, before, s.Files)
	oldPaths, err := r.renames(ctx, base, paths, before, s)
	if err != nil {
		return change.Change{}, err
	}
	moved := map[string]bool{}
	for _, old := range oldPaths {
		moved[old] = true
	}
	result := change.Change{Base: base}
	if len(s.Uncommitted) == 0 {
		result.Head = s.Commit
	}
	baseTree, workTree := r.Tree(base), r.WorkTree(s)
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return moved[path] }) {
		file := change.File{Path: path, OldPath: oldPaths[path], Status: change.Modified}
		switch {
		case file.OldPath != "":
			file.Status = change.Renamed
		case before[path] == Entry{}:
			file.Status = change.Added
		case s.Files[path] == Entry{}:
			file.Status = change.Removed
		}
		if len(result.Files) < maxPatches {
			if file.Patch, err = patch(ctx, file, baseTree, workTree); err != nil {
				return change.Change{}, err
			}
		}
		result.Files = append(result.Files, file)
	}
	return result, nil
}

// renames maps new paths to old ones. git finds those in the index, edited or
// not; a file that was moved without telling git is found by its content.
func (r *Repo) renames(ctx context.Context, base string, paths []string, before Manifest, s *Snapshot) (map[string]string, error) {
	after, removed := s.Files, map[string]bool{}
	for _, path := range paths {
		if after[path] == (Entry{}) {
			removed[path] = true
		}
	}
	oldPaths := map[string]string{}
	if len(removed) == 0 {
		return oldPaths, nil
	}
	pair := func(old, path string) {
		if removed[old] && before[path] == (Entry{}) && after[path] != (Entry{}) && oldPaths[path] == "" {
			oldPaths[path] = old
			delete(removed, old)
		}
	}
	diff := []string{"diff-index", "--cached", base}
	if s.Stored {
		diff = []string{"diff-tree", "-r", base, s.Commit}
	}
	out, err := r.run(ctx, append(diff, "--find-renames", "--diff-filter=R", "--name-status", "-z", "--")...)
	for record := range slices.Chunk(records(out), 3) {
		pair(record[1], record[2])
	}
	byContent := map[string]string{}
	for _, path := range paths {
		if removed[path] {
			byContent[before[path].Object] = path
		}
	}
	for _, path := range paths {
		pair(byContent[after[path].Object], path)
	}
	return oldPaths, err
}

func patch(ctx context.Context, file change.File, base, head change.Tree) (string, error) {
	oldPath := file.Path
	if file.OldPath != "" {
		oldPath = file.OldPath
	}
	before, baseErr := base.Read(ctx, oldPath)
	after, headErr := head.Read(ctx, file.Path)
	for _, err := range []error{baseErr, headErr} {
		if errors.Is(err, change.ErrNotRead) || errors.Is(err, fs.ErrPermission) {
			return "", nil
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
	if bytes.IndexByte(before, 0) >= 0 || bytes.IndexByte(after, 0) >= 0 {
		return "", nil
	}
	// A checkout may have other line endings than the commit it will become.
	if crlf := []byte("\r\n"); !bytes.Contains(before, crlf) {
		after = bytes.ReplaceAll(after, crlf, []byte("\n"))
	}
	return change.Diff(before, after), nil
}
