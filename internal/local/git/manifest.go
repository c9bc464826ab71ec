package git

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"slices"
	"strings"
)

// The modes that git gives a file.
const (
	modeFile       = "100644"
	modeExecutable = "100755"
	modeSymlink    = "120000"
	modeSubmodule  = "160000"
)

// Entry is a file as git would store it. The zero value is no file.
type Entry struct{ Mode, Object string }

// Manifest holds every file of a commit or working tree, by path.
type Manifest map[string]Entry

// Set adds, replaces or, given the zero Entry, removes a file.
func (m Manifest) Set(path string, entry Entry) {
	if entry == (Entry{}) {
		delete(m, path)
	} else {
		m[path] = entry
	}
}

// Manifest lists a commit's files. Without a commit it is empty.
func (r *Repo) Manifest(ctx context.Context, commit string) (Manifest, error) {
	files := Manifest{}
	if commit == "" {
		return files, nil
	}
	out, err := r.run(ctx, "ls-tree", "-r", "-z", "--end-of-options", commit)
	for _, record := range records(out) {
		info, path, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(info); len(fields) == 3 {
			files[path] = Entry{Mode: fields[0], Object: fields[2]}
		}
	}
	return files, err
}

// Differing returns the paths whose content or mode differs, sorted.
func (r *Repo) Differing(ctx context.Context, before, after Manifest) []string {
	var paths []string
	for path, entry := range after {
		if old := before[path]; old != entry && !r.sameSubmodule(ctx, path, old, entry) {
			paths = append(paths, path)
		}
	}
	for path := range before {
		if _, kept := after[path]; !kept {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// sameSubmodule compares by content, because a snapshot gives a submodule with
// uncommitted work the id of a tree, and a clean one that of its commit.
func (r *Repo) sameSubmodule(ctx context.Context, path string, a, b Entry) bool {
	if a.Mode != modeSubmodule || b.Mode != modeSubmodule {
		return false
	}
	sub, ok := r.submodule(ctx, path)
	if !ok {
		return false
	}
	treeOf := func(object string) string {
		if tree, ok := sub.resolve(ctx, object+"^{tree}"); ok {
			return tree
		}
		return object
	}
	return treeOf(a.Object) == treeOf(b.Object)
}

// treeID computes what git write-tree would print, without writing any object.
// sorted holds at least the paths of files. Sorting whole paths gives git's
// order, in which a folder sorts as "name/".
func (r *Repo) treeID(files Manifest, sorted []string) string {
	present := slices.DeleteFunc(sorted, func(path string) bool { return files[path] == Entry{} })
	return hex.EncodeToString(r.subtreeID(files, present, 0))
}

// subtreeID hashes the folder that the first prefix bytes of all paths name.
func (r *Repo) subtreeID(files Manifest, paths []string, prefix int) []byte {
	content := make([]byte, 0, 64*min(len(paths), 64))
	for len(paths) > 0 {
		name, _, isFolder := strings.Cut(paths[0][prefix:], "/")
		if !isFolder {
			entry := files[paths[0]]
			content = append(append(append(append(content, entry.Mode...), ' '), name...), 0)
			// Every id was printed by git or by this package.
			content, _ = hex.AppendDecode(content, []byte(entry.Object))
			paths = paths[1:]
			continue
		}
		folder, inside := paths[0][:prefix+len(name)+1], 1
		for inside < len(paths) && strings.HasPrefix(paths[inside], folder) {
			inside++
		}
		content = fmt.Appendf(content, "40000 %s\x00%s", name, r.subtreeID(files, paths[:inside], len(folder)))
		paths = paths[inside:]
	}
	return r.objectID("tree", content)
}

func (r *Repo) objectID(kind string, content []byte) []byte {
	digest := r.newObject(kind, int64(len(content)))
	digest.Write(content)
	return digest.Sum(nil)
}

// newObject returns a hash that awaits the object's content.
func (r *Repo) newObject(kind string, size int64) hash.Hash {
	digest := sha1.New()
	if r.objectFormat == "sha256" {
		digest = sha256.New()
	}
	digest.Write(fmt.Appendf(nil, "%s %d\x00", kind, size))
	return digest
}
