package git

import (
	"context"
	"encoding/hex"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// Snapshot is a working tree as "git add -A" would stage it.
type Snapshot struct {
	// Commit is empty on a branch that has no commit yet.
	Commit string
	// Hash is the id that git would give the tree.
	Hash  string
	Files Manifest
	// Uncommitted holds the files that differ from Commit, sorted.
	Uncommitted []Uncommitted
	// Ignored holds the ignored files and, with a closing slash, folders.
	Ignored []string
}

// Uncommitted is a file that differs from the commit. A deleted one has the zero Entry.
type Uncommitted struct {
	Path string
	Entry
	Untracked bool
}

// Untracked reports whether the file is there but not in the index.
func (s *Snapshot) Untracked(path string) bool {
	i, found := slices.BinarySearchFunc(s.Uncommitted, path, func(file Uncommitted, path string) int {
		return strings.Compare(file.Path, path)
	})
	return found && s.Uncommitted[i].Untracked
}

// Tracked reports whether the file is there and in the index.
func (s *Snapshot) Tracked(path string) bool {
	_, there := s.Files[path]
	return there && !s.Untracked(path)
}

// suspect is a file that may differ from the commit.
type suspect struct {
	committed Entry
	// mode is the one that git sees on disk. It is empty where git did not say.
	mode string
	// onDisk is set when the index cannot be trusted to have the content.
	onDisk    bool
	untracked bool
}

// Snapshot reads the working tree. It leaves out the untracked files for which
// omit is true, and other repositories that lie in it without being submodules.
func (r *Repo) Snapshot(ctx context.Context, omit func(path string) bool) (*Snapshot, error) {
	s := &Snapshot{}
	suspects := map[string]suspect{}
	var unwatched []string
	var group errgroup.Group
	group.Go(func() error { return r.readStatus(ctx, s, suspects, omit) })
	group.Go(func() (err error) {
		s.Files, unwatched, err = r.readIndex(ctx)
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for _, path := range unwatched {
		file, known := suspects[path]
		if !known {
			file.committed = s.Files[path]
		}
		file.onDisk = true
		suspects[path] = file
	}
	paths := slices.Sorted(maps.Keys(suspects))
	if err := r.readDisk(ctx, s.Files, paths, suspects, omit); err != nil {
		return nil, err
	}
	for _, path := range paths {
		if file := suspects[path]; s.Files[path] != file.committed {
			s.Uncommitted = append(s.Uncommitted, Uncommitted{Path: path, Entry: s.Files[path], Untracked: file.untracked})
		}
	}
	s.Hash = r.treeID(s.Files)
	return s, nil
}

func (r *Repo) readStatus(ctx context.Context, s *Snapshot, suspects map[string]suspect, omit func(string) bool) error {
	out, err := r.run(ctx, "status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames",
		"--untracked-files=all", "--ignored=matching", "--ignore-submodules=none")
	for _, record := range records(out) {
		switch kind, rest, _ := strings.Cut(record, " "); kind {
		case "#":
			if commit, ok := strings.CutPrefix(rest, "branch.oid "); ok && commit != "(initial)" {
				s.Commit = commit
			}
		case "1": // XY sub mH mI mW hH hI path
			f := strings.SplitN(rest, " ", 8)
			suspects[f[7]] = suspect{committed: entryOf(f[2], f[5]), mode: entryOf(f[4], "").Mode, onDisk: f[0][1] != '.'}
		case "u": // XY sub m1 m2 m3 mW h1 h2 h3 path; the second stage is the commit's
			f := strings.SplitN(rest, " ", 10)
			suspects[f[9]] = suspect{committed: entryOf(f[3], f[7]), mode: entryOf(f[5], "").Mode, onDisk: true}
		case "?":
			if !strings.HasSuffix(rest, "/") && !omit(rest) {
				suspects[rest] = suspect{committed: suspects[rest].committed, onDisk: true, untracked: true}
			}
		case "!":
			s.Ignored = append(s.Ignored, rest)
		}
	}
	return err
}

func entryOf(mode, object string) Entry {
	if mode == "000000" {
		return Entry{}
	}
	return Entry{Mode: mode, Object: object}
}

// readIndex also returns the files that git status was told not to look at.
func (r *Repo) readIndex(ctx context.Context) (files Manifest, unwatched []string, err error) {
	out, err := r.run(ctx, "ls-files", "--stage", "-v", "-z")
	all := records(out)
	files = make(Manifest, len(all))
	for _, record := range all { // tag mode object stage\tpath
		info, path, _ := strings.Cut(record, "\t")
		files[path] = Entry{Mode: info[2:8], Object: info[9 : len(info)-2]}
		switch info[0] {
		case 'h': // assume-unchanged
			unwatched = append(unwatched, path)
		case 'S', 's': // skip-worktree, which a sparse checkout leaves off the disk
			if _, err := os.Lstat(r.Abs(path)); err == nil {
				unwatched = append(unwatched, path)
			}
		}
	}
	return files, unwatched, err
}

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
