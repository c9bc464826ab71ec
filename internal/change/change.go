// Package change describes what a pull request, a merge group or a working
// tree changes, whether that came from GitHub or from git.
package change

import (
	"cmp"
	"context"
	"errors"
)

// Change is the difference between two commits.
type Change struct {
	// Base is the merge base. Head is empty for a working tree.
	Base, Head string
	Files      []File
	// Truncated is set when more files changed than Files lists.
	Truncated bool
}

// Paths returns every path that the change touches, both sides of a rename included.
func (c Change) Paths() []string {
	paths := make([]string, 0, len(c.Files))
	for _, file := range c.Files {
		paths = append(paths, file.Path)
		if file.OldPath != "" {
			paths = append(paths, file.OldPath)
		}
	}
	return paths
}

// File is one changed file. Paths are relative to the repository's root.
type File struct {
	Path string
	// OldPath is set for a rename.
	OldPath string
	Status  Status
	// Patch holds unified hunks without file headers. It is empty for a binary
	// file, a pure rename, and a diff that was too large for GitHub.
	Patch string
}

// PathBefore is the path that the file had before the change.
func (f File) PathBefore() string { return cmp.Or(f.OldPath, f.Path) }

// Status is what happened to a file.
type Status string

// The statuses of a file.
const (
	Added    Status = "added"
	Modified Status = "modified"
	Removed  Status = "removed"
	Renamed  Status = "renamed"
)

// Tree reads the files of one commit or working tree. It is safe for
// concurrent use, and asking twice costs no more than asking once.
type Tree interface {
	// Paths lists the files, sorted. complete is false when the list was cut short.
	Paths(ctx context.Context) (paths []string, complete bool, err error)
	// Read returns a file's bytes. The error wraps fs.ErrNotExist when there is
	// no such file, and ErrNotRead when reading it would cost too much.
	Read(ctx context.Context, path string) ([]byte, error)
}

// ErrNotRead means that a file is too large, or that the budget of requests is
// spent. The caller goes on, and reports that it cannot tell.
var ErrNotRead = errors.New("over the limit of what greenproof reads")
