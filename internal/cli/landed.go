package cli

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/local/landed"
)

var commitSHA = regexp.MustCompile(`^[0-9a-f]{7,64}$`)

func (a *app) landedCommand() *cobra.Command {
	var on, repo string
	request := landed.Request{Progress: a.progress}
	cmd := &cobra.Command{
		Use:   "landed SHA --on OWNER/REPO@BRANCH",
		Short: "Succeed only when a change is really on a branch",
		Long: "Succeed only when a change is on a branch: as an ancestor, or as the same content after a squash,\n" +
			"a rebase or a relay. The head of a pull request stands for its whole change.\n\n" +
			"Exit codes: 0 landed, 3 not there, 2 not there when the wait ended, 1 greenproof could not do its job.",
		Example: "  greenproof landed 4f2a9c1 --on OWNER/NAME@main\n" +
			"  greenproof landed 4f2a9c1 --repo OWNER/NAME --on OWNER/MIRROR@release --wait 20m",
		Args: cobra.ExactArgs(1),
	}
	cmd.Flags().StringVar(&on, "on", "", "the branch to look at, as `OWNER/REPO@BRANCH`")
	cmd.Flags().StringVar(&repo, "repo", "", "the repository that holds the commit, as `OWNER/NAME` (default $GITHUB_REPOSITORY, or that of --on)")
	cmd.Flags().DurationVar(&request.Wait, "wait", 0, "how long to wait for it, such as 90s or 20m")
	output := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		target, branch, _ := strings.Cut(on, "@")
		request.SHA, request.Branch = strings.ToLower(strings.TrimSpace(args[0])), strings.TrimPrefix(branch, "refs/heads/")
		switch {
		case !commitSHA.MatchString(request.SHA):
			return fmt.Errorf("%q is not a commit's SHA; give at least 7 of its digits", args[0])
		case target == "" || request.Branch == "":
			return fmt.Errorf("--on takes OWNER/REPO@BRANCH, not %q", on)
		case request.Wait < 0:
			return errors.New("--wait cannot be negative")
		}
		connection := github.FromEnv(a.Getenv)
		connection.Progress, connection.Repo = a.progress, cmp.Or(repo, connection.Repo, target)
		if request.Source, err = github.New(connection); err != nil {
			return err
		}
		connection.Repo = target
		if request.Target, err = github.New(connection); err != nil {
			return err
		}
		result, err := landed.Await(cmd.Context(), request)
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
