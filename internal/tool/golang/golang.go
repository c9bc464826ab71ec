// Package golang knows Go, go test and gotestsum.
package golang

import (
	"cmp"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/tool"
)

// GoTest is the runner's name, also under gotestsum.
const GoTest evidence.Runner = "go test"

// Ecosystem is Go's.
var Ecosystem = tool.Ecosystem{
	Languages: []*tool.Language{Language},
	Runners: []*tool.Runner{{
		Name: GoTest, Language: Language, Logs: []*console.Format{goJSONLog, gotestsumLog, richgoLog, goTextLog}, JUnit: dialect,
		Unit: tool.ByFolder, Subtests: tool.Slashed, NoPackage: "command-line-arguments",
		Advice: tool.Advice{
			Names:   "Run `go test` with `-v` or `-json`, so that the log names each test.",
			Reasons: "For the reasons, give `t.Skip` a message and run with `-json`.",

			Fresh: "`go test` with `-count=1`",
		},
	}},
	Programs: []*tool.Program{
		{Names: "go richgo", Tests: tool.Subcommand("test"), Chore: isChore, Runner: GoTest, Flags: flags, Selection: selection, Benchmarks: onlyBenchmarks},
		{Names: "gotestsum", Tests: tool.Always, Runner: GoTest, Flags: flags, Selection: selection, Benchmarks: onlyBenchmarks},
		{Names: "ginkgo", Tests: tool.Always},
	},
	Wrappers: []tool.Wrapper{{Words: "go tool"}},
	Chores:   "golangci-lint gofmt staticcheck govulncheck gosec goimports gofumpt goreleaser",

	Coverage:   measuring,
	Files:      tool.Files{Installed: "vendor", EventKeys: "Time Action ImportPath"},
	Strictness: strictness,
	Settings:   tool.Settings{Linters: `\.?(?:golangci|goreleaser)\.(?:json|ya?ml|toml)`, ExcludingFlags: `go test\b.*\s-skip`},
	Names:      tool.Names{Chores: "vet mod"},
	Prose: tool.Prose{
		Names: "go", Versioned: "go", Checks: "vet gofmt", Tools: "go",
		Harmless: `-(?:race|json|count=1|cover\S*|timeout\S*)`, Summaries: []func(string) (tool.Pasted, bool){pastedPackage},
	},
	Sandbox: tool.Sandbox{AbsentCode: `\[(?:build|setup) failed\]|^\S+\.go:\d+:\d+: `},
	Outlook: outlook,
}

var flags = &tool.Flags{
	Selecting: "-run -skip -short", Everything: "./... ...",
	Valued: "-p -o -timeout --timeout -count -tags -parallel --parallel -coverprofile -covermode -coverpkg --format --junitfile --jsonfile",
}

func isChore(args tool.Args) bool {
	onlyCompiles := args.Has("test") && args.Has("-c -list")
	return onlyCompiles || tool.Subcommand(tool.UsualChores+" vet mod version env generate get")(args)
}

func onlyBenchmarks(args tool.Args) bool {
	// These are the usual ways to write a pattern that no test matches.
	const selectsNoTest words.List = "^$ $^ - none xxx nothing ^# ^benchmark benchmark"
	pattern := cmp.Or(args.Values("-run")...)
	if i := slices.Index(args, "-run"); i >= 0 && i+1 < len(args) {
		pattern = args[i+1]
	}
	return args.HasFlag("-bench") && selectsNoTest.Has(strings.ToLower(pattern))
}

var packageLine = lazyre.New(`^(ok|FAIL)\s+(\S+)\s+(?:[\d.]+s|\(cached\)|\[)`)

func pastedPackage(line string) (tool.Pasted, bool) {
	match := packageLine.FindStringSubmatch(line)
	if match == nil {
		return tool.Pasted{}, false
	}
	return tool.Pasted{Green: match[1] == "ok", Package: match[2]}, true
}
