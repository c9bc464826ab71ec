package cli

import "github.com/spf13/cobra"

func (a *app) localCommands() []*cobra.Command { return nil }
