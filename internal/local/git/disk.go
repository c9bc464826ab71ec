package git

import (
	"context"
	"encoding/hex"
	"io"
	"io/fs"
	"os"
	"strings"
)

// readDisk puts what is on disk in place of the index's entries.
func (r *Repo) readDisk(ctx context.Context, files Manifest, paths []string, suspects map[string]suspect, omit func(string) bool) error {
	var regular []string
	modes := fileModes{repo: r}
	for _, path := range paths {
		file := suspects[path]
		if !file.onDisk {
			continue
		}
		switch info, err := os.Lstat(r.Abs(path)); {
		case err != nil:
			delete(files, path)
		case info.Mode().IsRegular():
			if file.mode == "" {
				file.mode = modes.of(ctx, info)
			}
			files[path] = Entry{Mode: file.mode}
			regular = append(regular, path)
		case info.Mode()&fs.ModeSymlink != 0:
			// A link that vanished just now hashes as an empty one.
			target, _ := os.Readlink(r.Abs(path))
			files[path] = Entry{Mode: modeSymlink, Object: hex.EncodeToString(r.objectID("blob", []byte(target)))}
		case files[path].Mode == modeSubmodule:
			if files[path], err = r.submoduleEntry(ctx, path, files[path], omit); err != nil {
				return err
			}
		default:
			delete(files, path)
		}
	}
	for i, object := range r.hashFiles(ctx, regular) {
		files[regular[i]] = Entry{Mode: files[regular[i]].Mode, Object: object}
	}
	return ctx.Err()
}

// fileModes asks git at most once whether the file system's execute bit counts.
type fileModes struct {
	repo    *Repo
	setting string
}

func (m *fileModes) of(ctx context.Context, info fs.FileInfo) string {
	if info.Mode()&0o100 == 0 {
		return modeFile
	}
	if m.setting == "" {
		// Where git cannot say, its default holds.
		m.setting, _ = m.repo.run(ctx, "config", "--type=bool", "--default=true", "core.fileMode")
	}
	if m.setting == "false\n" {
		return modeFile
	}
	return modeExecutable
}

func (r *Repo) submoduleEntry(ctx context.Context, path string, indexed Entry, omit func(string) bool) (Entry, error) {
	sub, ok := r.submodule(ctx, path)
	if !ok {
		return indexed, nil
	}
	s, err := sub.Snapshot(ctx, func(inner string) bool { return omit(path + "/" + inner) })
	switch {
	case err != nil:
		return Entry{}, err
	case len(s.Uncommitted) == 0 && s.Commit != "":
		return Entry{Mode: modeSubmodule, Object: s.Commit}, nil
	default:
		return Entry{Mode: modeSubmodule, Object: s.Hash}, nil
	}
}

var pathQuoter = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)

// hashFiles lets git hash the files, so that line endings and filters are
// applied as in a commit. One file that is unreadable or gone makes git give
// up; the halves are then tried apart.
func (r *Repo) hashFiles(ctx context.Context, paths []string) []string {
	if len(paths) == 0 || ctx.Err() != nil {
		return nil
	}
	var list strings.Builder
	for _, path := range paths {
		list.WriteString(`"` + pathQuoter.Replace(path) + "\"\n")
	}
	out, err := call{dir: r.Root, stdin: list.String()}.run(ctx, "hash-object", "--stdin-paths")
	if objects := strings.Fields(out); err == nil && len(objects) == len(paths) {
		return objects
	}
	if half := len(paths) / 2; half > 0 {
		return append(r.hashFiles(ctx, paths[:half]), r.hashFiles(ctx, paths[half:])...)
	}
	return []string{r.hashUnfiltered(paths[0])}
}

// hashUnfiltered hashes as much of a file as can be read.
func (r *Repo) hashUnfiltered(path string) string {
	var size int64
	if info, err := os.Stat(r.Abs(path)); err == nil {
		size = info.Size()
	}
	digest := r.newObject("blob", size)
	if file, err := os.Open(r.Abs(path)); err == nil {
		_, _ = io.Copy(digest, file)
		_ = file.Close()
	}
	return hex.EncodeToString(digest.Sum(nil))
}
