package elixir

import "github.com/greenproof/greenproof/internal/tool"

var outlook = tool.Outlook{Displays: []tool.Display{{
	Runner: ExUnit, Log: tool.Counts, Switches: []tool.Switch{{Flag: `--trace`, Shows: tool.TestNames}},
	Advice: map[tool.Detail]string{tool.Coverage: "Run the tests with `mix coveralls.lcov`, and upload `cover/lcov.info`."},
}}}
