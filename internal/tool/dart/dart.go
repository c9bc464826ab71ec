// Package dart knows Dart and Flutter.
package dart

import (
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/tool"
)

// DartTest is the runner's name, also under Flutter.
const DartTest evidence.Runner = "dart test"

// Ecosystem holds what is known of them.
var Ecosystem = tool.Ecosystem{
	Languages: []*tool.Language{Language},
	Runners:   []*tool.Runner{{Name: DartTest, Language: Language, Logs: []*console.Format{eventLog, progressLog, githubLog}, Advice: advice}},
	Reports:   []tool.Report{eventReport},
	Programs:  programs,
	Wrappers:  []tool.Wrapper{{Words: "fvm"}},

	Files: tool.Files{Private: ".dart_tool", Built: `\.dart_tool`},
	Settings: tool.Settings{
		Discovery: `dart_test\.yaml`, Linters: `analysis_options\.yaml`, ExcludingFlags: `\b(?:dart|flutter) test\b.*\s(?:-x|--exclude-tags)`,
	},
	Prose: tool.Prose{
		Names: "dart flutter", Tools: "dart|flutter", Harmless: `--concurrency\S*|--file-reporter\S*`,
		Summaries: []func(string) (tool.Pasted, bool){pastedDart},
	},
	Sandbox:  tool.Sandbox{AbsentCode: `\.dart:\d+:\d+: Error: `},
	Outlook:  outlook,
	Coverage: measuring,
}

var advice = tool.Advice{
	Names:   "Run the tests with `--reporter github`, which names each one.",
	Reasons: "For the reasons, give `skip:` a text instead of `true`.",
}

var dartSummary = lazyre.New(`^\d+:\d+ \+(\d+)(?: ~\d+)?: All tests passed!$`)

func pastedDart(line string) (tool.Pasted, bool) {
	return tool.Pasted{Plain: dartSummary.ReplaceAllString(line, "$1 passed")}, dartSummary.MatchString(line)
}
