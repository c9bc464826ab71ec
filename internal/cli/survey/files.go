package survey

import (
	"io"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/text"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// files reads a repository as text. A file that cannot be read is empty.
type files struct {
	repository fs.FS
	paths      func() []string
}

func newFiles(repository fs.FS) *files {
	return &files{repository, sync.OnceValue(func() []string { return ownPaths(repository) })}
}

// maxFile is far more than any script or manifest holds.
const maxFile = 1 << 20

func (f *files) read(dir, name string) string {
	file, err := f.repository.Open(path.Join(dir, name))
	if err != nil {
		return ""
	}
	data, _ := io.ReadAll(io.LimitReader(text.Decode(file), maxFile))
	_ = file.Close()
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// readEach returns the content of those of the files that are there.
func (f *files) readEach(dir string, names words.List) []string {
	return list.Filter(list.Map(names.Fields(), func(name string) string { return f.read(dir, name) }), func(content string) bool { return content != "" })
}

func (f *files) everywhere(name string) map[string]string {
	found := map[string]string{}
	for _, file := range f.paths() {
		if path.Base(file) == name {
			found[path.Dir(file)] = f.read(".", file)
		}
	}
	return found
}

// ownPaths lists the files near the root that are no fixtures and no other project's.
func ownPaths(repository fs.FS) (paths []string) {
	const deepest = 4
	_ = fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, _ error) error {
		switch {
		case name == ".":
		case !entry.IsDir():
			paths = append(paths, name)
		case strings.HasPrefix(entry.Name(), "."), catalog.IsFixture(name + "/file"), strings.Count(name, "/") >= deepest:
			return fs.SkipDir
		}
		return nil
	})
	return paths
}
