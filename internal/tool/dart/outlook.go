package dart

import "github.com/greenproof/greenproof/internal/tool"

var outlook = tool.Outlook{Displays: []tool.Display{{
	// On GitHub its default reporter names each test.
	Runner: DartTest, Log: tool.Named | tool.SkipReasons,
	Switches: []tool.Switch{{Flag: `(?:-r|--reporter)[= ](?:compact|expanded|failures-only)`, Hides: tool.TestNames}},
}}}
