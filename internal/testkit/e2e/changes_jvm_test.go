package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
	"github.com/greenproof/greenproof/internal/testkit/recorded"
)

func javaTest(class string, methods ...string) string {
	var body strings.Builder
	for _, method := range methods {
		annotation, name, _ := strings.Cut(method, " ")
		fmt.Fprintf(&body, "    %s\n    void %s() { assertEquals(1, new Store().size()); }\n", annotation, name)
	}
	return "package demo;\n\nclass " + class + " {\n" + body.String() + "}\n"
}

// jvmProject is the project of the recordings reactor-pass and multi-pass, under either build tool.
func jvmProject(maven bool) fakehub.Files {
	files := fakehub.Files{
		"core/src/main/java/demo/Calc.java":     "class Calc {}",
		"core/src/test/java/demo/CalcTest.java": javaTest("CalcTest", "@Test adds", "@Test addsZero", "@Test addsNegative"),
		"api/src/main/java/demo/Db.java":        "class Db {}",
		"api/src/test/java/demo/TextTest.java":  javaTest("TextTest", "@Test joins", "@Test trims"),
		"api/src/test/java/demo/DbTest.java":    javaTest("DbTest", "@Disabled@Test inserts", "@Disabled@Test queries", "@Disabled@Test searches"),
		"cli/src/main/kotlin/demo/Main.kt":      "fun main() {}",
		"jobs/src/main/kotlin/demo/Job.kt":      "class Job",
		"jobs/src/test/kotlin/demo/JobTest.kt":  "class JobTest { @Test fun runs() { assertEquals(1, Job().run()) } }",
		"web/package.json":                      `{"name": "web", "scripts": {"test": "vitest run"}}`,
		"web/cart.js":                           "", "web/cart.test.js": "",
	}
	if !maven {
		files["settings.gradle"] = "include 'core', 'api', 'cli', 'jobs'"
		return files
	}
	for _, module := range []string{"", "core/", "api/", "cli/", "jobs/"} {
		files[module+"pom.xml"] = "<project><artifactId>" + strings.TrimSuffix(module, "/") + "</artifactId></project>"
	}
	return files
}

func TestChangesOnTheJVM(t *testing.T) {
	t.Parallel()
	const calc, job = "core/src/main/java/demo/Calc.java", "jobs/src/main/kotlin/demo/Job.kt"
	for name, c := range map[string]struct{ recording, changed, want string }{
		"a tested module":          {"maven/reactor-pass", calc, "verdict pass\npackage core ran"},
		"a module without tests":   {"maven/reactor-pass", "cli/src/main/kotlin/demo/Main.kt", "verdict pass\npackage cli no tests"},
		"a module left out":        {"maven/reactor-pass", job, "verdict fail\nchange-untested block | mvn | -pl jobs"},
		"only JavaScript changed":  {"maven/reactor-pass", "web/cart.js", "verdict fail\nchange-untested block | web"},
		"its tests are disabled":   {"maven/reactor-pass", "api/src/main/java/demo/Db.java", "verdict fail\nskip-covers-change block | DbTest.java"},
		"modules side by side":     {"maven/reactor-parallel", calc, "verdict pass\npackage core ran"},
		"left out, side by side":   {"maven/reactor-parallel", job, "verdict fail\nchange-untested block | jobs"},
		"a tested project":         {"gradle/multi-pass", calc, "verdict pass\npackage :core ran"},
		"a project without tests":  {"gradle/multi-pass", "cli/src/main/kotlin/demo/Main.kt", "verdict pass\npackage :cli no tests"},
		"a project left out":       {"gradle/multi-pass", job, "verdict fail\nchange-untested block | ./gradlew :jobs:test"},
		"a build without projects": {"ant/all-pass", calc, "verdict pass\npackage core ran"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantChangeReport(t, jvmPull(t, c.recording, "", c.changed).check(t), c.want)
		})
	}
}

func jvmPull(t *testing.T, recording, body, changed string) *hub {
	t.Helper()
	h, maven := newHub(t), !strings.HasPrefix(recording, "gradle/")
	tool, _, _ := strings.Cut(recording, "/")
	command := map[string]string{"maven": "mvn -B verify", "gradle": "./gradlew test", "ant": "ant test"}[tool]
	h.Push("main", jvmProject(maven))
	h.propose(fakehub.Pull{Body: body}, fakehub.Files{changed: "class Changed {}"})
	h.ci(fakehub.ScriptJob("test", command, recorded.Log(t, recording)))
	return h
}

// levelsOf lists the findings of the rules whose ids start alike, as "rule level".
func levelsOf(r report.Report, start string) string {
	findings := list.Filter(r.Findings, func(f report.Finding) bool { return strings.HasPrefix(f.Rule, start) })
	return strings.Join(list.Map(findings, func(f report.Finding) string { return fmt.Sprintf("%s %s", f.Rule, f.Level) }), ", ")
}

func TestOraclesOnTheJVM(t *testing.T) {
	t.Parallel()
	const calc, job = "core/src/test/java/demo/CalcTest.java", "jobs/src/test/kotlin/demo/JobTest.kt"
	for _, c := range []struct{ recording, oracle, want string }{
		{"maven/reactor-pass", calc, ""},
		{"maven/reactor-pass", calc + "#addsZero", ""},
		{"maven/reactor-pass", "demo.CalcTest.addsZero", ""},
		{"maven/reactor-pass", calc + "#subtracts", "oracle-missing block"},
		{"maven/reactor-pass", "api/src/test/java/demo/DbTest.java", "oracle-not-run block"},
		{"maven/reactor-pass", job, "oracle-not-run block"},
		{"gradle/multi-pass", calc, "oracle-not-run warn"},
		{"gradle/multi-pass", job, "oracle-not-run block"},
	} {
		r := jvmPull(t, c.recording, "Oracle test path: "+c.oracle, "core/src/main/java/demo/Calc.java").check(t).report(t)
		if got := levelsOf(r, "oracle-"); got != c.want {
			t.Errorf("%s in %s: want %q, got %+v", c.oracle, c.recording, c.want, r.Findings)
		}
	}
}

func TestClaimsOnTheJVM(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ recording, command, claim, want string }{
		{"maven/all-pass", "mvn -B verify", "All 5 tests pass.", ""},
		{"maven/all-pass", "mvn -B verify", "All 120 tests pass.", "claim-contradicted block"},
		{"maven/all-pass", "mvn test -Dtest=CalcTest,TextTest", "All 120 tests pass.", "claim-unverified warn"},
		{"gradle/all-pass", "./gradlew test", "All 120 tests pass.", "claim-unverified warn"},
		{"gradle/all-pass", "./gradlew test", "`./gradlew test` passes.", ""},
	} {
		h := newHub(t)
		h.Push("main", fakehub.Files{"README.md": ""})
		h.propose(fakehub.Pull{Body: c.claim}, fakehub.Files{"src/main/java/demo/Calc.java": "class Calc {}"})
		h.ci(fakehub.ScriptJob("test", c.command, recorded.Log(t, c.recording)))
		if r := h.check(t).report(t); levelsOf(r, "claim-") != c.want {
			t.Errorf("%q after %s: want %q, got %+v", c.claim, c.command, c.want, r.Findings)
		}
	}
}
