package cli

import (
	"cmp"
	"encoding/json"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/greenproof/greenproof/internal/description/claims"
	"github.com/greenproof/greenproof/internal/local/hook"
	"github.com/greenproof/greenproof/internal/local/verify"
	"github.com/greenproof/greenproof/internal/read/text"
	"github.com/greenproof/greenproof/internal/report"
)

func (a *app) hookCommand() *cobra.Command {
	var plain bool
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Send a coding agent back when it claims a green that verify refuses",
		Long: "A stop hook for coding agents. It reads Claude Code's Stop or SubagentStop JSON on standard input,\n" +
			"and answers with a decision to block when the final message claims a green that 'greenproof verify'\n" +
			"refuses. It blocks at most once a turn, and prints nothing otherwise.",
		Example: "  greenproof hook < event.json\n  echo 'All tests pass.' | greenproof hook --plain",
		Args:    cobra.NoArgs,
	}
	request := a.verifyFlags(cmd)
	cmd.Flags().BoolVar(&plain, "plain", false, "read the message itself; to refuse it, exit 2 with the reason on standard error")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if request.Dir, err = os.Getwd(); err != nil {
			return err
		}
		if plain {
			err = a.readClaim("-", request)
		} else {
			err = a.readStopEvent(request)
		}
		if err != nil || !claims.AssertsGreen(claims.Extract(request.Claim)) {
			return err
		}
		request.Tell = func(string, ...any) {}
		r, err := verify.Judge(cmd.Context(), *request)
		switch {
		case err != nil || r.Verdict == report.Pass:
			return err
		case plain:
			a.exitCode = exitFail
			_, err = io.WriteString(a.Stderr, hook.Reason(r))
			return err
		default:
			return json.NewEncoder(a.Stdout).Encode(hook.Block(r))
		}
	}
	return cmd
}

// readStopEvent leaves the claim empty when the agent may not be sent back.
func (a *app) readStopEvent(request *verify.Request) error {
	event, err := hook.ReadEvent(text.Decode(a.Stdin))
	if err != nil || !event.MayBlock() {
		return err
	}
	request.Dir = cmp.Or(event.Dir, request.Dir)
	request.Claim, err = event.FinalMessage()
	return err
}
