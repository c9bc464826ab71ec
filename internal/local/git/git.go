// Package git reads a checkout through the git command. It never writes to the
// checkout's index, objects, references or list of worktrees.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// ErrNoRepository means that a folder lies in no git checkout.
var ErrNoRepository = errors.New("not in a git repository")

// Repo is one checkout: a main worktree, a linked one or a submodule.
type Repo struct {
	// Root is absolute and free of symbolic links.
	Root string

	objectFormat string
	// commonDir is the .git folder that all worktrees share.
	commonDir string
}

// Open finds the checkout that dir lies in.
func Open(ctx context.Context, dir string) (*Repo, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	out, err := call{dir: dir}.run(ctx, "rev-parse", "--show-toplevel", "--show-object-format", "--git-common-dir")
	if err != nil {
		if strings.Contains(err.Error(), "not a git repository") {
			return nil, fmt.Errorf("%s is %w", dir, ErrNoRepository)
		}
		return nil, err
	}
	lines := strings.Split(strings.TrimSuffix(out, "\n"), "\n")
	if len(lines) != 3 {
		return nil, fmt.Errorf("%s is %w with a working tree", dir, ErrNoRepository)
	}
	r := &Repo{Root: filepath.Clean(lines[0]), objectFormat: lines[1], commonDir: filepath.Clean(lines[2])}
	if !filepath.IsAbs(r.commonDir) {
		r.commonDir = filepath.Join(dir, r.commonDir)
	}
	return r, nil
}

// Abs returns the place on disk of a path in the repository.
func (r *Repo) Abs(path string) string { return filepath.Join(r.Root, filepath.FromSlash(path)) }

// Rel returns the path in the repository of a place on disk, if it lies there.
func (r *Repo) Rel(abs string) (string, bool) {
	if dir, err := filepath.EvalSymlinks(filepath.Dir(abs)); err == nil {
		abs = filepath.Join(dir, filepath.Base(abs))
	}
	rel, err := filepath.Rel(r.Root, abs)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// Private returns a place in the .git folder, which no commit and no status shows.
func (r *Repo) Private(name string) string { return filepath.Join(r.commonDir, name) }

// Exclude hides a pattern from git status without touching a tracked file.
func (r *Repo) Exclude(pattern string) error {
	path := filepath.Join(r.commonDir, "info", "exclude")
	// A file that is there but unreadable fails below.
	content, _ := os.ReadFile(path)
	if slices.Contains(strings.Fields(string(content)), pattern) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString("\n" + pattern + "\n")
	return errors.Join(err, file.Close())
}

// Parents returns a commit's parents. They come from the object itself, because
// a shallow clone hides them from every other command.
func (r *Repo) Parents(ctx context.Context, commit string) ([]string, error) {
	out, err := r.run(ctx, "cat-file", "commit", commit)
	header, _, _ := strings.Cut(out, "\n\n")
	var parents []string
	for line := range strings.SplitSeq(header, "\n") {
		if parent, ok := strings.CutPrefix(line, "parent "); ok {
			parents = append(parents, parent)
		}
	}
	return parents, err
}

// submodule opens the checkout at a path, unless it was never initialised.
func (r *Repo) submodule(ctx context.Context, path string) (*Repo, bool) {
	if _, err := os.Lstat(filepath.Join(r.Abs(path), ".git")); err != nil {
		return nil, false
	}
	sub, err := Open(ctx, r.Abs(path))
	return sub, err == nil && sub.Root != r.Root
}

// WithoutRepository drops the variables by which git points its hooks at one
// repository, so that a folder alone decides which one is meant.
func WithoutRepository(environ []string) []string {
	return slices.DeleteFunc(slices.Clone(environ), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}, name)
	})
}

func (r *Repo) run(ctx context.Context, args ...string) (string, error) {
	return call{dir: r.Root}.run(ctx, args...)
}

// call is the setting of one git command.
type call struct {
	dir   string
	env   []string
	stdin string
}

func (c call) run(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = c.dir
	cmd.Env = slices.Concat(WithoutRepository(os.Environ()), []string{"GIT_OPTIONAL_LOCKS=0", "LC_ALL=C"}, c.env)
	if c.stdin != "" {
		cmd.Stdin = strings.NewReader(c.stdin)
	}
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		if cause := strings.TrimSpace(stderr.String()); cause != "" {
			return "", fmt.Errorf("git %s: %s (%w)", args[0], cause, err)
		}
		return "", fmt.Errorf("git %s: %w", args[0], err)
	}
	return stdout.String(), nil
}

// records splits the output of a command that was given -z.
func records(out string) []string {
	if out == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
}
