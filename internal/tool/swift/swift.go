// Package swift knows Swift, its package manager and xcodebuild.
package swift

import (
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/junit"
	"github.com/greenproof/greenproof/internal/tool"
)

// The runners' names in the evidence. `swift test` and xcodebuild start both.
const (
	XCTest       evidence.Runner = "XCTest"
	SwiftTesting evidence.Runner = "Swift Testing"
)

// Ecosystem holds what is known of them.
var Ecosystem = tool.Ecosystem{
	Languages: []*tool.Language{Language},
	Runners: []*tool.Runner{
		{
			Name: XCTest, Language: Language, Logs: []*console.Format{xctestLog}, JUnit: dialect(false),
			Advice: tool.Advice{Names: namesAdvice, Reasons: "For the reasons, give `XCTSkip` a message, and run the tests without a formatter and not in parallel."},
		},
		{
			Name: SwiftTesting, Language: Language, Logs: []*console.Format{testingLog}, JUnit: dialect(true),
			Advice: tool.Advice{Reasons: "For the reasons, give `.disabled` or `.enabled` a comment."},
		},
	},
	Programs: programs,
	Chores:   chores,
	Wrappers: []tool.Wrapper{{Words: "xcrun", Valued: "--sdk -sdk --toolchain"}},

	Files: tool.Files{Installed: "Pods Carthage", Built: `\.build|DerivedData`, Archives: ".ipa"},
	Settings: tool.Settings{
		Linters: `\.swiftlint\.ya?ml|\.swift-?format`, ExcludingFlags: `\bswift test\b.*\s--skip|\s-skip-testing:?`,
	},
	Names: tool.Names{Chores: "swiftlint swiftformat", ChoreActions: "swiftlint"},
	Prose: tool.Prose{
		Names: "swift xctest", Versioned: "swift", Checks: "swiftlint swiftformat", Tools: "swift|xcodebuild",
		Harmless: `--parallel|--enable-code-coverage|--xunit-output\S*|-destination|-quiet`,
	},
	Sandbox: tool.Sandbox{AbsentCode: `\.swift:\d+:\d+: error: (?:cannot find|no such module|.* has no member)`},
	Outlook: outlook,
}

const namesAdvice = "Run `swift test` without `--parallel`, or `xcodebuild` without `-quiet` and xcpretty, so that the log names each test."

// dialect is that of the files that `swift test --xunit-output` writes, one for each runner. Only Swift Testing's counts skips.
func dialect(countsSkips bool) *junit.Dialect {
	return &junit.Dialect{
		Recognises: func(t *junit.Tag, name string, depth int) bool {
			return depth == 2 && name == "TestResults" && (t.Raw("skipped") != nil) == countsSkips
		},
		Finish: func(run *evidence.Execution) { run.NoTestFiles = run.Counts.Total() == 0 && run.Clean() },
	}
}
