// Package elixir knows Elixir, Mix and ExUnit.
package elixir

import (
	"github.com/greenproof/greenproof/internal/tool"
)

// Ecosystem holds what is known of them.
var Ecosystem = tool.Ecosystem{
	Languages: []*tool.Language{{Extensions: ".ex .exs .erl"}},
	Programs:  []*tool.Program{{Names: "mix", Tests: tool.Goal("test")}},
	Prose:     tool.Prose{Tools: "mix"},
}
