package cli

import (
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/greenproof/greenproof/internal/local/receipt"
	"github.com/greenproof/greenproof/internal/local/record"
)

func (a *app) runCommand() *cobra.Command {
	var evidence string
	cmd := &cobra.Command{
		Use:   "run [--evidence DIR] -- CMD...",
		Short: "Run a command and leave a receipt",
		Long: "Run a command and leave a receipt of it for 'greenproof verify' and the gate.\n\n" +
			"Output, standard input, signals and the exit code pass through.",
		Example: "  greenproof run -- make test\n  greenproof run -- sh -c 'make build && ./scripts/test'",
		RunE: func(cmd *cobra.Command, args []string) error {
			// Little is allocated, and collecting it would delay the command.
			debug.SetGCPercent(400)
			command, err := a.userCommand(args)
			if err != nil {
				return err
			}
			signals := record.CatchSignals()
			defer signals.Release()
			result, err := a.recorder(evidence, signals).Run(cmd.Context(), command)
			a.tellWrites(result.Wrote)
			a.exitCode = result.Code
			return err
		},
	}
	evidenceFlag(cmd, &evidence)
	takesCommand(cmd)
	return cmd
}

func (a *app) tellWrites(writes []receipt.Write) {
	const shown = 5
	var paths []string
	advice := ""
	for _, write := range writes {
		if write.Effect != receipt.ByProduct {
			paths = append(paths, write.Path)
		}
		if write.Effect == receipt.Rewritten {
			advice = "; run it again to test the code as it is now"
		}
	}
	if len(paths) > shown {
		paths = append(paths[:shown], fmt.Sprintf("and %d more", len(paths)-shown))
	}
	if len(paths) > 0 {
		a.progress("the command changed the working tree (%s)%s", strings.Join(paths, ", "), advice)
	}
}
