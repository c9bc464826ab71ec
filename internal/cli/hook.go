package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/greenproof/greenproof/internal/local/hook"
	"github.com/greenproof/greenproof/internal/local/hook/agent"
	"github.com/greenproof/greenproof/internal/read/text"
)

func (a *app) hookCommand() *cobra.Command {
	var plain bool
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Record a coding agent's test runs, and send it back when it claims more than they show",
		Long: "The hook that 'greenproof init --hook AGENT' installs. It reads the agent's event on standard input.\n\n" +
			"Around a test command it leaves a receipt, and prints nothing. When the agent stops, it holds the last\n" +
			"message against 'greenproof verify' and sends the agent back, at most once a turn.",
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
			if err := a.readClaim("-", request); err != nil {
				return err
			}
		}
		h := hook.Hook{Verify: *request, Recorder: a.recorder(request.Evidence, nil), Env: os.Environ()}
		if plain {
			return a.hookMessage(cmd, h, request.Claim)
		}
		return a.hookEvent(cmd, h)
	}
	return cmd
}

func (a *app) hookEvent(cmd *cobra.Command, h hook.Hook) error {
	event, err := agent.Read(text.Decode(a.Stdin))
	if errors.Is(err, agent.ErrUnknownEvent) {
		// Some agents refuse a tool call when its hook fails.
		a.progress("%v", err)
		return nil
	} else if err != nil {
		return err
	}
	reply, err := h.Handle(cmd.Context(), event)
	if err != nil {
		return err
	}
	return event.Agent.Answer(reply, agent.Streams{Out: a.Stdout, Err: a.Stderr})
}

func (a *app) hookMessage(cmd *cobra.Command, h hook.Hook, message string) error {
	reply, err := h.Plain(cmd.Context(), message)
	switch {
	case reply.SendBack != "":
		a.exitCode = exitFail
		_, err = io.WriteString(a.Stderr, reply.SendBack)
	case reply.Tell != "":
		_, err = fmt.Fprintln(a.Stderr, reply.Tell)
	}
	return err
}
