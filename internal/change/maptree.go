package change

import (
	"context"
	"io/fs"
	"maps"
	"slices"
)

// MapTree is a Tree in memory: the content of each file by its path.
type MapTree map[string]string

// Paths implements Tree.
func (t MapTree) Paths(context.Context) ([]string, bool, error) {
	return slices.Sorted(maps.Keys(t)), true, nil
}

// Read implements Tree.
func (t MapTree) Read(_ context.Context, path string) ([]byte, error) {
	content, ok := t[path]
	if !ok {
		return nil, &fs.PathError{Op: "read", Path: path, Err: fs.ErrNotExist}
	}
	return []byte(content), nil
}

// Between returns the change that turns base into head. A file that moved
// without an edit is a rename.
func Between(base, head MapTree) Change {
	var gone []string
	for _, path := range slices.Sorted(maps.Keys(base)) {
		if _, kept := head[path]; !kept {
			gone = append(gone, path)
		}
	}
	var files []File
	for _, path := range slices.Sorted(maps.Keys(head)) {
		before, existed := base[path]
		file := File{Path: path, Status: Modified, Patch: Diff([]byte(before), []byte(head[path]))}
		if existed && file.Patch == "" {
			continue
		}
		if !existed {
			file.Status = Added
			if i := slices.IndexFunc(gone, func(old string) bool { return base[old] == head[path] }); i >= 0 {
				file = File{Path: path, OldPath: gone[i], Status: Renamed}
				gone = slices.Delete(gone, i, i+1)
			}
		}
		files = append(files, file)
	}
	for _, path := range gone {
		files = append(files, File{Path: path, Status: Removed, Patch: Diff([]byte(base[path]), nil)})
	}
	return Change{Files: files}
}
