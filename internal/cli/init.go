package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/greenproof/greenproof/internal/cli/scaffold"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/local/git"
	"github.com/greenproof/greenproof/internal/render"
)

var actionReference = lazyre.New(`^(?:\./[\w./-]*|[\w.-]+/[\w./-]+@[\w./+-]+)$`)

func (a *app) initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Set greenproof up in this repository",
		Long: "Writes the gate's workflow, a commented policy, the pull request template and a\n" +
			"section of AGENTS.md, and says what the gate will learn from the test workflows.\n" +
			"With a token in GITHUB_TOKEN or GH_TOKEN, it also tries the gate on the last merged\n" +
			"pull requests. It overwrites nothing and posts nothing, so run it as often as you like.\n\n" +
			"With --hook it only adds greenproof's hooks to a coding agent's settings.",
		Example: "  greenproof init\n  greenproof init --hook claude",
		Args:    cobra.NoArgs,
	}
	action := cmd.Flags().String("action", scaffold.Home+"@"+cmp.Or(release, "main"), "the action that the workflow uses")
	agents := hookFlag(cmd)
	var past pastFlags
	cmd.Flags().StringVar(&past.repo, "repo", "", "the repository, as `OWNER/NAME` (default $GITHUB_REPOSITORY, or the git remote)")
	cmd.Flags().UintVar(&past.last, "last", 10, "with a token, try the gate on the last `N` merged pull requests")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if !actionReference.MatchString(*action) {
			return fmt.Errorf("--action must look like OWNER/greenproof@REF, not %q", *action)
		}
		repository, err := git.Open(cmd.Context(), ".")
		if err != nil {
			return err
		}
		if cmd.Flags().Changed("hook") {
			return a.installHooks(repository.Root, *agents)
		}
		return a.adopt(cmd.Context(), repository, *action, past)
	}
	return cmd
}

// adopt prints what it wrote even when it ends in an error.
func (a *app) adopt(ctx context.Context, repository *git.Repo, action string, past pastFlags) error {
	result, err := scaffold.Init(repository.Root, action)
	var out strings.Builder
	for _, file := range result.Files {
		fmt.Fprintf(&out, "%-8s %s\n", file.Outcome, file.Path)
	}
	for _, note := range result.Notes {
		fmt.Fprintf(&out, "\n%s\n", note)
	}
	if err == nil {
		out.WriteString(result.Survey.String())
	}
	if _, printErr := io.WriteString(a.Stdout, render.Inert(out.String())); err != nil || printErr != nil {
		return errors.Join(err, printErr)
	}
	tried := a.tryOnPast(ctx, repository, past)
	_, err = io.WriteString(a.Stdout, tried.text+nextSteps(result.Survey, tried)+hookOffer(repository.Root))
	return err
}
