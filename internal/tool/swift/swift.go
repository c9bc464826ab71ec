// Package swift knows Swift, its package manager and xcodebuild.
package swift

import (
	"github.com/greenproof/greenproof/internal/tool"
)

// Ecosystem holds what is known of them.
var Ecosystem = tool.Ecosystem{
	Languages: []*tool.Language{{Extensions: ".swift"}},
	Programs:  []*tool.Program{{Names: "swift xcodebuild", Tests: tool.Goal("test")}},
	Files:     tool.Files{Archives: ".ipa"},
	Prose:     tool.Prose{Tools: "swift"},
}
