package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/greenproof/greenproof/internal/local/receipt"
	"github.com/greenproof/greenproof/internal/local/record"
)

// evidenceFlag adds --evidence to a command.
func evidenceFlag(cmd *cobra.Command, folder *string) {
	cmd.Flags().StringVar(folder, "evidence", "", "keep receipts in `DIR` (default: "+receipt.DefaultFolder+" in the repository's root)")
	cobra.CheckErr(cmd.MarkFlagDirname("evidence"))
}

// takesCommand makes everything from the first argument on the user's command.
func takesCommand(cmd *cobra.Command) {
	cmd.Flags().SetInterspersed(false)
	cmd.DisableFlagsInUseLine = true
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return fmt.Errorf("no command given; for example: %s -- make test", cmd.CommandPath())
		}
		return nil
	}
}

// userCommand is argv as the user's shell would have started it.
func (a *app) userCommand(argv []string) (record.Command, error) {
	dir, err := os.Getwd()
	return record.Command{Argv: argv, Dir: dir, Env: os.Environ(), Stdin: a.Stdin, Stdout: a.Stdout, Stderr: a.Stderr}, err
}

func (a *app) recorder(evidence string, signals *record.Signals) record.Recorder {
	return record.Recorder{Evidence: evidence, Version: version(), Signals: signals, Tell: a.progress}
}
