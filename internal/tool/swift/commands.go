package swift

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/tool"
)

// No program has a Runner, since one call starts both.
var programs = []*tool.Program{
	{
		Names: "swift", Tests: tool.Subcommand("test"), Chore: swiftRunsNoTests,
		Filtered: func(args tool.Args) bool {
			return args.HasFlag("--filter --skip -s --specifier --disable-xctest --disable-swift-testing --package-path")
		},
	},
	{
		Names: "xcodebuild", Tests: xcodebuildTests, Chore: xcodebuildRunsNoTests, Filtered: selectsTests,
		Upload: "Run `xcodebuild` without `-quiet`, so that it prints its totals.",
	},
	{Names: "pod", Chore: tool.Subcommand("install update repo trunk")},
	{Names: "tuist", Tests: tool.Subcommand("test"), Chore: tool.Subcommand("install generate build cache"), Filtered: selectsTests},
	{Names: "fastlane", Tests: tool.Goal("scan test tests run_tests unit_tests ui_tests"), Filtered: selectsTests},
}

const chores words.List = "swiftlint swiftformat swift-format periphery xcpretty xcbeautify xcodegen xcode-select xcodes simctl " +
	"carthage jazzy codesign notarytool"

func swiftRunsNoTests(args tool.Args) bool {
	onlyTells := args.Has("-l --show-codecov-path --show-code-coverage-path --show-coverage-path") || len(args) > 1 && args[1] == "list"
	return tool.Subcommand("build package format sdk")(args) || tool.Subcommand("test")(args) && onlyTells
}

const xcodebuildValued words.List = "-scheme -project -workspace -target -configuration -testPlan -derivedDataPath -resultBundlePath -destination -sdk"

func xcodebuildTests(args tool.Args) bool {
	return words.List("test test-without-building").HasAny(args.Operands(xcodebuildValued)) && !args.Has("-enumerate-tests -showTestPlans")
}

// xcodebuildRunsNoTests needs a plain sign, since the action is often in a variable.
func xcodebuildRunsNoTests(args tool.Args) bool {
	inVariable := slices.ContainsFunc(args.Operands(xcodebuildValued), func(word string) bool { return strings.HasPrefix(word, "$") })
	return !inVariable && !xcodebuildTests(args) && args.Has("build build-for-testing archive analyze docbuild clean -version -list -showsdks "+
		"-showdestinations -showBuildSettings -resolvePackageDependencies -exportArchive -create-xcframework -downloadPlatform -runFirstLaunch")
}

func selectsTests(args tool.Args) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		flag, _, _ := strings.Cut(strings.NewReplacer("=", ":", "_", "-").Replace(strings.TrimLeft(arg, "-")), ":")
		return words.List("only-testing skip-testing test-targets skip-test-targets").Has(flag)
	})
}
