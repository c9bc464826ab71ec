// Package swift knows Swift, its package manager and xcodebuild.
package swift

import (
	"github.com/greenproof/greenproof/internal/tool"
)

// Ecosystem holds what is known of them.
var Ecosystem = tool.Ecosystem{
	Languages: []*tool.Language{Language},
	Programs:  programs,
	Chores:    chores,
	Wrappers:  []tool.Wrapper{{Words: "xcrun", Valued: "--sdk -sdk --toolchain"}},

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
}
