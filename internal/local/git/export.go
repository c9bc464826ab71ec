package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Export checks a commit out into dir, with the submodules that are at hand.
// The result is a repository of its own that borrows this one's objects, so
// that deleting the folder is all the cleaning up it needs.
func (r *Repo) Export(ctx context.Context, commit, dir string) error {
	if err := r.initBorrower(ctx, commit, dir); err != nil {
		return err
	}
	// This repository does the checkout, because only it knows its filters and
	// where a partial clone gets missing objects.
	checkout := call{dir: r.Root, env: []string{"GIT_INDEX_FILE=" + filepath.Join(dir, ".git", "index")}}
	if _, err := checkout.run(ctx, "--work-tree="+dir,
		"-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c", "core.fsmonitor=false",
		"-c", "core.hooksPath="+os.DevNull, "read-tree", "--reset", "-u", "--no-recurse-submodules", commit); err != nil {
		return err
	}
	files, err := r.Manifest(ctx, commit)
	if err != nil {
		return err
	}
	for path, entry := range files {
		if entry.Mode != modeSubmodule {
			continue
		}
		if sub, ok := r.submodule(ctx, path); ok {
			if err := sub.Export(ctx, entry.Object, filepath.Join(dir, filepath.FromSlash(path))); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Repo) initBorrower(ctx context.Context, commit, dir string) error {
	if _, err := r.run(ctx, "init", "--quiet", "--template=", "--object-format="+r.objectFormat, dir); err != nil {
		return err
	}
	files := map[string][]byte{
		"HEAD":                    []byte(commit + "\n"),
		"objects/info/alternates": []byte(filepath.ToSlash(filepath.Join(r.commonDir, "objects")) + "\n"),
	}
	for _, name := range []string{"shallow", "info/exclude"} {
		content, err := os.ReadFile(filepath.Join(r.commonDir, name))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		files[name] = content
	}
	for name, content := range files {
		path := filepath.Join(dir, ".git", name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, content, 0o666)); err != nil {
			return err
		}
	}
	return nil
}
