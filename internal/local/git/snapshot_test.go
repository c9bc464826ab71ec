package git_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/greenproof/greenproof/internal/local/git"
	"github.com/greenproof/greenproof/internal/testkit/gittest"
)

type files = gittest.Files

var project = files{"a.txt": "a\n", "lib/b.txt": "b\n", "lib.txt": "c\n", "lib-x/d.txt": "d\n", ".gitignore": "/out/\n"}

func snapshotOf(t *testing.T, dir string) (*git.Repo, *git.Snapshot) {
	t.Helper()
	repo, err := git.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	snapshot, err := repo.Snapshot(t.Context(), func(string) bool { return false })
	if err != nil {
		t.Fatal(err)
	}
	return repo, snapshot
}

func TestHashIsTheTreeThatGitWouldCommit(t *testing.T) {
	t.Parallel()
	for name, edit := range map[string]func(*gittest.Repo){
		"clean":     func(*gittest.Repo) {},
		"edited":    func(r *gittest.Repo) { r.Write(files{"a.txt": "A\n"}) },
		"deleted":   func(r *gittest.Repo) { r.Remove("lib") },
		"untracked": func(r *gittest.Repo) { r.Write(files{"new/run.sh": "#!/bin/sh\n", "new/deep/é x.txt": ""}) },
		"odd names": func(r *gittest.Repo) { r.Write(files{"line\nbreak": "1", `"quoted\`: "2", "tab\there": "3"}) },
		"ignored":   func(r *gittest.Repo) { r.Write(files{"out/x": "x"}) },
		"link":      func(r *gittest.Repo) { r.Link("link", "nowhere") },
		"staged, then edited again": func(r *gittest.Repo) {
			r.Write(files{"a.txt": "1\n"})
			r.Git("add", "a.txt")
			r.Write(files{"a.txt": "2\n"})
		},
		"intent to add":      func(r *gittest.Repo) { r.Write(files{"n": "n"}); r.Git("add", "-N", "n") },
		"out of the index":   func(r *gittest.Repo) { r.Git("rm", "--cached", "a.txt") },
		"file became folder": func(r *gittest.Repo) { r.Remove("a.txt"); r.Write(files{"a.txt/x": "x"}) },
		"folder became file": func(r *gittest.Repo) { r.Remove("lib"); r.Write(files{"lib": "x"}) },
		"line endings":       func(r *gittest.Repo) { r.Write(files{".gitattributes": "* text\n", "w.txt": "w\r\n"}) },
		"no execute bit":     func(r *gittest.Repo) { r.Git("config", "core.fileMode", "false"); r.Write(files{"s": "#!"}) },
		"sparse":             func(r *gittest.Repo) { r.Git("sparse-checkout", "set", "lib") },
		"conflict": func(r *gittest.Repo) {
			theirs := r.Commit(files{"a.txt": "theirs\n"})
			r.Git("reset", "--hard", "HEAD~1")
			r.Commit(files{"a.txt": "ours\n"})
			r.Git("read-tree", "-m", "-u", "HEAD~1", "HEAD", theirs)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := gittest.New(t, project)
			edit(r)
			before := contentsUnder(t, r.Path(".git"))
			repo, snapshot := snapshotOf(t, r.Dir)
			if !cmp.Equal(before, contentsUnder(t, r.Path(".git"))) {
				t.Error("the snapshot wrote to .git")
			}
			rebuilt, err := repo.Manifest(t.Context(), snapshot.Commit)
			if err != nil {
				t.Fatal(err)
			}
			for _, file := range snapshot.Uncommitted {
				rebuilt.Set(file.Path, file.Entry)
			}
			if diff := cmp.Diff(snapshot.Files, rebuilt); diff != "" {
				t.Errorf("the commit and the uncommitted files do not add up to the tree:\n%s", diff)
			}
			r.Git("add", "--all")
			if want := r.Git("write-tree"); snapshot.Hash != want {
				t.Errorf("hash %s, but git writes %s", snapshot.Hash, want)
			}
		})
	}
}

func contentsUnder(t *testing.T, dir string) map[string]string {
	t.Helper()
	contents := map[string]string{}
	if err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			var content []byte
			content, err = os.ReadFile(path)
			contents[path] = string(content)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return contents
}

func TestSnapshotBeforeTheFirstCommit(t *testing.T) {
	t.Parallel()
	for _, format := range []string{"sha1", "sha256"} {
		r := gittest.New(t, nil, "--object-format="+format)
		r.Write(project)
		_, snapshot := snapshotOf(t, r.Path("lib"))
		r.Commit(nil)
		if want := r.Git("rev-parse", "HEAD^{tree}"); snapshot.Hash != want || snapshot.Commit != "" {
			t.Errorf("%s: got tree %s on commit %q, want %s on none", format, snapshot.Hash, snapshot.Commit, want)
		}
	}
}

func TestSnapshotSeesEditsThatGitWasToldToOverlook(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{"--assume-unchanged", "--skip-worktree"} {
		r := gittest.New(t, project)
		r.Git("update-index", flag, "a.txt")
		r.Write(files{"a.txt": "edited\n"})
		if _, snapshot := snapshotOf(t, r.Dir); len(snapshot.Uncommitted) != 1 || snapshot.Uncommitted[0].Path != "a.txt" {
			t.Errorf("%s: got %+v", flag, snapshot.Uncommitted)
		}
	}
}

func TestSnapshotLeavesOutAWorktreeInsideTheCheckout(t *testing.T) {
	t.Parallel()
	r := gittest.New(t, project)
	r.Git("worktree", "add", "--quiet", "--detach", "inner")
	r.Write(files{"inner/a.txt": "edited\n"})
	_, outer := snapshotOf(t, r.Dir)
	repo, inner := snapshotOf(t, r.Path("inner/lib"))
	if len(outer.Uncommitted) != 0 || len(inner.Uncommitted) != 1 || repo.Root != r.Path("inner") {
		t.Errorf("outer %+v, inner %+v at %s", outer.Uncommitted, inner.Uncommitted, repo.Root)
	}
}

func TestSubmoduleCountsByItsContent(t *testing.T) {
	t.Parallel()
	r := gittest.New(t, project)
	r.Git("submodule", "--quiet", "add", gittest.New(t, files{"s.txt": "s\n"}).Dir, "sub")
	r.Commit(nil)
	repo, clean := snapshotOf(t, r.Dir)
	r.Write(files{"sub/s.txt": "edited\n"})
	_, edited := snapshotOf(t, r.Dir)
	gittest.At(t, r.Path("sub")).Commit(nil)
	_, committed := snapshotOf(t, r.Dir)

	if got := repo.Differing(t.Context(), clean.Files, edited.Files); !cmp.Equal(got, []string{"sub"}) {
		t.Errorf("an edit in the submodule changes %v", got)
	}
	if got := repo.Differing(t.Context(), edited.Files, committed.Files); len(got) > 0 {
		t.Errorf("committing it changes %v", got)
	}

	dir := filepath.Join(t.TempDir(), "copy")
	if err := repo.Export(t.Context(), clean.Commit, dir); err != nil {
		t.Fatal(err)
	}
	if _, exported := snapshotOf(t, dir); exported.Hash != clean.Hash || contentsUnder(t, dir)[filepath.Join(dir, "sub", "s.txt")] != "s\n" {
		t.Errorf("the export differs from the commit: %+v", exported.Uncommitted)
	}
}

func TestOpenOutsideARepository(t *testing.T) {
	t.Parallel()
	if _, err := git.Open(t.Context(), t.TempDir()); !errors.Is(err, git.ErrNoRepository) {
		t.Errorf("got %v", err)
	}
}
