// Package tap knows the Test Anything Protocol, and Perl and bats, which speak it.
package tap

import (
	"github.com/greenproof/greenproof/internal/tool"
)

// Ecosystem holds what is known of them.
var Ecosystem = tool.Ecosystem{
	Languages: []*tool.Language{{Extensions: ".pl", Interpreters: "perl"}},
	Programs:  []*tool.Program{{Names: "bats tap", Tests: tool.Always}},
	Files:     tool.Files{Sources: ".bats", Suites: ".bats"},
}
