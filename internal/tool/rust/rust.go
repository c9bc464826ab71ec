// Package rust knows Rust, cargo test and nextest.
package rust

import (
	"cmp"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/junit"
	"github.com/greenproof/greenproof/internal/tool"
)

// Cargo is the runner's name, also under nextest.
const Cargo evidence.Runner = "cargo test"

// Ecosystem is Rust's.
var Ecosystem = tool.Ecosystem{
	Languages: []*tool.Language{Language},
	Runners: []*tool.Runner{{
		Name: Cargo, Language: Language, Logs: []*console.Format{nextestLog, cargoLog},
		JUnit: &junit.Dialect{Recognises: junit.Named("nextest-run"), Finish: shareByCrate},
		Unit:  tool.ByTarget, ReportOmitsSkips: true,
		Advice: tool.Advice{Reasons: "For the reasons, write `#[ignore = \"why\"]` and run without `-q`."},
	}},
	Programs: []*tool.Program{{
		Names: "cargo", Tests: tool.Subcommand("test t nextest llvm-cov tarpaulin"), Chore: isChore, Runner: Cargo, Flags: flags, Selection: selection,
		// These two mean something else to the other runners that a script may start.
		Filtered: func(args tool.Args) bool { return args.HasFlag("-p --test") || flags.Selects(args) },
	}},
	Chores: "rustup",

	Coverage:   measuring,
	Files:      tool.Files{Built: "target", Archives: ".crate"},
	Strictness: strictness,
	Settings:   tool.Settings{Linters: `\.?(?:rustfmt|clippy)\.toml`},
	Names:      tool.Names{Chores: "clippy", ChoreActions: "clippy"},
	Prose:      tool.Prose{Names: "cargo rust", Checks: "clippy", Commands: "cargo nextest run", Tools: "cargo"},
	Sandbox:    tool.Sandbox{AbsentCode: `^error\[E\d+\]|could not compile`},
	Outlook:    outlook,
}

var flags = &tool.Flags{
	Selecting: "--package --exclude --lib --bins --doc", Everything: "nextest",
	Valued: "-j --features --target --profile --manifest-path --color --config --format",
	Shards: []func(tool.Args) string{func(args tool.Args) string {
		// nextest puts its method first: "count:2/3".
		partition := cmp.Or(args.Values("--partition")...)
		return partition[strings.IndexByte(partition, ':')+1:]
	}},
}

func isChore(args tool.Args) bool {
	onlyLists := args.Has("nextest") && args.Has("list archive")
	onlyReports := args.Has("llvm-cov") && args.Has("report clean show-env")
	return onlyLists || onlyReports || tool.Subcommand(tool.UsualChores+" clippy vet check deny machete udeps outdated semver-checks clean")(args)
}

// shareByCrate goes by nextest's class, which is "crate" or "crate::target".
func shareByCrate(run *evidence.Execution) {
	for _, test := range run.Tests {
		crate, _, _ := strings.Cut(test.Suite, "::")
		run.Shares.Record(crate, test.Outcome)
	}
}
