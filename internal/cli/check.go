package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/greenproof/greenproof/internal/gate"
	"github.com/greenproof/greenproof/internal/gate/collect"
	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/gate/publish"
)

type checkFlags struct {
	repo    string
	request collect.Request
	options gate.Options
	post    bool
	last    int
}

func (a *app) checkCommand() *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "check [PR-URL]",
		Short: "Judge a pull request or commit on GitHub",
		Long: "Judge a pull request or commit on GitHub, from the logs and artifacts of its own runs.\n" +
			"It needs no checkout, and writes nothing without --post.\n\n" +
			"The token comes from GITHUB_TOKEN or GH_TOKEN, and the API's address from GITHUB_API_URL.",
		Example: "  greenproof check https://github.com/OWNER/NAME/pull/7\n" +
			"  greenproof check --repo OWNER/NAME --sha \"$(git rev-parse HEAD)\" --wait 20m\n" +
			"  greenproof check --repo OWNER/NAME --last 20",
		Args: cobra.MaximumNArgs(1),
	}
	cmd.Flags().StringVar(&flags.repo, "repo", "", "the repository, as `OWNER/NAME` (default $GITHUB_REPOSITORY)")
	cmd.Flags().IntVar(&flags.request.Pull, "pr", 0, "the pull request's `number`")
	cmd.Flags().StringVar(&flags.request.SHA, "sha", "", "the commit's full or short `SHA`")
	cmd.Flags().DurationVar(&flags.options.Wait, "wait", 0, "how long to wait for CI, such as 90s or 20m")
	cmd.Flags().BoolVar(&flags.post, "post", false, "post the status, the check run and the comment")
	cmd.Flags().StringVar(&flags.options.PolicyFile, "policy", "", "a local `file` to use in place of the base branch's policy")
	cmd.Flags().IntVar(&flags.last, "last", 0, "judge the last `N` merged pull requests, and print a table")
	output := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		connection := github.FromEnv(a.Getenv)
		connection.Progress = a.progress
		if err := flags.settle(cmd, args, &connection); err != nil {
			return err
		}
		if flags.post {
			connection.Reserve, connection.Patience = publish.Reserve, github.Unattended(flags.options.Wait)
		} else if flags.options.Wait > 0 {
			connection.Patience = github.Unattended(flags.options.Wait)
		}
		client, err := github.New(connection)
		if err != nil {
			return err
		}
		flags.options.Self, flags.options.Progress = collect.SelfFromEnv(a.Getenv), a.progress
		if flags.post {
			flags.options.Post = &publish.Options{Comment: true}
		}
		ctx, stop := interruptible(cmd.Context())
		defer stop()
		if flags.last > 0 {
			return a.checkLast(ctx, client, flags, *output)
		}
		result, err := gate.Run(ctx, client, flags.request, flags.options)
		if err != nil {
			return err
		}
		return a.conclude(result.Report, *output)
	}
	return cmd
}

// settle makes one request of the address, the flags and the environment.
func (f *checkFlags) settle(cmd *cobra.Command, args []string, connection *github.Options) error {
	switch {
	case cmd.Flags().Changed("pr") && f.request.Pull <= 0:
		return fmt.Errorf("--pr takes a pull request's number, not %d", f.request.Pull)
	case cmd.Flags().Changed("sha") && strings.TrimSpace(f.request.SHA) == "":
		return errors.New("--sha is empty")
	case f.options.Wait < 0:
		return errors.New("--wait cannot be negative")
	case cmd.Flags().Changed("last") && f.last <= 0:
		return fmt.Errorf("--last takes a number of pull requests, not %d", f.last)
	case f.last > 0 && (len(args) > 0 || slices.ContainsFunc([]string{"pr", "sha", "post", "wait"}, cmd.Flags().Changed)):
		return errors.New("--last only reads merged pull requests; it takes no address, --pr, --sha, --post or --wait")
	}
	if len(args) == 1 {
		if err := f.follow(args[0], connection.APIURL); err != nil {
			return err
		}
	}
	if f.repo != "" {
		connection.Repo = f.repo
	}
	switch {
	case f.request.Pull == 0 && f.request.SHA == "" && f.last == 0:
		return errors.New("name what to check: a pull request's address, --pr, --sha or --last")
	case connection.Repo == "":
		return errors.New("name the repository with --repo OWNER/NAME or GITHUB_REPOSITORY")
	default:
		return nil
	}
}

// follow takes the repository and number from an address, but never the API's
// host: an address that someone pasted must not decide where the token goes.
func (f *checkFlags) follow(address, apiURL string) error {
	link, err := collect.ParseLink(address)
	switch {
	case err != nil:
		return fmt.Errorf("%w; give a number with --pr, or a commit with --sha", err)
	case f.repo != "" && !strings.EqualFold(f.repo, link.Repo) || f.request.Pull != 0 && f.request.Pull != link.Pull:
		return fmt.Errorf("the address names %s#%d, and the flags name another pull request", link.Repo, link.Pull)
	case apiURL == "" && strings.TrimPrefix(strings.ToLower(link.Host), "www.") != "github.com":
		return fmt.Errorf("the pull request is on %s; set GITHUB_API_URL, such as https://%[1]s/api/v3", link.Host)
	}
	f.repo, f.request.Pull = link.Repo, link.Pull
	return nil
}
