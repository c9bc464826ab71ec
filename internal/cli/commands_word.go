package cli

import "github.com/spf13/cobra"

func (a *app) wordCommands() []*cobra.Command {
	return []*cobra.Command{a.claimsCommand(), a.pinCommand()}
}
