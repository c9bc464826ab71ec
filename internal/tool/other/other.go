// Package other holds the tools that are known only by their commands or their
// JUnit reports. One whose log is read gets a folder of its own.
package other

import (
	"bytes"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/junit"
	"github.com/greenproof/greenproof/internal/tool"
)

// Ecosystem holds those tools.
var Ecosystem = tool.Ecosystem{
	Languages: []*tool.Language{
		{Extensions: ".java", Naming: tool.Naming{Dotted: true}},
		{Extensions: ".kt", Naming: tool.Naming{Dotted: true}},

		{Extensions: ".php", Interpreters: "php"},
		{Extensions: ".pl", Interpreters: "perl"},
		{Extensions: ".r", Interpreters: "rscript"},
		{Extensions: ".c .cc .cpp .h .hpp .m", TestedFromOthers: true},
		{Extensions: ".scala .groovy .clj .cs .fs .swift .dart .ex .exs .erl .hs .ml .zig .lua .jl"},
	},
	Runners: []*tool.Runner{
		{Name: "GoogleTest", JUnit: &junit.Dialect{Recognises: func(t *junit.Tag, name string, _ int) bool {
			return name == "AllTests" && t.Raw("disabled") != nil
		}}},
		{Name: "Surefire", JUnit: &junit.Dialect{DeclaresMore: true, Recognises: func(t *junit.Tag, _ string, _ int) bool {
			return bytes.Contains(t.Raw("xsi:noNamespaceSchemaLocation"), []byte("/maven-"))
		}}},
		{Name: "Catch2", JUnit: &junit.Dialect{
			DeclaresMore: true,
			Recognises:   func(t *junit.Tag, _ string, _ int) bool { return string(t.Raw("hostname")) == "tbd" },
			Skip: func(r junit.Result) (junit.Skip, bool) {
				return junit.Skip{Outcome: evidence.XFailed, MayFail: true}, r.Message == "TEST_CASE tagged with !mayfail"
			},
		}},
		{Name: "doctest", JUnit: &junit.Dialect{DeclaresMore: true, Recognises: func(t *junit.Tag, _ string, _ int) bool {
			return t.Raw("doctest_version") != nil
		}}},
	},
	Programs: []*tool.Program{
		{Names: "ctest phpunit pest bats", Tests: tool.Always},
		{Names: "dotnet swift mix flutter dart zig sbt xcodebuild", Tests: tool.Goal("test")},
		{Names: "composer", Targets: tool.Targets},

		{Names: "bazel bazelisk", Tests: tool.Goal("test coverage"), Filtered: func(args tool.Args) bool { return !args.Has("//...") }},
		{
			Names: "mvn mvnw", Tests: tool.Goal("test verify install package"),
			Chore: func(args tool.Args) bool {
				return args.Has("-DskipTests -DskipTests=true -Dmaven.test.skip -Dmaven.test.skip=true")
			},
			Filtered: func(args tool.Args) bool { return args.HasFlag("-Dtest -Dit.test -pl --projects") },
			Upload:   "Upload `**/target/surefire-reports/TEST-*.xml` with `actions/upload-artifact`, under a name such as `test-results`.",
		},
		{
			Names: "gradle gradlew", Tests: tool.Goal("test check build"), Chore: excludesTests,
			Filtered: func(args tool.Args) bool { return args.HasFlag("--tests") },
			Upload:   "Upload `**/build/test-results/**/*.xml` with `actions/upload-artifact`, under a name such as `test-results`.",
		},
	},

	Files: tool.Files{
		Private: "test-classes", Resources: "src/test/resources/", Archives: ".jar .war .ear .aar .apk .aab .ipa .nupkg",
		Sources: ".bats", Manifests: "pom.xml build.gradle build.gradle.kts composer.json", Suites: ".php .phpt .bats .feature",
	},
	Names: tool.Names{Reports: "surefire", Builds: "apk jar"},
	Prose: tool.Prose{
		Versioned: "java", Commands: "phpunit|ctest",
		Tools:     `dotnet|mvn|gradle|\./gradlew|\./mvnw|swift|mix|flutter`,
		Summaries: []func(string) (tool.Pasted, bool){pastedDart},
	},
}

// excludesTests reports whether Gradle is told to leave out its test task, and asked for no other.
func excludesTests(args tool.Args) bool {
	const excluding = "-x --exclude-task"
	return slices.Contains(args.Values(excluding), "test") &&
		!slices.ContainsFunc(args.Operands(excluding), func(task string) bool { return strings.Contains(strings.ToLower(task), "test") })
}

var dartSummary = lazyre.New(`^\d+:\d+ \+(\d+)(?: ~\d+)?: All tests passed!$`)

func pastedDart(line string) (tool.Pasted, bool) {
	return tool.Pasted{Plain: dartSummary.ReplaceAllString(line, "$1 passed")}, dartSummary.MatchString(line)
}
