package swift

import "github.com/greenproof/greenproof/internal/tool"

var outlook = tool.Outlook{Displays: []tool.Display{{
	Runner: XCTest, Programs: "swift xcodebuild tuist", Log: tool.Named | tool.SkipReasons,
	Switches: []tool.Switch{{Flag: `--parallel|-quiet`, Hides: tool.TestNames | tool.SkipReasons}},
}}}
