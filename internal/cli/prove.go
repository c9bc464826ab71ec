package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/local/prove"
	"github.com/greenproof/greenproof/internal/local/record"
	"github.com/greenproof/greenproof/internal/render"
)

func (a *app) proveCommand() *cobra.Command {
	var folder, base string
	cmd := &cobra.Command{
		Use:   "prove [--base REF] [--evidence DIR] -- CMD...",
		Short: "Show that a command fails before the change and passes after it",
		Long: "Run a command on the base code with the change's tests, then on the change, and leave a receipt.\n" +
			"Both runs happen in a throw-away copy of the repository.\n\n" +
			"Exit codes: 0 proven, 2 never red or inconclusive, 1 greenproof could not do its job.",
		Example: "  greenproof prove -- make test\n  greenproof prove --base HEAD~1 -- ./scripts/test store",
		RunE: func(cmd *cobra.Command, args []string) error {
			command, err := a.userCommand(args)
			if err != nil {
				return err
			}
			signals := record.CatchSignals()
			defer signals.Release()
			proof, err := prove.Run(cmd.Context(), prove.Request{Recorder: a.recorder(folder, signals), Command: command, Base: base})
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
	baseFlag(cmd, &base)
	takesCommand(cmd)
	return cmd
}
