package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/local/git"
	"github.com/greenproof/greenproof/internal/local/landed"
)

var commitSHA = lazyre.New(`^[0-9a-f]{7,64}$`)

func (a *app) landedCommand() *cobra.Command {
	var on, repo string
	request := landed.Request{Progress: a.progress}
	cmd := &cobra.Command{
		Use:   "landed SHA --on [OWNER/REPO@]BRANCH",
		Short: "Succeed only when a change is really on a branch",
		Long: "Succeed only when a change is on a branch: as an ancestor, or as the same content after a squash,\n" +
			"a rebase or a relay. The head of a pull request stands for its whole change.\n" +
			"A branch without a repository is looked at in the clone that you are in, with no network.\n\n" +
			"Exit codes: 0 landed, 3 not there, 2 not there when the wait ended, 1 greenproof could not do its job.",
		Example: "  greenproof landed HEAD --on origin/main\n  greenproof landed 4f2a9c1 --on OWNER/NAME@main\n" +
			"  greenproof landed 4f2a9c1 --repo OWNER/NAME --on OWNER/MIRROR@release --wait 20m",
		Args: cobra.ExactArgs(1),
	}
	cmd.Flags().StringVar(&on, "on", "", "the branch to look at, as `OWNER/REPO@BRANCH` on GitHub, or as git names it in this clone")
	cmd.Flags().StringVar(&repo, "repo", "", "the repository that holds the commit, as `OWNER/NAME` (default $GITHUB_REPOSITORY, or that of --on)")
	cmd.Flags().DurationVar(&request.Wait, "wait", 0, "how long to wait for it, such as 90s or 20m")
	output := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if request.Wait < 0 {
			return errors.New("--wait cannot be negative")
		}
		request.SHA, request.Branch = strings.TrimSpace(args[0]), on
		var result landed.Result
		if on == "" || repo != "" || strings.Contains(on, "@") && !strings.Contains(on, "@{") {
			result, err = a.landedOnGitHub(cmd.Context(), request, repo)
		} else {
			result, err = landedInClone(cmd.Context(), request)
		}
		switch {
		case err != nil:
			return err
		case result.WaitEnded:
			a.exitCode = exitFail
		case !result.Landed:
			a.exitCode = exitPending
		}
		return a.printOutlines(*output, result, result.Outline())
	}
	return cmd
}

func (a *app) landedOnGitHub(ctx context.Context, request landed.Request, repo string) (landed.Result, error) {
	on, sha := request.Branch, request.SHA
	name, branch, _ := strings.Cut(on, "@")
	request.SHA, request.Branch = strings.ToLower(sha), strings.TrimPrefix(branch, "refs/heads/")
	switch {
	case name == "" || request.Branch == "":
		return landed.Result{}, fmt.Errorf("--on takes OWNER/REPO@BRANCH or, without --repo, a branch of this clone, not %q", on)
	case !commitSHA.MatchString(request.SHA):
		return landed.Result{}, fmt.Errorf("%q is not a commit's SHA; give at least 7 of its digits", sha)
	}
	connection := github.FromEnv(a.Getenv)
	connection.Progress, connection.Repo = a.progress, cmp.Or(repo, connection.Repo, name)
	source, err := github.New(connection)
	if err != nil {
		return landed.Result{}, err
	}
	connection.Repo = name
	target, err := github.New(connection)
	if err != nil {
		return landed.Result{}, err
	}
	return landed.OnGitHub(ctx, source, target, request)
}

func landedInClone(ctx context.Context, request landed.Request) (landed.Result, error) {
	dir, err := os.Getwd()
	if err != nil {
		return landed.Result{}, err
	}
	clone, err := git.Open(ctx, dir)
	if err != nil {
		return landed.Result{}, fmt.Errorf("--on takes OWNER/REPO@BRANCH, or a branch of the clone that you are in: %w", err)
	}
	return landed.InClone(ctx, clone, request)
}
