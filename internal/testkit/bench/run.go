package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// benchRun measures what recording adds to a command that does nothing.
func benchRun(b *bench) error {
	dir := filepath.Join(b.dir, "repository")
	if err := makeRepository(dir, 10_000); err != nil {
		return err
	}
	bare, err := b.measure(process{name: "true", argv: []string{"true"}, dir: dir})
	if err != nil {
		return err
	}
	// Recording looks at the tree before and after, so two of these are its floor.
	if _, err := b.measure(process{name: "git status in 10,000 files", argv: []string{"git", "status", "--porcelain", "--untracked-files=all"}, dir: dir}); err != nil {
		return err
	}
	recorded, err := b.measure(process{name: "greenproof: run -- true in 10,000 files", argv: []string{b.greenproof, "run", "--", "true"}, dir: dir})
	if err != nil {
		return err
	}
	b.atMost("run in 10,000 files: wall ms added", float64(recorded.wall-bare.wall)/float64(time.Millisecond), 100)
	return nil
}

// makeRepository commits this many files, and leaves some work uncommitted.
func makeRepository(dir string, files int) error {
	fmt.Fprintln(os.Stderr, "writing", filepath.Base(dir))
	// git reads a file again for as long as it is no older than the index.
	past := time.Now().Add(-time.Hour)
	write := func(name, content string) error {
		path := filepath.Join(dir, name)
		return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644), os.Chtimes(path, past, past))
	}
	if err := errors.Join(os.RemoveAll(dir), write(".gitignore", "node_modules/\n")); err != nil {
		return err
	}
	for i := range files {
		if err := write(fmt.Sprintf("packages/p%d/src/d%d/file%d.js", i/500, i/20, i), fmt.Sprintln("export const n =", i)); err != nil {
			return err
		}
	}
	if err := runGit(dir, []string{"init", "-q"}, []string{"add", "."}, []string{"commit", "-qm", "Add the packages"}); err != nil {
		return err
	}
	return errors.Join(write("packages/p0/src/d0/file0.js", "edited"), write("packages/p0/new.js", "new"), write("node_modules/x/index.js", ""))
}

// runGit runs one command after another, whatever the user's own settings.
func runGit(dir string, commands ...[]string) error {
	settings := []string{"-C", dir, "-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "commit.gpgsign=false", "-c", "gc.auto=0"}
	for _, args := range commands {
		if output, err := exec.Command("git", slices.Concat(settings, args)...).CombinedOutput(); err != nil {
			return fmt.Errorf("git %v: %w\n%s", args, err, output)
		}
	}
	return nil
}
