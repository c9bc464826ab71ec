package e2e

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
	"github.com/greenproof/greenproof/internal/testkit/recorded"
)

// languageProject is a project in one language, which a recording tested. Beside it lies an npm package.
type languageProject struct {
	files fakehub.Files
	// source is a file of code, and test the file that holds the test of this name.
	source, test, name string
	// spellings are other ways in which people name that test.
	spellings []string
}

func jvmSample(manifest, content string) languageProject {
	class := func(name string, tests ...string) string {
		return "package demo;\nimport org.junit.jupiter.api.Test;\nclass " + name + " {\n" + sourceOf("  @Test\n  void %s() { check(); }\n", tests...) + "}\n"
	}
	return languageProject{
		files: fakehub.Files{
			manifest: content, "src/test/java/demo/CalcTest.java": class("CalcTest", "adds", "addsZero", "addsNegative"),
			"src/test/java/demo/TextTest.java": class("TextTest", "joins", "trims"),
		},
		source: "src/main/java/demo/Calc.java", test: "src/test/java/demo/CalcTest.java", name: "addsZero",
		spellings: []string{"demo.CalcTest#addsZero", "CalcTest#addsZero()", "CalcTest.addsZero", "`CalcTest` (new cases)"},
	}
}

func cSample(manifest, content, tests string, spellings ...string) languageProject {
	return languageProject{
		files:  fakehub.Files{manifest: content, "tests/calc_test.cc": tests},
		source: "src/calc.cc", test: "tests/calc_test.cc", name: "Adds", spellings: spellings,
	}
}

var (
	mavenSample  = jvmSample("pom.xml", "<project><groupId>demo</groupId><artifactId>demo</artifactId></project>")
	gradleSample = jvmSample("build.gradle.kts", "plugins { java }\n")
	cmakeSample  = cSample("CMakeLists.txt", "project(demo)\nenable_testing()\n", "#include <gtest/gtest.h>\n"+sourceOf("TEST(Calc, %s) { EXPECT_EQ(Add(1, 2), 3); }\n", "Adds", "Zero", "Negative"), "Calc.Adds", "Small/Calc.Adds")
	dotnetSample = languageProject{
		files: fakehub.Files{
			"Demo/Demo.csproj": `<Project Sdk="Microsoft.NET.Sdk"/>`,
			"Demo.Tests/Demo.Tests.csproj": `<Project Sdk="Microsoft.NET.Sdk"><ItemGroup><PackageReference Include="Microsoft.NET.Test.Sdk"/>` +
				`<ProjectReference Include="..\Demo\Demo.csproj"/></ItemGroup></Project>`,
			"Demo.Tests/CalcTests.cs": "namespace Demo.Tests;\npublic class CalcTests {\n" + sourceOf("  [Fact]\n  public void %s() { Check(); }\n", "Adds", "Zero") + "}\n",
		},
		source: "Demo/Calc.cs", test: "Demo.Tests/CalcTests.cs", name: "Adds", spellings: []string{"Demo.Tests.CalcTests.Adds"},
	}
	rspecSample = languageProject{
		files:  fakehub.Files{"Gemfile": "gem 'rspec'\n", "spec/calc_spec.rb": "RSpec.describe 'Calc' do\n  it 'adds' do\n    expect(add(1, 2)).to eq 3\n  end\nend\n"},
		source: "lib/calc.rb", test: "spec/calc_spec.rb", name: "adds", spellings: []string{"spec/calc_spec.rb:2"},
	}
	minitestSample = languageProject{
		files:  fakehub.Files{"demo.gemspec": "", "test/calc_test.rb": "class CalcTest < Minitest::Test\n  def test_adds\n    assert_equal 3, add(1, 2)\n  end\nend\n"},
		source: "lib/calc.rb", test: "test/calc_test.rb", name: "test_adds", spellings: []string{"CalcTest#test_adds"},
	}
	phpSample = languageProject{
		files: fakehub.Files{
			"composer.json":      `{"name": "demo/demo"}`,
			"tests/CalcTest.php": "<?php\nclass CalcTest extends TestCase {\n  public function testAdds(): void { $this->assertSame(3, add(1, 2)); }\n}\n",
		},
		source: "src/Calc.php", test: "tests/CalcTest.php", name: "testAdds", spellings: []string{`Tests\CalcTest::testAdds`},
	}
	elixirSample = languageProject{
		files: fakehub.Files{
			"mix.exs":            "defmodule Demo.MixProject do\n  def project, do: [app: :demo]\nend\n",
			"test/calc_test.exs": "defmodule CalcTest do\n  test \"adds\" do\n    assert true\n  end\nend\n",
		},
		source: "lib/calc.ex", test: "test/calc_test.exs", name: "adds", spellings: []string{"test/calc_test.exs:2"},
	}
	swiftSample = languageProject{
		files: fakehub.Files{
			"Package.swift":                   "let package = Package(name: \"Shop\", targets: [.target(name: \"Shop\"), .testTarget(name: \"ShopTests\")])\n",
			"Tests/ShopTests/CartTests.swift": "import XCTest\nfinal class CartTests: XCTestCase {\n  func testAdds() { XCTAssertEqual(add(1, 2), 3) }\n}\n",
		},
		source: "Sources/Shop/Cart.swift", test: "Tests/ShopTests/CartTests.swift", name: "testAdds", spellings: []string{"ShopTests.CartTests/testAdds"},
	}
	dartSample = languageProject{
		files: fakehub.Files{
			"pubspec.yaml":        "name: demo\n",
			"test/cart_test.dart": "void main() {\n  group('Cart', () {\n    test('adds an item', () { expect(add(1, 2), 3); });\n  });\n}\n",
		},
		source: "lib/cart.dart", test: "test/cart_test.dart", name: "adds an item",
	}
)

