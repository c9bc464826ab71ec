package js

import (
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/js/turbo"
)

var taskRunners = []*tool.Runner{
	{Name: turbo.Name, Language: Language, Tasks: turbo.Tasks, Advice: turbo.Advice},
}

var taskReports = []tool.Report{{Writers: "turbo", Sniff: turbo.Sniff, Read: turbo.Read}}

var taskPrograms = []*tool.Program{
	{Names: "turbo", Targets: tool.Targets, Optional: "run", Flags: &tool.Flags{
		Selecting: "--filter -F --affected --scope --since", Valued: "--concurrency --log-order --output-logs",
		Affected: "--affected --since", Filters: "--filter -F",
	}},
	{Names: "nx lerna", Targets: tool.Targets, Flags: &tool.Flags{Selecting: "affected", Affected: "affected"}},
}
