package js

import "github.com/greenproof/greenproof/internal/tool"

var strictness = tool.Strictness{
	Files:    `\.(?:nyc|c8)rc(?:\.\w+)?|nyc\.config\..+`,
	Floors:   `\b(?:lines|branches|functions|statements)\b|\bcoverageThreshold\b`,
	Enforces: `\s--(?:check-coverage|100)\b|\b(?:100|check-?[cC]overage)["']?:\s*true`,
	Rewrites: `\b(?:vitest|jest|ava|bun test|playwright test|(?:npm|pnpm|yarn)(?: run)? test\S*)\s(?:[^&|;]*\s)?(?:-u|--update)(?:$|[\s"',]|=(?:true|all))|` +
		`--(?:test-)?update-?[sS]napshots?\b|^\s*(?:test:\s*\{.*)?\bupdate(?:Snapshots?)?:\s*(?:true|["']all)`,
	Forgives:  `dangerouslyIgnoreUnhandledErrors(?:$|[^:]|:\s*true)|--ignore-snapshots\b|\bignoreSnapshots:\s*true|--pass-on-failing-test-suite|--testFailureExitCode[= ]0|\bprocess\.exitCode = 0`,
	Snapshots: `\.(?:spec|test)\.\w+-snapshots/`, Entries: "^(?:exports|snapshot)\\[`",
}