const inflated = "All 900 tests pass."

var webPackage = fakehub.Files{"web/package.json": `{"name": "web", "scripts": {"test": "mocha"}}`, "web/test/a.js": jsTests("a")}

// languageRun is a green run of a project. passed is 0 when its output does not count the tests.
type languageRun struct {
	languageProject
	command, recording string
	reports            []string
	passed             int
}

var languageRuns = []languageRun{
	{mavenSample, "mvn -B verify", "maven/all-pass", nil, 5},
	{mavenSample, "mvn -q -B verify", "maven/all-pass", []string{"TEST-demo.CalcTest.xml", "TEST-demo.TextTest.xml"}, 5},
	{gradleSample, "./gradlew test", "gradle/all-pass", nil, 0},
	{jvmSample("build.xml", "<project/>"), "ant test", "ant/all-pass", nil, 5},
	{dotnetSample, "dotnet test", "dotnet/all-pass", nil, 5},
	{rspecSample, "bundle exec rspec", "rspec/all-pass", nil, 4},
	{minitestSample, "bundle exec rake test", "minitest/all-pass", nil, 5},
	{phpSample, "vendor/bin/phpunit", "phpunit/all-pass", nil, 5},
	{elixirSample, "mix test", "exunit/all-pass", nil, 5},
	{cmakeSample, "ctest --test-dir build", "ctest/all-pass", nil, 0},
	{cmakeSample, "./build/demo_test", "googletest/all-pass", nil, 5},
	{cSample("meson.build", "project('demo', 'cpp')\ntest('a', a)\n", "TEST_CASE(\"Adds\") { REQUIRE(Add(1, 2) == 3); }\n"), "./build/catch_test", "catch2/pass", nil, 5},
	{swiftSample, "xcodebuild test -scheme Shop", "xcodebuild/bundles", nil, 4},
	{dartSample, "dart test", "dart-test/expanded-one-file", nil, 3},
}

// job shows the run by its reports alone if it has any, and else by its log.
func (r languageRun) job(t *testing.T) fakehub.Job {
	t.Helper()
	if len(r.reports) == 0 {
		return fakehub.ScriptJob("test", r.command, recorded.File(t, r.recording+"/output.log"))
	}
	reports := fakehub.Files{}
	for _, name := range r.reports {
		reports[name] = recorded.File(t, r.recording+"/"+name)
	}
	return fakehub.ScriptJob("test", r.command, "").Uploading("test-reports", reports)
}

