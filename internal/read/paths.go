package read

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/policy"
)

// Paths reads files, folders and, for "-", standard input. A file that is
// reached twice is read once. It is an error when a path cannot be opened.
func Paths(paths []string, stdin io.Reader, runners ...policy.Runner) (evidence.Set, error) {
	d := disk{runners: runners, seen: map[string]bool{}}
	var folders []string
	// Named files come first: they are held to more than those found in a folder.
	for _, name := range paths {
		if name == "-" {
			if d.firstVisit(name) {
				d.set.Take(File(evidence.Origin{File: "standard input"}, stdin, runners...))
			}
			continue
		}
		if info, err := os.Stat(name); err == nil && info.IsDir() {
			folders = append(folders, name)
			continue
		}
		set, err := d.readFile(name, true)
		if err != nil {
			return evidence.Set{}, fmt.Errorf("cannot read %s: %w", name, cause(err))
		}
		d.set.Take(set)
	}
	for _, name := range folders {
		if err := d.readFolder(name); err != nil {
			return evidence.Set{}, fmt.Errorf("cannot read %s: %w", name, cause(err))
		}
	}
	return d.set, nil
}

type disk struct {
	runners []policy.Runner
	set     evidence.Set
	seen    map[string]bool
}

func (d *disk) firstVisit(key string) bool {
	seen := d.seen[key]
	d.seen[key] = true
	return !seen
}

func (d *disk) readFile(name string, named bool) (evidence.Set, error) {
	file, err := os.Open(name)
	if err != nil {
		return evidence.Set{}, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil || !d.firstVisit(realPath(name)) {
		return evidence.Set{}, err
	}
	var r io.Reader = file
	if info.Mode().IsRegular() {
		r = io.NewSectionReader(file, 0, info.Size())
	}
	src := source{origin: evidence.Origin{File: filepath.ToSlash(name)}, named: named}
	if named && info.Size() > defaultLimits.fileSize {
		return problem(src.origin, defaultLimits.fileTooLarge()), nil
	}
	return newReader(defaultLimits, Scope{Runners: d.runners}).read(src, r), nil
}

func (d *disk) readFolder(root string) error {
	var found contents
	// The separator makes the walk enter a root that is a symbolic link.
	start := filepath.Clean(root) + string(filepath.Separator)
	err := filepath.WalkDir(start, func(full string, entry fs.DirEntry, err error) error {
		if full == start {
			return err
		}
		relative, _ := filepath.Rel(start, full)
		name := filepath.ToSlash(relative)
		var set evidence.Set
		switch {
		case err != nil:
		case entry.IsDir() && isForeignFolder(path.Base(name)):
			return fs.SkipDir
		case worthOpening(name) && isRegular(full):
			set, err = d.readFile(full, false)
		}
		if err != nil {
			set = problem(evidence.Origin{File: filepath.ToSlash(full)}, cause(err))
		}
		found.add(name, set)
		return nil
	})
	d.set.Add(found.evidence())
	return err
}

// isRegular follows links, and keeps the walk away from pipes, which would block it.
func isRegular(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}

func realPath(name string) string {
	if absolute, err := filepath.Abs(name); err == nil {
		name = absolute
	}
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	return name
}

// cause drops the operation and path, which the caller words itself.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
