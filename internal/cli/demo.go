package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/greenproof/greenproof/internal/cli/demo"
	"github.com/greenproof/greenproof/internal/render"
	"github.com/greenproof/greenproof/internal/report"
)

func (a *app) demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Watch a false green being blocked, then its repair passing",
		Long: "Runs the gate over a recorded pull request. It needs no network and no token.\n" +
			"With --format json it prints an array of the two reports.",
		Args: cobra.NoArgs,
	}
	chosen := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		scenes, err := demo.Play(cmd.Context())
		if err != nil {
			return err
		}
		return a.printScenes(scenes, *chosen)
	}
	return cmd
}

func (a *app) printScenes(scenes []demo.Scene, f format) error {
	if f == formatJSON {
		var reports []report.Report
		for _, scene := range scenes {
			reports = append(reports, scene.Report)
		}
		return render.JSON(a.Stdout, reports)
	}
	heading := "== %d. %s ==\n%s\n\n"
	if f == formatMarkdown {
		heading = "# %d. %s\n\n%s\n\n"
	}
	for i, scene := range scenes {
		if _, err := fmt.Fprintf(a.Stdout, heading, i+1, scene.Title, scene.Story); err != nil {
			return err
		}
		if err := a.print(scene.Report, f); err != nil {
			return err
		}
		if _, err := fmt.Fprintln(a.Stdout); err != nil {
			return err
		}
	}
	a.progress("to set this up in a repository of yours, run 'greenproof init' there")
	return nil
}
