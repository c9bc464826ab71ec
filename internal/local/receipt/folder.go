package receipt

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

const (
	// DefaultFolder lies in the repository's root. It is no dot folder, because
	// actions/upload-artifact leaves those out.
	DefaultFolder = "greenproof-receipts"
	// Suffix ends the name of every receipt.
	Suffix = ".greenproof.jsonl"
	// Keep is the number of receipts that pruning leaves.
	Keep = 100

	unfinished = ".unfinished"
	// ignoreFile hides itself and the receipts, and nothing else that is put beside them.
	ignoreFile = "# Written by greenproof.\n/.gitignore\n*" + Suffix + "\n"
)

// ownName matches the names that newPath makes. They sort by time.
var ownName = lazyre.New(`^\d{8}T\d{6}\.\d{6}Z-([0-9a-f]{12})-([a-z2-7]{6})(?:\.unfinished)?(?:\.forgotten)?\.greenproof\.jsonl$`)

// Folder is a folder of receipts. It may hold other files too.
type Folder struct{ Path string }

// Identity is equal for receipts of which the later replaces the earlier.
func (h Header) Identity() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", h.Kind, h.Name, h.Dir, h.Argv))
	return fmt.Sprintf("%x", sum[:6])
}

// IdentityOf returns the identity in a receipt's name, or "" if it was renamed.
func IdentityOf(path string) string {
	if name := ownName.FindStringSubmatch(filepath.Base(path)); name != nil {
		return name[1]
	}
	return ""
}

func (f Folder) newPath(header Header) string {
	started := header.Started.UTC().Format("20060102T150405.000000Z")
	return filepath.Join(f.Path, started+"-"+header.Identity()+"-"+strings.ToLower(rand.Text()[:6])+Suffix)
}

// prepare makes the folder, and hides it from git while it is ours alone.
func (f Folder) prepare() error {
	if err := os.MkdirAll(f.Path, 0o777); err != nil {
		return err
	}
	if f.Shared() {
		return nil
	}
	file, err := os.OpenFile(filepath.Join(f.Path, ".gitignore"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	_, err = file.WriteString(ignoreFile)
	return errors.Join(err, file.Close())
}

// Shared reports whether the folder is somebody else's, so that greenproof
// puts no .gitignore in it.
func (f Folder) Shared() bool {
	if content, err := os.ReadFile(filepath.Join(f.Path, ".gitignore")); err == nil {
		// A parallel run may have created the file and not yet filled it.
		return string(content) != ignoreFile && (len(content) > 0 || filepath.Base(f.Path) != DefaultFolder)
	}
	// A folder that cannot be listed is reported when it is written to.
	entries, _ := os.ReadDir(f.Path)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return !strings.HasSuffix(entry.Name(), Suffix) && entry.Name() != ".gitignore"
	})
}

// List returns the paths of the receipts, newest first.
func (f Folder) List() ([]string, error) {
	entries, err := os.ReadDir(f.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot list the receipts: %w", err)
	}
	var paths []string
	for _, entry := range slices.Backward(entries) {
		name := entry.Name()
		if strings.HasSuffix(name, Suffix) && !strings.HasSuffix(name, ".draft"+Suffix) && !entry.IsDir() {
			paths = append(paths, filepath.Join(f.Path, name))
		}
	}
	return paths, nil
}

// Open opens a receipt that List returned, even if its run has finished since.
func Open(path string) (*os.File, error) {
	file, err := os.Open(path)
	if stem, ok := strings.CutSuffix(path, unfinished+Suffix); ok && errors.Is(err, fs.ErrNotExist) {
		return os.Open(stem + Suffix)
	}
	return file, err
}

// Load decodes the receipt in a file.
func Load(path string) (Receipt, error) {
	file, err := Open(path)
	if err != nil {
		return Receipt{}, err
	}
	r, err := Decode(file)
	return r, errors.Join(err, file.Close())
}

// Running reports whether greenproof is still writing the receipt.
func Running(path string) bool { return strings.HasSuffix(path, unfinished+Suffix) && isHeld(path) }

// Overlapped reports whether another run used the folder while this one ran.
func (w *Writer) Overlapped(since time.Time) bool {
	// Without a list there is no sign of another run.
	paths, _ := w.folder.List()
	return slices.ContainsFunc(paths, func(path string) bool {
		if path == w.unfinishedPath() {
			return false
		}
		info, err := os.Stat(path)
		return err != nil || info.ModTime().After(since) || Running(path)
	})
}

// Prune deletes all but the newest receipts. It spares files that it cannot
// tell to be its own, runs in progress, and a failure on the tree with this
// hash that no later run replaced: other commands must not push that out.
func (f Folder) Prune(tree string) error {
	paths, err := f.List()
	replaced := map[string]bool{}
	for i, path := range paths {
		identity := IdentityOf(path)
		if identity == "" {
			continue
		}
		if i >= Keep && !Running(path) && expendable(path, tree, replaced[identity]) {
			err = errors.Join(err, removeIfThere(path))
		}
		replaced[identity] = true
	}
	return err
}

func expendable(path, tree string, replaced bool) bool {
	r, err := Load(path)
	if err != nil {
		return false
	}
	return replaced || r.Succeeded() || r.Tree == nil || r.Tree.Hash != tree
}
