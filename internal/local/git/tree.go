package git

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/greenproof/greenproof/internal/change"
)

// maxFile is the size of the largest file that a tree hands out.
const maxFile = 4 << 20

// tree implements change.Tree.
type tree struct {
	repo   *Repo
	commit string
	onDisk bool

	mutex    sync.Mutex
	files    Manifest
	contents map[string][]byte
}

// Tree returns the files of a commit.
func (r *Repo) Tree(commit string) change.Tree {
	return &tree{repo: r, commit: commit, contents: map[string][]byte{}}
}

// WorkTree returns the files that the snapshot lists.
func (r *Repo) WorkTree(s *Snapshot) change.Tree {
	return &tree{repo: r, onDisk: !s.Stored, files: s.Files, contents: map[string][]byte{}}
}

func (t *tree) Paths(ctx context.Context) ([]string, bool, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if err := t.list(ctx); err != nil {
		return nil, false, err
	}
	paths := slices.Sorted(maps.Keys(t.files))
	return slices.DeleteFunc(paths, func(path string) bool { return t.files[path].Mode == modeSubmodule }), true, nil
}

func (t *tree) Read(ctx context.Context, path string) ([]byte, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if err := t.list(ctx); err != nil {
		return nil, err
	}
	content, known := t.contents[path]
	if !known {
		var err error
		if content, err = t.read(ctx, path); err != nil {
			return nil, fmt.Errorf("reading %s: %w", path, err)
		}
		t.contents[path] = content
	}
	return content, nil
}

func (t *tree) list(ctx context.Context) (err error) {
	if t.files != nil {
		return nil
	}
	files, err := t.repo.Manifest(ctx, t.commit)
	if err == nil {
		t.files = files
	}
	return err
}

func (t *tree) read(ctx context.Context, path string) ([]byte, error) {
	entry, ok := t.files[path]
	if !ok || entry.Mode == modeSubmodule {
		return nil, fs.ErrNotExist
	}
	// What a sparse checkout left off the disk is still among the objects.
	if info, err := os.Lstat(t.repo.Abs(path)); t.onDisk && err == nil {
		return readFile(t.repo.Abs(path), info)
	}
	return t.repo.Content(ctx, entry)
}

// Content returns a stored file's bytes. A submodule has none.
func (r *Repo) Content(ctx context.Context, entry Entry) ([]byte, error) {
	if entry.Mode == modeSubmodule {
		return nil, fs.ErrNotExist
	}
	out, err := r.run(ctx, "cat-file", "-s", entry.Object)
	if err != nil {
		return nil, err
	}
	if size, err := strconv.Atoi(strings.TrimSpace(out)); err != nil || size > maxFile {
		return nil, change.ErrNotRead
	}
	out, err = r.run(ctx, "cat-file", "blob", entry.Object)
	return []byte(out), err
}

func readFile(path string, info fs.FileInfo) ([]byte, error) {
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(path)
		return []byte(target), err
	case info.Size() > maxFile:
		return nil, change.ErrNotRead
	default:
		return os.ReadFile(path)
	}
}
