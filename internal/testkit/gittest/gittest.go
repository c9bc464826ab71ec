// Package gittest makes real git repositories for tests.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/local/git"
)

// Files holds contents by path. Content that starts with #! is made executable.
type Files map[string]string

// Repo is a checkout in a test's temporary folder.
type Repo struct {
	Dir string
	tb  testing.TB
}

// New returns a repository on the branch main. Given files, it commits them.
func New(tb testing.TB, files Files, initFlags ...string) *Repo {
	tb.Helper()
	r := At(tb, tb.TempDir())
	r.Git(append([]string{"init", "--quiet", "--initial-branch=main"}, initFlags...)...)
	if files != nil {
		r.Commit(files)
	}
	return r
}

// At returns the checkout, or the plain folder, that is already at dir.
func At(tb testing.TB, dir string) *Repo {
	tb.Helper()
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		tb.Fatal(err)
	}
	return &Repo{Dir: dir, tb: tb}
}

// Git runs git without the user's configuration, and returns its output.
func (r *Repo) Git(args ...string) string {
	r.tb.Helper()
	settings := []string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always", "-c", "gc.auto=0"}
	cmd := exec.Command("git", append(settings, args...)...)
	cmd.Dir = r.Dir
	cmd.Env = append(git.WithoutRepository(os.Environ()), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		r.tb.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, stderr.String())
	}
	return strings.TrimSpace(string(out))
}

// Path returns the place on disk of a path in the repository.
func (r *Repo) Path(path string) string { return filepath.Join(r.Dir, filepath.FromSlash(path)) }

// Write writes files without telling git.
func (r *Repo) Write(files Files) {
	r.tb.Helper()
	for path, content := range files {
		mode := os.FileMode(0o644)
		if strings.HasPrefix(content, "#!") {
			mode = 0o755
		}
		r.must(os.MkdirAll(filepath.Dir(r.Path(path)), 0o755))
		r.must(os.WriteFile(r.Path(path), []byte(content), mode))
	}
}

// Link makes a symbolic link, or skips the test where that is not allowed.
func (r *Repo) Link(path, target string) {
	r.tb.Helper()
	r.must(os.MkdirAll(filepath.Dir(r.Path(path)), 0o755))
	if err := os.Symlink(target, r.Path(path)); err != nil {
		r.tb.Skipf("needs symbolic links: %v", err)
	}
}

// Remove deletes a file or folder without telling git.
func (r *Repo) Remove(path string) {
	r.tb.Helper()
	r.must(os.RemoveAll(r.Path(path)))
}

// Commit writes the files, commits everything and returns the commit.
func (r *Repo) Commit(files Files) string {
	r.tb.Helper()
	r.Write(files)
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message=work")
	return r.Git("rev-parse", "HEAD")
}

// Clone returns a clone of the repository.
func (r *Repo) Clone(flags ...string) *Repo {
	r.tb.Helper()
	clone := At(r.tb, r.tb.TempDir())
	clone.Git(append([]string{"clone", "--quiet", "file://" + filepath.ToSlash(r.Dir), "."}, flags...)...)
	return clone
}

func (r *Repo) must(err error) {
	r.tb.Helper()
	if err != nil {
		r.tb.Fatal(err)
	}
}
