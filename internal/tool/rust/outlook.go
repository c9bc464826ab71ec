package rust

import "github.com/greenproof/greenproof/internal/tool"

var outlook = tool.Outlook{Displays: []tool.Display{{
	Runner: Cargo, Programs: "cross", Log: tool.Named | tool.SkipReasons,
	Switches: []tool.Switch{{Flag: `-q|--quiet`, Hides: tool.TestNames | tool.SkipReasons}, {Flag: `nextest`, Hides: tool.SkipReasons}},
	Advice: map[tool.Detail]string{
		tool.TestNames: "Leave out `-q`.", tool.SkipReasons: "",
	},
}}}
