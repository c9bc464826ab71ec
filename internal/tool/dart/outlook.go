package dart

import "github.com/greenproof/greenproof/internal/tool"

var outlook = tool.Outlook{Displays: []tool.Display{{
	// On GitHub its default reporter names each test.
	Runner: DartTest, Log: tool.Named | tool.SkipReasons,
	Advice: map[tool.Detail]string{tool.Coverage: "Write `coverage/lcov.info`, as `flutter test --coverage` does, and upload it."},
}}}
