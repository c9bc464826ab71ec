package prove

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/local/git"
	"github.com/greenproof/greenproof/internal/local/record"
)

// sandbox is a throw-away copy of a checkout.
type sandbox struct {
	repo *git.Repo
	base string
	// scratch is the temporary folder, and root the copy inside it.
	scratch, root string
	// origin matches the checkout's path in a text.
	origin *regexp.Regexp
	tell   func(format string, args ...any)
	// ignored holds the ignored files that were copied, and unbuilt the build outputs that were not.
	ignored, unbuilt []string
	// installed holds the folders of installed packages that were linked.
	installed []string
}

func newSandbox(repo *git.Repo, base string, tell func(string, ...any)) (*sandbox, error) {
	temp, err := filepath.EvalSymlinks(os.TempDir())
	if err != nil {
		return nil, err
	}
	if _, inside := repo.Rel(temp); inside {
		return nil, fmt.Errorf("the temporary folder %s lies inside the repository; point TMPDIR elsewhere", temp)
	}
	scratch, err := os.MkdirTemp(temp, "greenproof-prove-")
	if err != nil {
		return nil, err
	}
	box := &sandbox{repo: repo, base: base, scratch: scratch, tell: tell}
	// Some tools name a project after its folder.
	box.root = filepath.Join(scratch, "checkout", filepath.Base(repo.Root))
	box.origin = pathPattern(spellings(repo))
	return box, nil
}

// spellings returns the checkout's path, also as the user's shell reached it.
func spellings(repo *git.Repo) []string {
	paths := []string{repo.Root, filepath.ToSlash(repo.Root)}
	// Without a working directory there is no other spelling.
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if target, err := filepath.EvalSymlinks(dir); err == nil && target == repo.Root {
			paths = append(paths, dir)
		}
	}
	return paths
}

// pathPattern matches any of the paths, but not a longer path that begins or ends like one.
func pathPattern(paths []string) *regexp.Regexp {
	for i, path := range paths {
		paths[i] = regexp.QuoteMeta(path)
	}
	return regexp.MustCompile(`(^|[^\w.~-]|\s-\w|^-\w)(?:` + strings.Join(paths, "|") + `)($|[^\w.+@~-])`)
}

// relocate points every mention of the checkout at the sandbox.
func (s *sandbox) relocate(text string) string {
	replacement := "${1}" + strings.ReplaceAll(filepath.ToSlash(s.root), "$", "$$") + "${2}"
	// One match takes the separator that the next would start with, as in "root:root".
	return s.origin.ReplaceAllString(s.origin.ReplaceAllString(text, replacement), replacement)
}

// build makes the sandbox anew: the base commit, these paths as they are in the
// working tree, and the ignored files that a command may need.
func (s *sandbox) build(ctx context.Context, work *git.Snapshot, paths []string) error {
	if err := removeAll(s.root); err != nil {
		return err
	}
	if err := s.repo.Export(ctx, s.base, s.root); err != nil {
		return err
	}
	s.ignored, s.unbuilt, s.installed = nil, nil, nil
	copier := &copier{sandbox: s, room: maxIgnoredBytes}
	if err := copier.relinkAll(); err != nil {
		return err
	}
	// Removing comes first, because a file may have taken a folder's place.
	for _, path := range paths {
		if err := s.removeInside(path); err != nil {
			return err
		}
	}
	for _, path := range paths {
		if _, there := work.Files[path]; there {
			if err := copier.copyWork(path); err != nil {
				return err
			}
		}
	}
	return copier.copyIgnored(work.Ignored)
}

func (s *sandbox) place(path string) string { return filepath.Join(s.root, filepath.FromSlash(path)) }

// reachable reports whether only real folders lead to the path in the sandbox.
// Through a symbolic link, a write could land anywhere.
func (s *sandbox) reachable(path string) bool {
	for dir := filepath.Dir(s.place(path)); dir != s.root; dir = filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err == nil && !info.IsDir() {
			return false
		}
	}
	return true
}

func (s *sandbox) removeInside(path string) error {
	if !s.reachable(path) {
		return nil
	}
	if err := os.RemoveAll(s.place(path)); err != nil {
		return err
	}
	// git leaves no empty folder behind, and one may be imported.
	for dir := filepath.Dir(s.place(path)); dir != s.root && os.Remove(dir) == nil; {
		dir = filepath.Dir(dir)
	}
	return nil
}

// adopt returns the command as it must be started to stay inside the sandbox.
func (s *sandbox) adopt(command record.Command) (record.Command, error) {
	dir, err := filepath.EvalSymlinks(command.Dir)
	if err != nil {
		return command, err
	}
	rel, _ := s.repo.Rel(dir)
	command.Dir, command.Stdin = s.place(rel), nil
	command.Argv, command.Env = slices.Clone(command.Argv), git.WithoutRepository(command.Env)
	for _, texts := range [][]string{command.Argv, command.Env} {
		for i, text := range texts {
			texts[i] = s.relocate(text)
		}
	}

	variables := map[string]string{"PWD": command.Dir, "GREENPROOF_CHECKOUT": s.repo.Root, "GREENPROOF_SANDBOX": s.root}
	err = os.MkdirAll(command.Dir, 0o777)
	for _, preload := range known.Preloads {
		folder := filepath.Join(s.scratch, preload.Variable)
		err = errors.Join(err, writeNew(filepath.Join(folder, preload.Name), strings.NewReader(preload.Content), 0o666))
		variables[preload.Variable] = strings.TrimSuffix(folder+string(filepath.ListSeparator)+command.Getenv(preload.Variable), string(filepath.ListSeparator))
	}
	command.Env = withVariables(command.Env, variables)
	return command, err
}

func withVariables(environ []string, variables map[string]string) []string {
	environ = slices.DeleteFunc(environ, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		_, replaced := variables[name]
		return replaced
	})
	for name, value := range variables {
		environ = append(environ, name+"="+value)
	}
	return environ
}

func (s *sandbox) remove() error { return removeAll(s.scratch) }

// removeAll also removes the read-only folders that some tools leave.
func removeAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	// Whatever cannot be opened up is reported by the second try.
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}
