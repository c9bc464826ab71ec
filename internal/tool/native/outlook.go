package native

import "github.com/greenproof/greenproof/internal/tool"

var outlook = tool.Outlook{Displays: []tool.Display{
	{
		Runner: CTest, Programs: "cmake", Log: tool.Counts, Switches: []tool.Switch{{Flag: `-VV?|--verbose`, Shows: tool.TestNames | tool.SkipReasons}},
		Advice: map[tool.Detail]string{tool.TestNames: "Add `-V`, which shows the tests inside each program."},
	},
	{Runner: Bazel, Log: tool.Counts, Advice: map[tool.Detail]string{tool.TestNames: "Upload the `test.xml` files under `bazel-testlogs`."}},
}}
