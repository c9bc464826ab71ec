package jvm_test

import (
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/workspace"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
	"github.com/greenproof/greenproof/internal/tool/jvm"
)

func TestTestFiles(t *testing.T) {
	t.Parallel()
	for file, want := range map[string]bool{
		"core/src/test/java/a/CartTest.java":           true,
		"src/it/java/a/StoreIT.java":                   true,
		"app/src/androidTest/java/a/LoginTest.kt":      true,
		"app/src/testDebug/kotlin/a/TestLogin.kt":      true,
		"shared/src/commonTest/kotlin/CartSpec.kt":     true,
		"core/src/test/scala-3/a/CartSuite.scala":      true,
		"test/a/CartTest.java":                         true,
		"src/main/java/a/test/RunTest.java":            false,
		"src/latest/java/a/RunTest.java":               false,
		"src/testFixtures/java/a/ContractTest.java":    false,
		"src/test/java/a/TestUtils.java":               false,
		"src/test/java/a/AbstractStoreTest.java":       false,
		"src/test/java/a/Testimony.java":               false,
		"src/test/resources/a/CartTest.java":           false,
		"src/it/sample/src/test/java/a/InnerTest.java": false,
	} {
		if got := catalog.IsTestFile(file); got != want {
			t.Errorf("%s: got %v", file, got)
		}
	}
}

func TestModules(t *testing.T) {
	t.Parallel()
	const code, test = "/src/main/java/a/A.java", "/src/test/kotlin/a/ATest.kt"
	for name, c := range map[string]struct {
		tree change.MapTree
		// want gives a file's owner as its name, its aliases and the command that tests it.
		want map[string]string
	}{
		"Maven": {change.MapTree{
			"pom.xml": "<project><artifactId>all</artifactId></project>",
			"core/pom.xml": `<?xml version="1.0" encoding="ISO-8859-1"?><project xmlns="urn:pom"><parent><artifactId>all</artifactId></parent>` +
				"<artifactId>shop-core</artifactId><name>Shop &nbsp;</name></project>",
			"core" + code: "", "core" + test: "", "core/src/it/sample/pom.xml": "", "bare/pom.xml": "{", "bare" + code: "",
		}, map[string]string{
			"core" + code:                "shop-core [Shop &nbsp;] mvn test -pl core -am",
			"core/src/it/sample/pom.xml": "shop-core [Shop &nbsp;] mvn test -pl core -am",
			"bare" + code:                " [] mvn test -pl bare -am, no tests",
			"pom.xml":                    "all [] mvn test, no tests, loose",
		}},
		"Gradle": {change.MapTree{
			"settings.gradle": "rootProject.name = 'shop'\ninclude 'api',\n  ':libs:text', 'db'\nincludeBuild 'logic'\n" +
				"project(':api').name = 'shop-api'\nproject(':db').projectDir = file('store/sql')\n",
			code[1:]: "", "api" + code: "", "api" + test: "", "libs/text/build.gradle": "", "libs/text" + test: "", "store/sql" + test: "",
			"logic/settings.gradle.kts": `include("rules")`, "logic/rules" + test: "",
		}, map[string]string{
			code[1:]:             "shop [:] ./gradlew test, no tests",
			"api" + code:         ":shop-api [] ./gradlew :shop-api:test",
			"libs/text" + test:   ":libs:text [] ./gradlew :libs:text:test",
			"store/sql" + test:   ":db [] ./gradlew :db:test",
			"logic/rules" + test: ":logic:rules [] ./gradlew :logic:rules:test",
		}},
		"Gradle with computed names": {change.MapTree{
			"app/settings.gradle": "include 'libs:text'\nrootProject.children.each { it.name = 'shop-' + it.name }", "app/libs/text" + test: "",
		}, map[string]string{"app/libs/text" + test: " [:libs:text :text] ./gradlew test"}},
		"sbt": {change.MapTree{"build.sbt": "", "project/Build.scala": "", "core/src/test/scala/ASpec.scala": ""}, map[string]string{
			"core/src/main/scala/A.scala": " [] sbt test", "project/Build.scala": " [] sbt test, no tests, loose",
		}},
		"Ant":                  {change.MapTree{"build.xml": "", "src/A.java": "", "test/ATest.java": ""}, map[string]string{"src/A.java": " [] ant test"}},
		"another tool's build": {change.MapTree{"build.xml": "", "a.txt": ""}, map[string]string{"a.txt": "none"}},
	} {
		for file, want := range c.want {
			w, err := workspace.Load(t.Context(), c.tree, []string{file})
			if got := describe(w.Owner(file)); err != nil || got != want {
				t.Errorf("%s: %s: got %q, %v; want %q", name, file, got, err, want)
			}
		}
	}
}

func describe(p *tool.Package) string {
	if p == nil {
		return "none"
	}
	text := p.Name + " [" + strings.Join(p.Aliases, " ") + "] " + strings.Join(jvm.Language.Packaging.TestCommand([]*tool.Package{p}), " ")
	if p.Tests == tool.HasNoTests {
		text += ", no tests"
	}
	if p.Loose {
		text += ", loose"
	}
	return text
}

func TestCommands(t *testing.T) {
	t.Parallel()
	for want, lines := range map[string][]string{
		"tests": {
			"mvn -B verify", "./mvnw -B -ntp -T 1C -P ci -s settings.xml clean install", "mvn package --file pom.xml -DskipTests=false", "mvn verify -DskipITs",
			"mvn org.apache.maven.plugins:maven-surefire-plugin:3.2.5:test", "mvn spotless:check test", `mvn verify -DskipTests=$SKIP`,
			"./gradlew integrationTest", "./gradlew build --console plain", "gradlew.bat testDebugUnitTest", "./gradlew :test", "./gradlew build -x :docs:test",
			"./gradlew check integrationTest -x test", "./gradlew :api:assemble test", "sbt test", `sbt ++2.13.15 "clean; +test"`, "ant -f build.xml clean junit",
		},
		"some tests": {
			"mvn test -Dtest=CartTest", "mvn test -D test=CartTest", "mvn verify -pl core -am", "mvn test -Dgroups=fast",
			"./gradlew test --tests CartTest", "./gradlew :api:test", `sbt "testOnly *CartSpec"`, "sbt core/test",
		},
		"chore": {
			"mvn spotless:check", "mvn -B clean compile", "mvn install -DskipTests", "mvn package -Dmaven.test.skip=true", "mvn dependency:go-offline",
			"mvn com.diffplug.spotless:spotless-maven-plugin:2.43.0:check", "mvn -P test validate", "mvn install:install-file -Dfile=a.jar",
			"./gradlew assemble", "./gradlew spotlessCheck ktlintCheck", "./gradlew build -x test", "./gradlew assembleDebugAndroidTest",
			"./gradlew checkstyleTest", "./gradlew test --dry-run", "./gradlew testClasses", "sbt scalafmtCheckAll Test/compile", "ant compile",
		},
		"unknown": {"mvn", "mvn exec:java", "./gradlew ci", "./gradlew jacocoTestReport", "sbt ci", "ant", "ant dist"},
	} {
		for _, line := range lines {
			got := "unknown"
			switch command := purpose.Parse(line, "").Commands[0]; {
			case command.IsChore():
				got = "chore"
			case command.RunsTests() && command.Filtered():
				got = "some tests"
			case command.RunsTests():
				got = "tests"
			}
			if got != want {
				t.Errorf("%s: got %s, want %s", line, got, want)
			}
		}
	}
}
