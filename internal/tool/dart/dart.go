// Package dart knows Dart and Flutter.
package dart

import (
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/tool"
)

// Ecosystem holds what is known of them.
var Ecosystem = tool.Ecosystem{
	Languages: []*tool.Language{{Extensions: ".dart"}},
	Programs:  []*tool.Program{{Names: "flutter dart", Tests: tool.Goal("test")}},
	Prose:     tool.Prose{Tools: "flutter", Summaries: []func(string) (tool.Pasted, bool){pastedDart}},
}

var dartSummary = lazyre.New(`^\d+:\d+ \+(\d+)(?: ~\d+)?: All tests passed!$`)

func pastedDart(line string) (tool.Pasted, bool) {
	return tool.Pasted{Plain: dartSummary.ReplaceAllString(line, "$1 passed")}, dartSummary.MatchString(line)
}
