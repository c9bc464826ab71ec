// Package dotnet knows C# and F#, and dotnet test.
package dotnet

import (
	"github.com/greenproof/greenproof/internal/tool"
)

// Ecosystem holds what is known of them.
var Ecosystem = tool.Ecosystem{
	Languages: []*tool.Language{{Extensions: ".cs .fs"}},
	Programs:  []*tool.Program{{Names: "dotnet", Tests: tool.Goal("test")}},
	Files:     tool.Files{Archives: ".nupkg"},
	Prose:     tool.Prose{Tools: "dotnet"},
}
