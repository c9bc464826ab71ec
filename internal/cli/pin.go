package cli

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/greenproof/greenproof/internal/description/prtemplate"
	"github.com/greenproof/greenproof/internal/local/git"
	"github.com/greenproof/greenproof/internal/local/prove"
	"github.com/greenproof/greenproof/internal/local/record"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/purpose/shell"
	"github.com/greenproof/greenproof/internal/render"
)

func (a *app) pinCommand() *cobra.Command {
	var evidence string
	cmd := &cobra.Command{
		Use:   "pin SCRIPT",
		Short: "Print the pull request template with a script's hash filled in",
		Long: "Print the pull request template with the SHA-256 of the script that reproduces the failure.\n" +
			"The hash is that of the file as git stores it, so a checkout with CRLF line endings gives the same one.\n" +
			"After 'greenproof prove', the test that it proved is filled in as the oracle.",
		Example: "  greenproof pin scripts/repro.sh",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("name the one script that reproduces the failure")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			block, err := a.pinnedTemplate(cmd.Context(), args[0], evidence)
			if err != nil {
				return err
			}
			_, err = io.WriteString(a.Stdout, render.Inert(block))
			return err
		},
	}
	evidenceFlag(cmd, &evidence)
	return cmd
}

func (a *app) pinnedTemplate(ctx context.Context, name, evidence string) (string, error) {
	script, err := os.ReadFile(name)
	if err != nil {
		return "", fmt.Errorf("cannot read the script: %w", err)
	}
	if len(bytes.TrimSpace(script)) == 0 {
		return "", fmt.Errorf("%s is empty; write the failing command into it first", name)
	}
	place, err := filepath.Abs(name)
	if err == nil {
		place, err = filepath.EvalSymlinks(place)
	}
	if err != nil {
		return "", fmt.Errorf("cannot locate the script: %w", err)
	}
	repo, err := git.Open(ctx, filepath.Dir(place))
	if errors.Is(err, git.ErrNoRepository) {
		a.progress("%s is not in a git repository; the gate accepts only a committed script", name)
		return prtemplate.Pinned(policy.Default().Template.Fields, prtemplate.HashOf(script), filepath.ToSlash(filepath.Clean(name))), nil
	}
	if err != nil {
		return "", err
	}
	path, _ := repo.Rel(place)
	if script, err = a.asStored(ctx, repo, path, script); err != nil {
		return "", err
	}
	chosen, err := policyInFile(repo.Abs(policy.DefaultPath))
	if errors.Is(err, fs.ErrNotExist) {
		chosen, err = policy.Default(), nil
	}
	if err != nil {
		return "", err
	}
	oracles, source, err := prove.Proven(ctx, repo, record.FolderOf(evidence, ".", repo), path)
	if len(oracles) > 0 {
		a.progress("the oracle is what 'greenproof prove -- %s' showed red, then green", shell.Quote(source.Argv))
	}
	return prtemplate.Pinned(chosen.Template.Fields, prtemplate.HashOf(script), path, oracles...), err
}

// asStored returns a file's bytes as a commit holds them, or will.
func (a *app) asStored(ctx context.Context, repo *git.Repo, path string, onDisk []byte) ([]byte, error) {
	snapshot, err := repo.Snapshot(ctx, func(other string) bool { return other != path })
	if err != nil {
		return nil, err
	}
	committed, err := repo.Manifest(ctx, snapshot.Commit)
	if err != nil {
		return nil, err
	}
	object := snapshot.Files[path].Object
	switch object {
	case "":
		return nil, fmt.Errorf("git ignores %s, so no commit will hold it; run 'git add -f' on it first", path)
	case committed[path].Object:
		return repo.Tree(snapshot.Commit).Read(ctx, path)
	}
	a.progress("%s is not committed as it is now; commit it unchanged, or the hash will not match", path)
	for _, content := range [][]byte{onDisk, bytes.ReplaceAll(onDisk, []byte("\r\n"), []byte("\n"))} {
		blob := append(fmt.Appendf(nil, "blob %d\x00", len(content)), content...)
		if object == fmt.Sprintf("%x", sha1.Sum(blob)) || object == fmt.Sprintf("%x", sha256.Sum256(blob)) {
			return content, nil
		}
	}
	return nil, fmt.Errorf("git rewrites %s when it stores it; commit it, then run this again", path)
}
