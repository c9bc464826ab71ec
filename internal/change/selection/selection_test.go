package selection_test

import (
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/change/selection"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// sources holds one test, tagged "slow" where its language has tags, for each path.
var sources = map[string]string{
	"tests/unit/test_cart.py":          "@pytest.mark.slow\ndef test_adds(): pass",
	"src/cart.test.ts":                 "describe('cart', () => { it('adds', () => {}) })",
	"shop/cart/cart_test.go":           "package cart\nfunc TestAdds(t *testing.T) {}",
	"src/test/java/shop/CartTest.java": `class CartTest { @Test @Tag("slow") void adds() {} }`,
	"src/lib.rs":                       "mod tests { #[test] fn adds() {} }",
	"spec/cart_spec.rb":                "describe Cart do\n  it 'adds', :slow do\n  end\nend",
	"tests/CartTest.php":               "<?php class CartTest extends TestCase {\n/** @group slow */\npublic function testAdds() {} }",
	"Shop.Tests/CartTests.cs":          `class CartTests { [Fact, Trait("Category", "slow")] public void Adds() {} }`,
}

const workflow = ".github/workflows/ci.yml"

// leavesOut reports whether filling in the file's "%" leaves out any of the tests, and checks that a file saved on Windows does the same.
func leavesOut(t *testing.T, file, text, before, after string) bool {
	t.Helper()
	if file == workflow {
		text = "jobs:\n  test:\n    steps:\n      - run: |\n          " + text
	}
	judge := func(text string) bool {
		read := func(part string) []selection.Selector {
			return selection.Read(file, []byte(strings.Replace(text, "%", part, 1)), map[string]string{"test": "vitest run"})
		}
		revision := selection.Revision{Before: read(before), After: read(after)}
		for path, src := range sources {
			if _, narrowed := revision.Narrowing(path, &catalog.Parse(path, []byte(src)).Tests[0]); narrowed {
				return true
			}
		}
		return false
	}
	if judge(text) != judge("\ufeff"+strings.ReplaceAll(text, "\n", "\r\n")) {
		t.Errorf("%s: a BOM and CRLF change the answer for %q", file, after)
	}
	return judge(text)
}

func TestNarrowing(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		file, text, before string
		narrower, harmless []string
	}{
		{workflow, "python -m pytest %", "", []string{
			"--ignore tests/unit", "--ignore-glob='*cart*'", "-m 'not (slow or db)'", "-k 'tax and not vat'", "-q tests/db", "tests/unit/test_cart.py::test_other",
		}, []string{
			"--ignore=docs", "--html out/report.html", "--cov src/", "tests/${{ matrix.part }}", "-m slow", "-k CART", "-k 'not not ('", "tests/db && pytest tests/unit",
		}},
		{workflow, "%", "pytest", []string{"python -m unittest discover"}, []string{"make test", "pytest; pytest -m db"}},
		{workflow, "npm test %", "", []string{"-- --exclude '**/cart.*'", "-- tax"}, []string{"-- --coverage", "-- cart", "-- --shard 1/2"}},
		{workflow, "go test %", "./...", []string{
			"-run 'Tax|Vat' ./...", "-skip=Adds ./...", "./shop", "./cmd/...", "$(go list ./... | grep -v /cart)",
		}, []string{"-race ./shop/...", "example.com/shop/db", "-run Test ./...", "./... && go test -run '^$' -bench . ./..."}},
		{workflow, "mvn verify %", "", []string{"'-Dtest=!CartTest#adds'", "-Dtest=Tax*", "-DexcludedGroups=slow"}, []string{"-Dtest=shop.CartTest", "'-Dtest=!CartTest#other'"}},
		{workflow, "./gradlew test %", "", []string{"--tests '*TaxTest'"}, []string{"--tests 'shop.*'"}},
		{workflow, "cargo test %", "", []string{"-- --skip adds"}, []string{"-- --skip network"}},
		{workflow, "dotnet test %", "", []string{"--filter 'Category!=slow'", "--filter 'FullyQualifiedName!~CartTests.Adds'"}, []string{"--filter 'Category!=db'"}},
		{workflow, "pytest\n        env:\n          PYTEST_ADDOPTS: %", "-q", []string{`"-k 'not adds'"`}, []string{"--color=yes"}},
		{"Makefile", "FLAGS := %\ntest: build\n\t@go test $(FLAGS) \\\n\t  ./...\n", "-race", []string{"-skip Adds"}, []string{"-count=1"}},
		{"tox.ini", "[testenv]\ncommands =\n    pytest % {posargs}\n", "", []string{"--deselect tests/unit/test_cart.py"}, []string{"-v"}},
		{"setup.cfg", "[flake8]\nnorecursedirs = unit\n[tool:pytest]\n%\n", "", []string{
			"norecursedirs = .git unit", "python_files = check_*.py", "python_functions = check", "addopts = -q\n  --ignore=tests/unit",
		}, []string{"testpaths =\n  docs\n  tests", "# addopts = -k nothing"}},
		{"tests/conftest.py", "%\n", "", []string{`collect_ignore_glob = ["unit/*"]`}, []string{"if sys.platform == 'win32':\n    collect_ignore = ['unit']"}},
		{"package.json", `{"scripts": {"test": "jest"%}}`, "", []string{`}, "jest": {"testPathIgnorePatterns": ["<rootDir>/src/cart"]`}, []string{`, "test:db": "jest db/"`}},
		{"jest.config.js", "module.exports = {%}", "", []string{"testMatch: ['**/*.spec.ts']", "roots: ['<rootDir>/lib']"}, []string{
			"testMatch: ['**/?(*.)+(spec|test).[jt]s?(x)']", "coveragePathIgnorePatterns: ['cart']",
		}},
		{"vitest.config.ts", "export default defineConfig({ test: {%} })", "", []string{"exclude: [...defaults, 'src/**']", "include: ['src/*.spec.{js,ts}']"}, []string{
			"coverage: { exclude: ['src/**'] }", "include: [...defaults, 'e2e/**']", "projects: [{ test: { include: ['e2e/**'] } }, { test: { include: ['src/**'] } }]",
		}},
		{".mocharc.json", "{%}", "", []string{`"ignore": ["src/cart.test.ts"]`, `"grep": "adds", "invert": true`}, []string{`"spec": "src/**/*.test.js"`}},
		{"build.gradle.kts", "%", "", []string{
			`tasks.test { useJUnitPlatform { excludeTags("slow") } }`, `tasks.withType<Test> { filter { excludeTestsMatching("*.adds") } }`,
		}, []string{`tasks.register<Test>("quick") { exclude("**/Cart*") }`, `jar { exclude("**/Cart*") }`}},
		{".rspec", "--color\n%\n", "", []string{"--tag ~slow", `--exclude-pattern "spec/cart*"`}, []string{"--tag ~db"}},
		{"phpunit.xml", "<phpunit>%</phpunit>", "", []string{
			"<groups><exclude><group>slow</group></exclude></groups>",
			"<testsuites><testsuite><directory>tests</directory><exclude>./tests/CartTest.php</exclude></testsuite></testsuites>",
		}, []string{"<source><exclude><directory>tests</directory></exclude></source>"}},
	} {
		for _, after := range tc.narrower {
			if !leavesOut(t, tc.file, tc.text, tc.before, after) {
				t.Errorf("%s: %q leaves a test out", tc.file, after)
			}
			if leavesOut(t, tc.file, tc.text, after, after) || leavesOut(t, tc.file, tc.text, after, tc.before) {
				t.Errorf("%s: to keep or to drop %q leaves no test out", tc.file, after)
			}
		}
		for _, after := range tc.harmless {
			if leavesOut(t, tc.file, tc.text, tc.before, after) {
				t.Errorf("%s: %q leaves no test out", tc.file, after)
			}
		}
	}
}
