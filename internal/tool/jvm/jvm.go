// Package jvm knows Java, Kotlin and Scala, and the tools that build and test them.
package jvm

import (
	"bytes"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/read/junit"
	"github.com/greenproof/greenproof/internal/tool"
)

// Ecosystem holds what is known of them.
var Ecosystem = tool.Ecosystem{
	Languages: []*tool.Language{
		{Extensions: ".java", Naming: tool.Naming{Dotted: true}},
		{Extensions: ".kt", Naming: tool.Naming{Dotted: true}},
		{Extensions: ".scala .groovy .clj"},
	},
	Runners: []*tool.Runner{
		{Name: "Surefire", JUnit: &junit.Dialect{DeclaresMore: true, Recognises: func(t *junit.Tag, _ string, _ int) bool {
			return bytes.Contains(t.Raw("xsi:noNamespaceSchemaLocation"), []byte("/maven-"))
		}}},
	},
	Programs: []*tool.Program{
		{Names: "sbt", Tests: tool.Goal("test")},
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
		Private: "test-classes", Resources: "src/test/resources/", Archives: ".jar .war .ear .aar .apk .aab",
		Manifests: "pom.xml build.gradle build.gradle.kts",
	},
	Names: tool.Names{Reports: "surefire", Builds: "apk jar"},
	Prose: tool.Prose{Versioned: "java", Tools: `mvn|gradle|\./gradlew|\./mvnw`},
}

// excludesTests reports whether Gradle is told to leave out its test task, and asked for no other.
func excludesTests(args tool.Args) bool {
	const excluding = "-x --exclude-task"
	return slices.Contains(args.Values(excluding), "test") &&
		!slices.ContainsFunc(args.Operands(excluding), func(task string) bool { return strings.Contains(strings.ToLower(task), "test") })
}
