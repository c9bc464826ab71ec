// Package other holds the tools that are known only by their commands or their
// JUnit reports. One whose log is read gets a folder of its own.
package other

import "github.com/greenproof/greenproof/internal/tool"

// Ecosystem holds those tools.
var Ecosystem = tool.Ecosystem{
	Languages: []*tool.Language{{Extensions: ".r", Interpreters: "rscript"}, {Extensions: ".hs .ml .zig .lua .jl"}},
	Programs:  []*tool.Program{{Names: "zig", Tests: tool.Goal("test")}},
	Files:     tool.Files{Suites: ".feature"},
}
