package js

import (
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/tool"
)

// These runners print plain TAP, whose reader tells them by their closing comments.
const (
	Tape    evidence.Runner = "tape"
	NodeTap evidence.Runner = "node-tap"
)

var tapRunners = []*tool.Runner{
	{Name: Tape, Language: Language, Imports: "tape"},
	{Name: NodeTap, Language: Language, Imports: "tap"},
}

var tapPrograms = []*tool.Program{
	{Names: "tape", Tests: tool.Always, Runner: Tape, Flags: &tool.Flags{Selecting: "-i --ignore --ignore-pattern", Valued: "-r --require"}},
	{Names: "tap", Tests: runsTap, Runner: NodeTap, Flags: &tool.Flags{
		Selecting: "-g --grep -O --only --exclude --changed", Valued: "-R --reporter -j --jobs -t --timeout --coverage-report",
		Related: "--changed",
	}},
}

func runsTap(args tool.Args) bool {
	return !tool.Subcommand("report build plugin config list version versions")(args)
}
