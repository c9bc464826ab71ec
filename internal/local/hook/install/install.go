// Package install adds greenproof's hooks to a project's settings for an agent.
package install

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/local/hook/agent"
	"github.com/greenproof/greenproof/internal/read/text"
)

// Outcome is what became of the settings file.
type Outcome string

// The outcomes.
const (
	Created  Outcome = "created"
	Extended Outcome = "extended"
	Kept     Outcome = "kept"
)

// Result is what Hooks did.
type Result struct {
	Outcome Outcome
	// SwitchedOff is set when the file itself keeps all its hooks from running.
	SwitchedOff bool
}

// Hooks gives the repository at root the hooks that it lacks. After an error the file is as it was.
func Hooks(root string, a *agent.Agent) (Result, error) {
	path, err := resolve(root, a.Settings.Path)
	if err != nil {
		return Result{}, err
	}
	before, err := load(path)
	created := errors.Is(err, fs.ErrNotExist)
	if err != nil && !created {
		return Result{}, err
	}
	file, err := merge(before, a.Settings)
	if err != nil {
		return Result{}, fmt.Errorf("%s was left as it is: %w", a.Settings.Path, err)
	}
	result := Result{Outcome: Extended, SwitchedOff: file.switchedOff()}
	switch {
	case !file.changed:
		result.Outcome = Kept
		return result, nil
	case created:
		result.Outcome = Created
	}
	return result, replace(path, file.Pack())
}

// Wanting returns the agents that the repository at root shows signs of, and has not given all the hooks.
func Wanting(root string) []*agent.Agent {
	return list.Filter(agent.All, func(a *agent.Agent) bool {
		used := slices.ContainsFunc(a.Settings.Signs, func(sign string) bool {
			_, err := os.Lstat(filepath.Join(root, sign))
			return err == nil
		})
		// A file that cannot be read holds no hooks.
		content, _ := load(filepath.Join(root, a.Settings.Path))
		file, err := merge(content, a.Settings)
		return used && (err != nil || file.changed)
	})
}

// resolve follows links, so that one stays a link. It refuses to leave the
// repository: settings that are kept elsewhere serve other projects too.
func resolve(root, name string) (string, error) {
	path, missing := filepath.Join(root, name), ""
	for _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist); _, err = os.Lstat(path) {
		path, missing = filepath.Dir(path), filepath.Join(filepath.Base(path), missing)
	}
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", fmt.Errorf("cannot open %s: %w", name, err)
	}
	if rel, err := filepath.Rel(root, path); err != nil || !filepath.IsLocal(rel) {
		return "", fmt.Errorf("%s leads out of the repository, to %s; replace the link with a copy, and run this again", name, path)
	}
	return filepath.Join(path, missing), nil
}

// load returns the file as UTF-8 without a byte order mark, which is all that the agents read.
func load(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(text.Decode(bytes.NewReader(content)))
}

// replace writes beside the file and renames, so that a full disk loses nothing.
func replace(path string, content []byte) error {
	var mode fs.FileMode
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	draft := path + ".greenproof"
	err := os.WriteFile(draft, content, cmp.Or(mode, 0o644))
	if err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		// It may never have been made.
		_ = os.Remove(draft)
	}
	return err
}
