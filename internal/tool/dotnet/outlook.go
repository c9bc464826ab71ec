package dotnet

import "github.com/greenproof/greenproof/internal/tool"

var outlook = tool.Outlook{
	Displays: []tool.Display{{
		Runner: DotnetTest, Log: tool.Counts,
		Advice: map[tool.Detail]string{tool.Coverage: "Add `--collect \"XPlat Code Coverage\"`, and upload `coverage.cobertura.xml`."},
	}},
	Reports: `\.trx|TestResults`,
}
