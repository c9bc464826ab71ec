package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/local/prove"
	"github.com/greenproof/greenproof/internal/local/record"
	"github.com/greenproof/greenproof/internal/render"
)

func (a *app) proveCommand() *cobra.Command {
	var folder string
	var request prove.Request
	var timeout time.Duration
	cmd := &cobra.Command{
		Use:   "prove [--base REF] [--setup CMD] [--timeout D] [--evidence DIR] -- CMD...",
		Short: "Show that a command fails before the change and passes after it",
		Long: "Run a command on the base code with the change's tests, then on the change, and leave a receipt.\n" +
			"Both runs happen in a throw-away copy of the repository.\n\n" +
			"Exit codes: 0 proven, 2 never red or inconclusive, 1 greenproof could not do its job.",
		Example: "  greenproof prove -- make test\n  greenproof prove --base HEAD~1 -- ./scripts/test store\n" +
			"  greenproof prove --setup 'make build' --timeout 10m -- make test",
		RunE: func(cmd *cobra.Command, args []string) error {
			if timeout < 0 {
				return errors.New("--timeout cannot be negative")
			}
			command, err := a.userCommand(args)
			if err != nil {
				return err
			}
			signals := record.CatchSignals()
			defer signals.Release()
			command.Timeout = timeout
			request.Recorder, request.Command = a.recorder(folder, signals), command
			proof, err := prove.Run(cmd.Context(), request)
			if errors.Is(err, prove.ErrInterrupted) {
				a.progress("%v", err)
				a.exitCode = signals.ExitCode()
				return nil
			} else if err != nil {
				return err
			}
			if proof.Result != string(evidence.Proven) {
				a.exitCode = exitFail
			}
			_, err = fmt.Fprintln(a.Stdout, "\n"+render.Inert(prove.Summary(proof)))
			return err
		},
	}
	evidenceFlag(cmd, &folder)
	baseFlag(cmd, &request.Base)
	cmd.Flags().StringVar(&request.Setup, "setup", "", "run the shell command `CMD` first in each copy, to build or generate what the tests need")
	cmd.Flags().DurationVar(&timeout, "timeout", 0, "stop each run, and each set-up, after this long, such as 90s or 10m (default: no limit)")
	takesCommand(cmd)
	return cmd
}