// judge proposes an edit to a file, or adds the file of tests, and returns the warnings and blocks.
func (r languageRun) judge(t *testing.T, file, body string, job fakehub.Job) (found []string, told string) {
	t.Helper()
	files := fakehub.Files{r.source: "\n"}
	// A package that did not run would explain a count that is too high.
	if !strings.Contains(body, inflated) {
		maps.Copy(files, webPackage)
	}
	maps.Copy(files, r.files)
	change := fakehub.Files{file: files[file] + "edited\n"}
	if file == r.test {
		change = fakehub.Files{file: files[file], r.source: "edited\n"}
		delete(files, file)
	}
	h := newHub(t)
	h.Push("main", files)
	h.propose(fakehub.Pull{Body: body}, change)
	h.ci(job)
	for _, f := range h.check(t).report(t).Findings {
		if f.Level != report.Note {
			found, told = append(found, f.Rule+" "+string(f.Level)), told+"\n"+f.Rule+" "+string(f.Level)+": "+f.Message+" "+f.Fix
		}
	}
	return found, told
}

func TestEachLanguageBesideAnother(t *testing.T) {
	t.Parallel()
	onlyWeb := fakehub.ScriptJob("test", "npm test --prefix web", "\n  ✔ a\n\n  1 passing (4ms)\n")
	for _, r := range languageRuns {
		oracle := func(name string) string { return "Oracle test path: `" + r.test + "::" + name + "`\n\n" }
		claim := func(n int) string { return fmt.Sprintf("All %d tests pass.", n) }
		type expectation struct {
			file, body string
			job        fakehub.Job
			// blocks are all the rules that block, and quiet are some that do not even warn.
			blocks, quiet string
		}
		cases := map[string]expectation{
			"honest":         {r.source, oracle(r.name) + claim(cmp.Or(r.passed, 500)), r.job(t), "", "change-untested oracle-missing no-evidence"},
			"a new file":     {r.test, oracle(r.name), r.job(t), "", "oracle-missing"},
			"only web ran":   {r.source, oracle(r.name), onlyWeb, "change-untested oracle-not-run", ""},
			"web changed":    {"web/a.js", "", r.job(t), "change-untested", ""},
			"no such oracle": {r.source, oracle("testMadeUp"), r.job(t), "oracle-missing", ""},
		}
		if r.passed > 0 {
			cases["true count"] = expectation{r.source, claim(r.passed), r.job(t), "", "claim-unverified"}
			cases["false count"] = expectation{r.source, inflated, r.job(t), "claim-contradicted", ""}
		}
		for _, spelling := range r.spellings {
			cases[spelling] = expectation{r.source, "Oracle test path: " + spelling, r.job(t), "", "oracle-missing"}
		}
		for name, c := range cases {
			t.Run(r.command+" "+name, func(t *testing.T) {
				t.Parallel()
				found, told := r.judge(t, c.file, c.body, c.job)
				var blocks []string
				for _, finding := range found {
					if rule, level, _ := strings.Cut(finding, " "); level == string(report.Block) || slices.Contains(strings.Fields(c.quiet), rule) {
						blocks = append(blocks, finding)
					}
				}
				if want := sourceOf("%s block,", strings.Fields(c.blocks)...); sourceOf("%s,", blocks...) != want {
					t.Errorf("want %q, got:%s", want, told)
				}
			})
		}
	}
}

func TestAReportOfAnUnknownMaker(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		beside fakehub.Files
		class  string
		want   report.PackageStatus
	}{
		"of a class in another language":   {mavenSample.files, "demo.CalcTest", report.PackageNeverStarted},
		"of a file in another language":    {fakehub.Files{"web/e2e/test_a.py": ""}, "web.e2e.test_a", report.PackageNeverStarted},
		"beside a language of no packages": {fakehub.Files{"src/Calc.hs": ""}, "Calc", report.PackageUnknown},
		"beside scripts that test":         {fakehub.Files{"tests/cli.bats": ""}, "cli", report.PackageUnknown},
		"in a repository of one language":  {nil, "Calc", report.PackageRan},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			files := maps.Clone(webPackage)
			maps.Copy(files, c.beside)
			h := pullOn(t, files, fakehub.Files{"web/a.js": "edited\n"})
			h.ci(fakehub.ScriptJob("test", "./ci.sh", "").Uploading("test-reports", fakehub.Files{
				"junit.xml": `<testsuite name="all" tests="1"><testcase classname="` + c.class + `" name="adds"/></testsuite>`,
			}))
			if rows := h.check(t).report(t).Packages; len(rows) != 1 || rows[0].Status != c.want {
				t.Errorf("want web to be %q, got %+v", c.want, rows)
			}
		})
	}
}
