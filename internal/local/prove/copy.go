package prove

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/local/record"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

const (
	// maxIgnoredBytes bounds the copy of ignored files that are not installed packages.
	maxIgnoredBytes = 1 << 30
	// maxPointer is the size of the largest file that is searched for the checkout's path.
	maxPointer = 1 << 20
)

var (
	// built matches caches and build outputs. They were made from the change's
	// code, and would bring it into the red half.
	built = (`dist|build|out|coverage|\.(?:git|cache|\w+[_-]cache)|` + catalog.All.Files.Built).Whole()
	// buildOutput matches those outputs that tests may need.
	buildOutput = tool.Pattern(`dist|build|out|target`).Whole()
	longAgo     = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)
	known       = catalog.All.Sandbox
	// pointer matches the files in which installers write the checkout's path:
	// launchers, and the records of an editable install.
	pointer = lazyre.New(`(?:` + string(known.Pointers) + `)$`)
	stale   = lazyre.New(`(?:` + string(known.Stale) + `)$`)
)

// copier fills a sandbox from the checkout.
type copier struct {
	*sandbox
	room    int64
	leftOut []string
}

// copyWork copies a file, link or submodule of the working tree.
func (c *copier) copyWork(path string) error {
	if !c.reachable(path) {
		return nil
	}
	return c.walk(path, func(from, to string, entry fs.DirEntry) error {
		if entry.Name() == ".git" {
			return skip(entry)
		}
		return c.copyEntry(from, to, entry)
	})
}

// copyIgnored copies what git ignores: installed packages, settings, generated code.
func (c *copier) copyIgnored(paths []string) error {
	for _, path := range paths {
		path = strings.TrimSuffix(path, "/")
		if _, err := os.Lstat(c.place(path)); err == nil && !isDir(c.place(path)) || !c.reachable(path) {
			continue
		}
		if err := c.walk(path, c.copyIgnoredEntry); err != nil {
			return err
		}
	}
	if len(c.leftOut) > 0 {
		c.tell("%d ignored files are too large for the sandbox, such as %s", len(c.leftOut), c.leftOut[0])
	}
	return nil
}

func (c *copier) copyIgnoredEntry(from, to string, entry fs.DirEntry) error {
	rel := filepath.ToSlash(from[len(c.repo.Root)+1:])
	switch {
	case buildOutput.MatchString(entry.Name()):
		c.unbuilt = append(c.unbuilt, rel)
		return skip(entry)
	case built.MatchString(entry.Name()), record.IsReceipt(from), entry.IsDir() && exists(filepath.Join(from, ".git")):
		return skip(entry)
	case entry.IsDir() && holdsInstalled(from):
		c.installed = append(c.installed, rel)
		if err := c.walk(rel, c.linkInstalled); err != nil {
			return err
		}
		return fs.SkipDir
	case entry.IsDir():
		// Made only when it gets a file: an empty folder may be imported too.
		return nil
	case exists(to):
		return nil
	}
	if info, err := entry.Info(); err == nil && info.Size() > c.room {
		c.leftOut = append(c.leftOut, from)
		return nil
	} else if err == nil {
		c.room -= info.Size()
	}
	if pointer.MatchString(filepath.ToSlash(from)) && entry.Type().IsRegular() {
		return c.copyPointer(from, to)
	}
	c.ignored = append(c.ignored, rel)
	if err := c.copyEntry(from, to, entry); err != nil || !entry.Type().IsRegular() {
		return err
	}
	// Older than all that was checked out, it is made again by a build that goes by times.
	return os.Chtimes(to, time.Time{}, longAgo)
}

func holdsInstalled(dir string) bool {
	return known.Folders.Has(filepath.Base(dir)) ||
		slices.ContainsFunc(known.Markers.Fields(), func(marker string) bool { return exists(filepath.Join(dir, marker)) })
}

// linkInstalled mirrors installed packages with hard links, which is quick, and
// unlike a link to the whole folder makes a workspace's links lead into the sandbox.
func (c *copier) linkInstalled(from, to string, entry fs.DirEntry) error {
	slashed := filepath.ToSlash(from)
	switch {
	case entry.IsDir() && known.Folders.Has(filepath.Base(filepath.Dir(from))) && entry.Name()[0] == '.' && built.MatchString(entry.Name()):
		return fs.SkipDir
	case entry.IsDir():
		return os.MkdirAll(to, 0o777)
	case !entry.Type().IsRegular():
		return c.copyEntry(from, to, entry)
	case pointer.MatchString(slashed):
		return c.copyPointer(from, to)
	case stale.MatchString(slashed):
		return nil
	}
	if err := os.Link(from, to); err == nil || errors.Is(err, fs.ErrExist) {
		return nil
	}
	return copyFile(from, to)
}

// walk visits a path of the checkout and all below it, without following links.
// What has vanished or may not be read is left out; the command will say if it minds.
func (c *copier) walk(path string, visit func(from, to string, entry fs.DirEntry) error) error {
	start := c.repo.Abs(path)
	return filepath.WalkDir(start, func(from string, entry fs.DirEntry, err error) error {
		if err == nil {
			err = visit(from, c.place(path)+from[len(start):], entry)
		}
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
			return nil
		}
		return err
	})
}

func (c *copier) copyEntry(from, to string, entry fs.DirEntry) error {
	switch {
	case entry.IsDir():
		return os.MkdirAll(to, 0o777)
	case entry.Type().IsRegular():
		return copyFile(from, to)
	}
	target, err := os.Readlink(from)
	if err != nil || exists(to) {
		return nil //nolint:nilerr // A socket or a pipe is no link, and cannot be copied.
	}
	return errors.Join(os.MkdirAll(filepath.Dir(to), 0o777), os.Symlink(c.retarget(from, target), to))
}

// retarget keeps a link that stays inside the checkout inside the sandbox, and
// one that leaves it pointing where it did.
func (c *copier) retarget(link, target string) string {
	absolute := target
	if !filepath.IsAbs(target) {
		absolute = filepath.Join(filepath.Dir(link), target)
	}
	if rel, err := filepath.Rel(c.repo.Root, absolute); err == nil && filepath.IsLocal(rel) && !filepath.IsAbs(target) {
		return target
	}
	return filepath.FromSlash(c.relocate(absolute))
}

// relinkAll retargets the links that the commit itself holds.
func (c *copier) relinkAll() error {
	return filepath.WalkDir(c.root, func(link string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type()&fs.ModeSymlink == 0 {
			return err
		}
		target, err := os.Readlink(link)
		if moved := c.retarget(c.repo.Root+link[len(c.root):], target); err == nil && moved != target {
			err = errors.Join(os.Remove(link), os.Symlink(moved, link))
		}
		return err
	})
}

// copyPointer copies a text file with the sandbox's path in place of the checkout's.
func (c *copier) copyPointer(from, to string) error {
	info, err := os.Stat(from)
	if err != nil || info.Size() > maxPointer {
		return copyFile(from, to)
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if bytes.IndexByte(content, 0) < 0 {
		content = []byte(c.relocate(string(content)))
	}
	return writeNew(to, bytes.NewReader(content), info.Mode())
}

func copyFile(from, to string) error {
	file, err := os.Open(from)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	if err == nil {
		err = writeNew(to, file, info.Mode())
	}
	return errors.Join(err, file.Close())
}

// writeNew never writes through what is already there, which may be a link.
func writeNew(path string, content io.Reader, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode.Perm())
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

func skip(entry fs.DirEntry) error {
	if entry.IsDir() {
		return fs.SkipDir
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isDir(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}
