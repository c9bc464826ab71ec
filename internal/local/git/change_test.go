package git_test

import (
	"errors"
	"io/fs"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/local/git"
	"github.com/greenproof/greenproof/internal/testkit/gittest"
)

func TestChangeHoldsCommittedAndUncommittedWork(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("line\n", 20)
	r := gittest.New(t, files{"edited": "1\n", "gone": "2\n", "moved": "3\n", "renamed": long, "same": "4\n"})
	base := r.Git("rev-parse", "HEAD")
	r.Git("mv", "renamed", "renamed2")
	r.Commit(files{"edited": "one\n"})
	r.Remove("gone")
	r.Remove("moved")
	r.Write(files{"moved2": "3\n", "added": "new\r\n", "binary": "\x00"})

	repo, snapshot := snapshotOf(t, r.Dir)
	got, err := repo.Change(t.Context(), base, snapshot)
	if err != nil {
		t.Fatal(err)
	}
	for i, file := range got.Files {
		_, body, _ := strings.Cut(file.Patch, "\n")
		got.Files[i].Patch = strings.TrimSpace(body)
	}
	want := change.Change{Base: base, Files: []change.File{
		{Path: "added", Status: change.Added, Patch: "+new"},
		{Path: "binary", Status: change.Added},
		{Path: "edited", Status: change.Modified, Patch: "-1\n+one"},
		{Path: "gone", Status: change.Removed, Patch: "-2"},
		{Path: "moved2", OldPath: "moved", Status: change.Renamed},
		{Path: "renamed2", OldPath: "renamed", Status: change.Renamed},
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTreesReadTheirOwnSide(t *testing.T) {
	t.Parallel()
	r := gittest.New(t, files{"a": "old", "huge": strings.Repeat("x", 5<<20)})
	r.Write(files{"a": "new"})
	repo, snapshot := snapshotOf(t, r.Dir)
	for want, tree := range map[string]change.Tree{"old": repo.Tree(snapshot.Commit), "new": repo.WorkTree(snapshot)} {
		if got, err := tree.Read(t.Context(), "a"); string(got) != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
		if _, err := tree.Read(t.Context(), "../a"); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("a path outside the tree: %v", err)
		}
		if _, err := tree.Read(t.Context(), "huge"); !errors.Is(err, change.ErrNotRead) {
			t.Errorf("a huge file: %v", err)
		}
		if paths, _, _ := tree.Paths(t.Context()); !cmp.Equal(paths, []string{"a", "huge"}) {
			t.Errorf("paths: %v", paths)
		}
	}
}

func TestBaseIsTheRemotesDefaultBranch(t *testing.T) {
	t.Parallel()
	origin := gittest.New(t, project)
	origin.Git("checkout", "--quiet", "-b", "develop")
	fork := origin.Commit(files{"a.txt": "develop\n"})
	clone := origin.Clone()
	clone.Commit(files{"a.txt": "mine\n"})
	tip := origin.Commit(files{"lib.txt": "theirs\n"})
	clone.Git("fetch", "--quiet")

	repo, _ := snapshotOf(t, clone.Dir)
	got, err := repo.Base(t.Context(), "")
	if want := (git.Base{Ref: "origin/develop", Tip: tip, MergeBase: fork}); got != want {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
	if _, err := repo.Base(t.Context(), "--all"); err == nil || !strings.Contains(err.Error(), "is no commit") {
		t.Errorf("a base that looks like a flag: %v", err)
	}
}

func TestShallowClone(t *testing.T) {
	t.Parallel()
	origin := gittest.New(t, project)
	origin.Git("checkout", "--quiet", "-b", "fix")
	head := origin.Commit(files{"a.txt": "fixed\n"})
	origin.Git("checkout", "--quiet", "main")
	tip := origin.Commit(files{"lib.txt": "later\n"})
	origin.Git("checkout", "--quiet", "-b", "merge")
	origin.Git("merge", "--quiet", "--no-edit", "fix")

	clone := origin.Clone("--depth=1", "--no-single-branch")
	repo, _ := snapshotOf(t, clone.Dir)
	if got, err := repo.Parents(t.Context(), "HEAD"); !cmp.Equal(got, []string{tip, head}) {
		t.Errorf("parents %v, %v", got, err)
	}
	if got, err := repo.Base(t.Context(), "origin/main"); got.MergeBase != tip {
		t.Errorf("the base of a merge: %+v, %v", got, err)
	}
	clone.Git("checkout", "--quiet", "fix")
	if _, err := repo.Base(t.Context(), "origin/main"); err == nil || !strings.Contains(err.Error(), "--unshallow") {
		t.Errorf("without the history: %v", err)
	}
}
