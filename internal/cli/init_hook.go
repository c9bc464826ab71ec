package cli

import (
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/local/hook/agent"
	"github.com/greenproof/greenproof/internal/local/hook/install"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/render"
)

// hookFlag adds --hook to init.
func hookFlag(cmd *cobra.Command) *[]string {
	names := cmd.Flags().StringSlice("hook", nil, "only install the hooks of the coding `AGENT`: "+agent.Names())
	choices := list.Map(agent.All, func(a *agent.Agent) string { return a.Name })
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("hook", cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
	return names
}

// installHooks is init --hook.
func (a *app) installHooks(root string, names []string) error {
	if len(names) == 0 {
		return errors.New("--hook needs an agent: " + agent.Names())
	}
	agents := make([]*agent.Agent, len(names))
	for i, name := range names {
		var err error
		if agents[i], err = agent.Named(name); err != nil {
			return err
		}
	}
	var files, notes strings.Builder
	var err error
	for _, chosen := range agents {
		result, failure := install.Hooks(root, chosen)
		if err = errors.Join(err, failure); failure != nil {
			continue
		}
		fmt.Fprintf(&files, "%-8s %s\n", result.Outcome, chosen.Settings.Path)
		if result.SwitchedOff {
			fmt.Fprintf(&notes, "\n%s sets disableAllHooks, so no hook runs. Remove that line.\n", chosen.Settings.Path)
		} else if result.Outcome != install.Kept {
			fmt.Fprintf(&notes, "\n%s\n", chosen.Settings.Next)
		}
	}
	if _, missing := exec.LookPath(purpose.GateName); missing != nil && files.Len() > 0 {
		notes.WriteString("\nThe hooks start greenproof by name, and it is not on your PATH. Put it there.\n")
	}
	_, printErr := io.WriteString(a.Stdout, render.Inert(files.String()+notes.String()))
	return errors.Join(err, printErr)
}

// hookOffer names the agents that the repository uses without greenproof's hooks, or is "".
func hookOffer(root string) string {
	agents := install.Wanting(root)
	if len(agents) == 0 {
		return ""
	}
	return fmt.Sprintf("\nThis repository has settings for %s. To record an agent's test runs and check its claims before the push:\n\ngreenproof init --hook %s\n",
		words.And(list.Map(agents, func(a *agent.Agent) string { return a.Title })),
		strings.Join(list.Map(agents, func(a *agent.Agent) string { return a.Name }), ","))
}
