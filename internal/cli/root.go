// Package cli is the command line: one file per command, each of which parses
// flags, calls the package that does the work, and prints.
package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/greenproof/greenproof/internal/render"
	"github.com/greenproof/greenproof/internal/report"
)

// Process is the outside world as a command sees it.
type Process struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string
}

// The exit codes.
const (
	exitPass    = 0
	exitError   = 1
	exitFail    = 2
	exitPending = 3
)

// app is the state of one invocation. A command returns an error only when it
// could not do its job; a verdict goes into exitCode.
type app struct {
	Process
	exitCode int
}

// Main runs the command line and returns the exit code.
func Main(args []string, process Process) int {
	a := &app{Process: process}
	root := &cobra.Command{
		Use:   "greenproof",
		Short: "Accept a green test result only on evidence",
		Long: "greenproof accepts a green test result only on evidence.\n\n" +
			"Exit codes: 0 pass, 2 fail, 3 pending, 1 greenproof could not do its job.",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(
		a.actionCommand(),
		a.checkCommand(),
		a.claimsCommand(),
		a.demoCommand(),
		a.explainCommand(),
		a.hookCommand(),
		a.initCommand(),
		a.landedCommand(),
		a.liveCommand(),
		a.pinCommand(),
		a.proveCommand(),
		a.readCommand(),
		a.receiptsCommand(),
		a.runCommand(),
		a.verifyCommand(),
	)
	root.SetArgs(args)
	root.SetIn(a.Stdin)
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see '%s --help'", err, cmd.CommandPath())
	})
	if err := root.ExecuteContext(context.Background()); err != nil {
		a.progress("%v", err)
		return exitError
	}
	return a.exitCode
}

// progress writes one message to standard error.
func (a *app) progress(format string, args ...any) {
	// There is nowhere left to report that standard error failed.
	_, _ = fmt.Fprintln(a.Stderr, "greenproof:", render.Inert(fmt.Sprintf(format, args...)))
}

func exitCodeOf(verdict report.Verdict) int {
	switch verdict {
	case report.Pass:
		return exitPass
	case report.Pending:
		return exitPending
	default:
		return exitFail
	}
}
