// Package tap knows the Test Anything Protocol, and Perl and bats, which speak it.
package tap

import (
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/tool"
)

// The runners' names. TAP stands for any program that prints the protocol without a mark of its own, as bats does.
const (
	TAP   evidence.Runner = "TAP"
	Bats  evidence.Runner = "bats"
	Prove evidence.Runner = "prove"
)

// These are told by their closing comments. The folder of their language describes them.
const (
	tape    evidence.Runner = "tape"
	nodeTap evidence.Runner = "node-tap"
	ava     evidence.Runner = "ava"
)

// Ecosystem holds what is known of them.
var Ecosystem = tool.Ecosystem{
	Languages: []*tool.Language{{Extensions: ".pl", Interpreters: "perl"}},
	Runners: []*tool.Runner{
		{Name: TAP, Logs: []*console.Format{tapLog}, Subtests: tool.Nested},
		{Name: Bats, Logs: []*console.Format{prettyLog}},
		{
			Name: Prove, ListsFiles: true, Subtests: tool.Nested,
			Advice: tool.Advice{Names: "Run prove with `-v`.", Reasons: "For the reasons, run prove with `-v`."},
		},
	},
	Programs: []*tool.Program{
		{Names: "bats", Tests: tool.Always, Runner: TAP, Flags: &tool.Flags{
			Selecting: "-f --filter --filter-tags --filter-status --negative-filter",
			Valued:    "-F --formatter --report-formatter -j --jobs -o --output --setup-suite-file --gather-test-outputs-in",
		}},
		{Names: "prove pg_prove", Tests: tool.Always, Runner: Prove, Flags: &tool.Flags{
			Selecting: "--state", Valued: "-I -j --jobs -e --exec --ext --formatter --harness -d -U -h -p", Everything: "t t/ ./t",
		}},
	},
	Files:   tool.Files{Sources: ".bats", Suites: ".bats"},
	Names:   tool.Names{Tests: "bats"},
	Outlook: outlook,
}
