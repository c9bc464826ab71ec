package js

import (
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/js/turbo"
)

var taskRunners = []*tool.Runner{
	{Name: turbo.Name, Language: Language, Tasks: turbo.Tasks, Advice: turbo.Advice},
}

var taskReports = []tool.Report{{Writers: "turbo", Sniff: turbo.Sniff, Read: turbo.Read}}
