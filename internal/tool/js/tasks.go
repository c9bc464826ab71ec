package js

import (
	"strings"

	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/js/turbo"
	"github.com/greenproof/greenproof/internal/tool/js/workspaces"
)

var taskRunners = append([]*tool.Runner{
	{Name: turbo.Name, Language: Language, Tasks: turbo.Tasks, Advice: turbo.Advice},
	{Name: workspaces.Nx, Language: Language, Tasks: workspaces.NxTasks, Advice: workspaces.NxAdvice},
	{Name: workspaces.Lerna, Language: Language, Tasks: workspaces.LernaTasks, Advice: workspaces.LernaAdvice},
	{Name: workspaces.PNPM, Language: Language, Tasks: workspaces.PNPMTasks},
}, tapRunners...)

var taskReports = []tool.Report{{Writers: "turbo", Sniff: turbo.Sniff, Read: turbo.Read}}

var taskPrograms = append([]*tool.Program{
	{Names: "turbo", Targets: tool.Targets, Optional: "run", Flags: &tool.Flags{
		Selecting: "--filter -F --affected --scope --since", Valued: "--concurrency --log-order --output-logs",
		Affected: "--affected --since", Filters: "--filter -F",
	}},
	{
		Names: "nx", Targets: nxTargets, Flags: &tool.Flags{Selecting: "affected", Affected: "affected"},
		Filtered: func(args tool.Args) bool { return !args.Has("run-many") || args.HasFlag("-p --projects --exclude --") },
	},
	{Names: "lerna", Targets: tool.Targets, Flags: &tool.Flags{
		Selecting: "--scope --ignore --since", Valued: "--concurrency --loglevel", Affected: "--since",
	}},
}, tapPrograms...)

// nxTargets leaves out the projects, whose names may speak of tests although the target does not.
func nxTargets(args tool.Args) []string {
	const targetFlags words.List = "-t --target --targets"
	operands := args.Operands("-p --projects --exclude -c --configuration --base --head --parallel --output-style")
	switch {
	case len(operands) > 1 && operands[0] == "run":
		return []string{operands[1][strings.IndexByte(operands[1], ':')+1:]}
	case args.Has("run-many affected"):
		return strings.Split(strings.Join(args.Values(targetFlags), ","), ",")
	case len(operands) > 0 && operands[0] != "exec":
		return []string{strings.TrimPrefix(operands[0], "affected:")}
	}
	return operands
}
