package tap

import "github.com/greenproof/greenproof/internal/tool"

var outlook = tool.Outlook{Displays: []tool.Display{
	{Runner: TAP, Log: tool.Named | tool.SkipReasons},
	{Runner: Prove, Log: tool.Counts, Switches: []tool.Switch{{Flag: `-[a-z]*v[a-z]*|--verbose`, Shows: tool.TestNames | tool.SkipReasons}}},
}}
