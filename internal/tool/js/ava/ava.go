// Package ava knows the AVA test runner. What it prints with --tap is plain TAP.
package ava

import (
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/tool"
)

// Name is the runner's.
const Name evidence.Runner = "ava"

// Runner is AVA.
var Runner = tool.Runner{Name: Name, Logs: []*console.Format{logFormat}, Imports: "ava"}

// Program is its command.
var Program = &tool.Program{
	Names: "ava", Runner: Name, Tests: tool.Always, Chore: tool.Subcommand("reset-cache"),
	Flags: &tool.Flags{Selecting: "-m --match", Valued: "-c --concurrency --config -T --timeout --node-arguments"},
}
