package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/greenproof/greenproof/internal/local/git"
	"github.com/greenproof/greenproof/internal/local/live"
	"github.com/greenproof/greenproof/internal/local/record"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/render"
)

func (a *app) liveCommand() *cobra.Command {
	var folder string
	var choice live.Choice
	cmd := &cobra.Command{
		Use:   "live [NAME...]",
		Short: "Run the policy's live scenarios and leave receipts",
		Long: "Run the policy's live scenarios against the real application, on a scratch datastore, and leave a\n" +
			"receipt for each scenario and backend. Without a name, all of them run.\n\n" +
			"Exit codes: 0 all passed, 2 one failed or is untested, 1 greenproof could not do its job.",
		Example: "  greenproof live\n  greenproof live save-todo --backend postgres\n  greenproof live --base origin/main",
	}
	evidenceFlag(cmd, &folder)
	cmd.Flags().StringSliceVar(&choice.Backends, "backend", nil, "run only on the backend `NAME`; may be repeated")
	cmd.Flags().StringVar(&choice.Base, "base", "", "take the scenarios from the policy at `REF`, as the gate does (default: the working tree's)")
	cmd.Flags().StringVar(&choice.PolicyFile, "policy", "", "take the scenarios from `FILE`")
	cmd.MarkFlagsMutuallyExclusive("base", "policy")
	output := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		dir, err := os.Getwd()
		if err != nil {
			return err
		}
		repo, err := git.Open(cmd.Context(), dir)
		if err != nil {
			return fmt.Errorf("scenarios are run in a git checkout: %w", err)
		}
		choice.Scenarios = args
		trials, err := choice.Trials(cmd.Context(), repo)
		if err != nil {
			return err
		}
		if folder != "" && !filepath.IsAbs(folder) {
			folder = filepath.Join(dir, folder)
		}
		signals := record.CatchSignals()
		defer signals.Release()
		return a.runTrials(cmd, &live.Runner{Recorder: a.recorder(folder, signals), Root: repo.Root, Env: os.Environ()}, trials, *output)
	}
	return cmd
}

func (a *app) runTrials(cmd *cobra.Command, runner *live.Runner, trials []policy.Trial, f format) error {
	var results []live.Result
	var outlines []render.Outline
	for _, trial := range trials {
		result, err := runner.Run(cmd.Context(), trial)
		if err != nil {
			return err
		}
		results, outlines = append(results, result), append(outlines, result.Outline())
		if !result.Passed() {
			a.exitCode = exitFail
		}
		if runner.Interrupted != "" {
			a.progress("interrupted by %s after %d of %d runs", runner.Interrupted, len(results), len(trials))
			a.exitCode = runner.Recorder.Signals.ExitCode()
			break
		}
	}
	return a.printOutlines(f, map[string]any{"passed": a.exitCode == exitPass, "scenarios": results}, outlines...)
}
