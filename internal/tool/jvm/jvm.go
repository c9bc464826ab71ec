// Package jvm knows Java, Kotlin, Scala and Groovy, and the tools that build and test them.
package jvm

import (
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/tool"
)

// The runners' names in the evidence. A build tool reports for JUnit, TestNG and the other frameworks.
const (
	Maven     evidence.Runner = "Maven"
	Gradle    evidence.Runner = "Gradle"
	Sbt       evidence.Runner = "sbt"
	Ant       evidence.Runner = "Ant"
	ScalaTest evidence.Runner = "ScalaTest"
)

const (
	uploadSurefire = "Upload `**/target/surefire-reports/TEST-*.xml` with `actions/upload-artifact`"
	uploadGradle   = "Upload `**/build/test-results/**/*.xml` with `actions/upload-artifact`"
	logEvents      = "`testLogging { events(\"passed\", \"skipped\", \"failed\") }`"
)

// Ecosystem holds what is known of them.
var Ecosystem = tool.Ecosystem{
	Languages: []*tool.Language{Language, {Extensions: ".clj"}},
	Runners: []*tool.Runner{
		{
			Name: Maven, Language: Language, Unit: tool.ByTarget, Logs: []*console.Format{mavenLog}, JUnit: surefireReport,
			Tasks: &tool.Tasks{
				Noun: "module", Command: "mvn", Alone: mavenAlone,
				Output: "Run Maven without `-q` and `-DskipTests`",
				Empty:  "Run `mvn test` or `mvn verify` without `-DskipTests`, and check that `-Dtest` matches a class.",
			},
			Advice: tool.Advice{
				Names: uploadSurefire + ": they name each test.", Reasons: uploadSurefire + ": they hold the reasons.",
				Fresh: "Maven with `-Dmaven.build.cache.enabled=false`",
			},
		},
		{
			Name: Gradle, Language: Language, Unit: tool.ByTarget, Logs: []*console.Format{gradleLog}, JUnit: gradleReport,
			Tasks: &tool.Tasks{
				Command: "./gradlew", Alone: func(task evidence.Task) string { return "./gradlew " + task.ID },
				Output: "Set " + logEvents + " on the test tasks",
				Empty:  "Run `./gradlew test` without `-x test`, and check that the task is enabled and finds its sources.",
			},
			Advice: tool.Advice{
				Names:   uploadGradle + ", or set " + logEvents + " on the test tasks.",
				Reasons: uploadGradle + ": they name the tests, and hold the reasons that Gradle keeps.",
				Fresh:   "`./gradlew test --rerun`",
			},
		},
		{
			Name: Sbt, Language: Language, Unit: tool.ByTarget, Logs: []*console.Format{sbtLog}, JUnit: sbtReport,
			Advice: tool.Advice{Names: "Upload `**/target/test-reports/*.xml` with `actions/upload-artifact`."},
		},
		{Name: Ant, Language: Language, Unit: tool.ByTarget, Logs: []*console.Format{antLog}, JUnit: antReport},
		{Name: ScalaTest, Language: Language, Unit: tool.ByTarget, Logs: []*console.Format{scalaTestLog}},
	},
	Programs: programs,
	Chores:   "javac kotlinc scalac ktlint detekt scalafmt google-java-format",

	Coverage:   measuring,
	Files:      tool.Files{Private: "test-classes .gradle", Resources: "src/test/resources/", Archives: ".jar .war .ear .aar .apk .aab", Built: `\.gradle|\.kotlin`},
	Strictness: strictness,
	Settings: tool.Settings{
		Linters: `\.(?:scalafmt|scalafix)\.conf|(?:checkstyle|pmd|spotbugs)[\w-]*\.xml|detekt\.yml`,
	},
	Names: tool.Names{Reports: "surefire failsafe", Builds: "apk jar"},
	Prose: tool.Prose{
		Names: "maven gradle junit surefire kotlin scala", Versioned: "java jdk", Checks: "spotless checkstyle ktlint detekt",
		Tools: `mvn|gradle|\./gradlew|\./mvnw|sbt`,
	},
	Sandbox: tool.Sandbox{AbsentCode: `error: cannot find symbol|COMPILATION ERROR|[Uu]nresolved reference|Compilation failed`},
	Outlook: outlook,
}

// mavenAlone builds one module. One that never started is known only by its title, which Maven does not take.
func mavenAlone(task evidence.Task) string {
	if strings.Contains(task.ID, " ") {
		return "mvn verify"
	}
	return "mvn verify -pl :" + task.ID + " -am"
}
