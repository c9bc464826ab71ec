package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

// clone is a checkout that may be moved from commit to commit.
type clone struct{ dir, command, logs string }

// commit is a tree, with what its tests printed.
type commit struct {
	files  fakehub.Files
	Output string
	Red    bool
}

func (c clone) git(args ...string) (string, error) {
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Stderr = c.dir, os.Stderr
	out, err := cmd.Output()
	return string(out), err
}

// history lists commits of the default branch, oldest first. A merge stands for its pull request.
func (c clone) history(n, skip int) ([]string, error) {
	out, err := c.git("log", "--reverse", "--first-parent", "--format=%H", fmt.Sprint("-", n), fmt.Sprint("--skip=", skip), "origin/HEAD")
	return strings.Fields(out), err
}

func (c clone) at(sha string) (commit, error) {
	if _, err := c.git("checkout", "--quiet", "--force", "--detach", sha); err != nil {
		return commit{}, err
	}
	names, err := c.git("ls-files", "-z")
	if err != nil {
		return commit{}, err
	}
	found := commit{files: fakehub.Files{}}
	for name := range strings.SplitSeq(names, "\x00") {
		// A submodule or a broken link has no content.
		if content, err := os.ReadFile(filepath.Join(c.dir, name)); err == nil {
			found.files[name] = string(content)
		}
	}
	if c.command == "" {
		return found, nil
	}
	return found, c.test(sha, &found)
}

func (c clone) test(sha string, into *commit) error {
	kept := filepath.Join(c.logs, sha+".json")
	if data, err := os.ReadFile(kept); err == nil {
		return json.Unmarshal(data, into)
	}
	cmd := exec.Command("sh", "-c", c.command)
	cmd.Dir = c.dir
	out, err := cmd.CombinedOutput()
	if _, into.Red = errors.AsType[*exec.ExitError](err); err != nil && !into.Red {
		return err
	}
	// The runner's checkout tells the gate where the repository's root is.
	into.Output = strings.ReplaceAll(string(out), c.dir, "/home/runner/work/demo/demo")
	if c.logs == "" {
		return nil
	}
	data, err := json.Marshal(into)
	if err != nil {
		return err
	}
	return os.WriteFile(kept, data, 0o600)
}
