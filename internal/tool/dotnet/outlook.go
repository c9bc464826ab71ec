package dotnet

import "github.com/greenproof/greenproof/internal/tool"

var outlook = tool.Outlook{
	Displays: []tool.Display{{
		Runner: DotnetTest, Log: tool.Counts,
	}},
	Reports: `\.trx|TestResults`,
}
