package jvm

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
)

const (
	// taskVerbs start the names of tasks that work on tests and run none: compileTestJava, checkstyleTest.
	taskVerbs words.List = "compile process generate package pre merge map check checkstyle pmd spotbugs findbugs codenarc detekt ktlint " +
		"lint license forbidden animalsniffer kapt ksp extract copy sync clean plugin cache assemble bundle link install uninstall " +
		"jacoco kover spotless format scalastyle scalafix javadoc dokka sign write create validate collect prepare build " +
		"dex desugar transform resolve unpack upload publish download delete start stop setup list print npm yarn pnpm"
	// taskProducts end them: testClasses, testFixturesJar.
	taskProducts words.List = "classes jar javadoc report reports fixtures resources sources coverage logger results zip setup"
)

var (
	camelWord = lazyre.New(`\p{Lu}+\p{Ll}*|\p{Ll}+`)
	testTask  = lazyre.New(`^test(?:$|[A-Z\d])|[a-z\d]Tests?(?:$|[A-Z\d_])`)
)

// isTestTask goes by a Gradle task's name: test, integrationTest, testDebugUnitTest, jvmTest.
func isTestTask(name string) bool {
	if !strings.Contains(name, "est") || !testTask.MatchString(name) {
		return false
	}
	parts := camelWord.FindAllString(name, -1)
	return !taskVerbs.Has(parts[0]) && !slices.Contains(parts, "Compile") && !taskProducts.Has(strings.ToLower(parts[len(parts)-1]))
}

// splitTask parts ":api:impl:test" into its project and its name.
func splitTask(id string) (project, name string) {
	at := strings.LastIndexByte(id, ':')
	if at <= 0 {
		return rootProject, id[at+1:]
	}
	return id[:at], id[at+1:]
}

// onlyNamedLikeTests reports whether the other tasks of its project show that a task runs no tests itself.
func onlyNamedLikeTests(name string, projectHas func(task string) bool) bool {
	stem := strings.TrimSuffix(name, "Test")
	tool := camelWord.FindString(name)
	switch {
	case name == "test":
		// Android's only gathers the tasks of its variants.
		return projectHas("preBuild") || projectHas("testDebugUnitTest") || projectHas("testReleaseUnitTest")
	case name == "allTests" || name == "connectedAndroidTest" || name == "deviceAndroidTest":
		return true
	case projectHas("preBuild") && (strings.HasSuffix(stem, "Unit") || strings.HasSuffix(stem, "Android")):
		// Android has dozens of tasks that prepare these tests. A managed device's are named after it.
		device, _, _ := strings.Cut(name, "Debug")
		return tool != "test" && tool != "connected" && !projectHas(device+"Setup")
	default:
		// A tool has a task for each source set, and a JavaScript target one for each environment.
		isTool := tool != "test" && (projectHas(stem+"Main") || projectHas(tool+"Main"))
		return isTool || projectHas(stem+"NodeTest") || projectHas(stem+"BrowserTest")
	}
}
