package git

import (
	"context"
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
	// Stored is set when this is Commit itself, whatever is on disk.
	Stored bool

	index
}

// index is what git's index holds.
type index struct {
	listing    string
	indexed    Manifest
	indexOrder []string
	// unwatched are the files on disk that git status was told not to look at.
	unwatched []string
	// sparse is set when that list depends on more than the listing.
	sparse bool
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
	return r.SnapshotAgain(ctx, nil, omit)
}

// SnapshotAgain is Snapshot, but quicker where little has changed since an earlier one.
func (r *Repo) SnapshotAgain(ctx context.Context, earlier *Snapshot, omit func(path string) bool) (*Snapshot, error) {
	s := &Snapshot{}
	suspects := map[string]suspect{}
	var group errgroup.Group
	group.Go(func() error { return r.readStatus(ctx, s, suspects, omit) })
	group.Go(func() error { return r.readIndex(ctx, s, earlier) })
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for _, path := range s.unwatched {
		file, known := suspects[path]
		if !known {
			file.committed = s.indexed[path]
		}
		file.onDisk = true
		suspects[path] = file
	}
	paths := slices.Sorted(maps.Keys(suspects))
	current := Manifest{}
	for _, path := range paths {
		current.Set(path, s.indexed[path])
	}
	if err := r.readDisk(ctx, current, paths, suspects, omit); err != nil {
		return nil, err
	}
	for _, path := range paths {
		if file := suspects[path]; current[path] != file.committed {
			s.Uncommitted = append(s.Uncommitted, Uncommitted{Path: path, Entry: current[path], Untracked: file.untracked})
		}
	}
	if earlier != nil && earlier.Commit == s.Commit && slices.Equal(earlier.Uncommitted, s.Uncommitted) {
		s.Files, s.Hash = earlier.Files, earlier.Hash
		return s, nil
	}
	s.Files = maps.Clone(s.indexed)
	for _, path := range paths {
		s.Files.Set(path, current[path])
	}
	s.Hash = r.treeID(s.Files, mergeSorted(s.indexOrder, paths))
	return s, nil
}

// mergeSorted returns the paths of two sorted lists, each once. For a large
// tree that is several times quicker than sorting.
func mergeSorted(a, b []string) []string {
	merged := make([]string, 0, len(a)+len(b))
	for _, path := range b {
		before, _ := slices.BinarySearch(a, path)
		merged, a = append(append(merged, a[:before]...), path), a[before:]
	}
	return slices.Compact(append(merged, a...))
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

func (r *Repo) readIndex(ctx context.Context, s, earlier *Snapshot) error {
	listing, err := r.run(ctx, "ls-files", "--stage", "-v", "-z")
	if earlier != nil && earlier.listing == listing && !earlier.sparse {
		s.index = earlier.index
		return err
	}
	all := records(listing)
	s.index = index{listing: listing, indexed: make(Manifest, len(all)), indexOrder: all}
	for i, record := range all { // tag mode object stage\tpath
		info, path, _ := strings.Cut(record, "\t")
		s.indexed[path], s.indexOrder[i] = Entry{Mode: info[2:8], Object: info[9 : len(info)-2]}, path
		switch info[0] {
		case 'h': // assume-unchanged
			s.unwatched = append(s.unwatched, path)
		case 'S', 's': // skip-worktree, which a sparse checkout leaves off the disk
			s.sparse = true
			if _, err := os.Lstat(r.Abs(path)); err == nil {
				s.unwatched = append(s.unwatched, path)
			}
		}
	}
	return err
}
