package cli

import (
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/greenproof/greenproof/internal/render"
	"github.com/greenproof/greenproof/internal/report"
)

// format is the value of --format.
type format string

const (
	formatText     format = "text"
	formatJSON     format = "json"
	formatMarkdown format = "markdown"
)

func (f *format) String() string { return string(*f) }
func (f *format) Type() string   { return "format" }

func (f *format) Set(value string) error {
	switch format(value) {
	case formatText, formatJSON, formatMarkdown:
		*f = format(value)
		return nil
	default:
		return errors.New("want text, json or markdown")
	}
}

// formatFlag adds --format to a command.
func formatFlag(cmd *cobra.Command) *format {
	value := formatText
	cmd.Flags().Var(&value, "format", "output format: text, json or markdown")
	choices := []string{string(formatText), string(formatJSON), string(formatMarkdown)}
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
	return &value
}

// conclude prints the report and makes its verdict the exit code.
func (a *app) conclude(r report.Report, f format) error {
	a.exitCode = exitCodeOf(r.Verdict)
	return a.print(r, f)
}

func (a *app) print(r report.Report, f format) error {
	var err error
	switch f {
	case formatJSON:
		err = render.JSON(a.Stdout, r)
	case formatMarkdown:
		_, err = io.WriteString(a.Stdout, render.Markdown(r, render.NoLimit))
	case formatText:
		_, err = io.WriteString(a.Stdout, render.Text(r, a.colour()))
	}
	return err
}

func (a *app) colour() bool {
	file, ok := a.Stdout.(*os.File)
	return ok && a.Getenv("NO_COLOR") == "" && a.Getenv("TERM") != "dumb" && term.IsTerminal(int(file.Fd()))
}
