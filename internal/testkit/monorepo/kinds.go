package monorepo

import "strings"

// Kinds are written by hand after the recordings of each runner. Every package runs one test and skips one.
var Kinds = []Kind{Vitest, Jest, NodeTest, Go, RedGo, Pytest, PytestEach, Cargo}

// Vitest prints the folder that it runs in.
var Vitest = turbo("vitest", `
 RUN  v4.1.12 /home/runner/work/demo/demo/packages/FOLDER

 ✓ src/index.test.js > adds 1ms
 ↓ src/index.test.js > connects

 Test Files  1 passed (1)
      Tests  1 passed | 1 skipped (2)
`, `<testsuites name="vitest tests" tests="2"><testsuite name="src/index.test.js" tests="2" skipped="1">`+
	`<testcase classname="src/index.test.js" name="adds"/><testcase classname="src/index.test.js" name="connects"><skipped/></testcase></testsuite></testsuites>`)

// Jest prints only files, which every package has alike.
var Jest = turbo("jest", `PASS src/index.test.js
  ✓ adds (1 ms)
  ○ skipped connects

Test Suites: 1 passed, 1 total
Tests:       1 skipped, 1 passed, 2 total
`, "")

// NodeTest prints neither.
var NodeTest = turbo("node", `✔ adds (1.2ms)
﹣ connects (0.1ms) # SKIP
ℹ tests 2
ℹ suites 0
ℹ pass 1
ℹ fail 0
ℹ cancelled 0
ℹ skipped 1
ℹ todo 0
ℹ duration_ms 60.2
`, "")

func turbo(runner, output, report string) Kind {
	const prefix = "@demo/NAME:test: "
	return Kind{
		Name: runner, Command: "npx turbo run test", Source: "src/index.js", Report: report,
		Root: map[string]string{"package.json": `{"name": "demo", "workspaces": ["packages/*"]}`},
		Package: map[string]string{
			"package.json":      `{"name": "@demo/NAME", "scripts": {"test": "` + runner + `"}}`,
			"src/index.js":      "export const name = 'NAME'\n",
			"src/index.test.js": "import { name } from './index.js'\nit('adds', () => {})\nit.skip('connects', () => {})\n",
		},
		Head: "• turbo 2.11.14\n• Running test in COUNT packages\n",
		Each: prefix + "cache miss, executing 537ceff59d9412b1\n" + prefix + strings.ReplaceAll(output, "\n", "\n"+prefix) + "\n",
		Foot: "\n Tasks:    COUNT successful, COUNT total\nCached:    0 cached, COUNT total\n  Time:    29.104s\n",
	}
}

// Go has a module for each package.
var Go = Kind{
	Name: "go", Command: "go test -v work", Source: "lib.go",
	Root: map[string]string{"go.work": "go 1.25\n"},
	Package: map[string]string{
		"go.mod": "module example.com/NAME\n", "lib.go": "package lib\n",
		"lib_test.go": "package lib\n\nfunc TestAdds(t *testing.T) {}\n\nfunc TestConnects(t *testing.T) { t.Skip() }\n",
	},
	Each: "=== RUN   TestAdds\n--- PASS: TestAdds (0.00s)\n=== RUN   TestConnects\n    lib_test.go:5: no database\n--- SKIP: TestConnects (0.00s)\n" +
		"PASS\nok  \texample.com/NAME\t0.002s\n",
	Report: `<testsuites tests="2"><testsuite name="example.com/NAME" tests="2"><properties><property name="go.version" value="go1.25"/></properties>` +
		`<testcase classname="example.com/NAME" name="TestAdds"/><testcase classname="example.com/NAME" name="TestConnects"><skipped/></testcase></testsuite></testsuites>`,
}

// RedGo fails the same test in every package.
var RedGo = func() Kind {
	red := Go
	red.Name, red.Red = "go-red", true
	red.Each = strings.NewReplacer("PASS", "FAIL", "ok  ", "FAIL").Replace(Go.Each)
	red.Report = strings.Replace(Go.Report, `name="TestAdds"/>`, `name="TestAdds"><failure/></testcase>`, 1)
	return red
}()

// PytestEach starts once in each package, and writes a report there.
var PytestEach = func() Kind {
	each := Pytest
	one := strings.NewReplacer("demo/demo", "demo/demo/packages/FOLDER", "packages/FOLDER/", "", "TWICE", "2", "COUNT", "1")
	each.Name, each.Head, each.Each, each.Foot = "pytest-each", "", one.Replace(Pytest.Head+Pytest.Each+Pytest.Foot), ""
	each.Report = `<testsuites><testsuite name="pytest" tests="2" skipped="1"><testcase classname="tests.test_api" name="test_adds"/>` +
		`<testcase classname="tests.test_api" name="test_connects"><skipped message="no database"/></testcase></testsuite></testsuites>`
	return each
}()

// Pytest runs all packages as one suite.
var Pytest = Kind{
	Name: "pytest", Command: "pytest -v", Source: "api.py",
	Root: map[string]string{"pyproject.toml": "[project]\nname = \"demo\"\n"},
	Package: map[string]string{
		"pyproject.toml": "[project]\nname = \"NAME\"\n", "api.py": "x = 1\n",
		"tests/test_api.py": "import api\n\ndef test_adds():\n    pass\n\n@pytest.mark.skip\ndef test_connects():\n    pass\n",
	},
	Head: "=========== test session starts ===========\nplatform linux -- Python 3.13.1, pytest-8.3.4, pluggy-1.5.0 -- python\n" +
		"rootdir: /home/runner/work/demo/demo\ncollecting ... collected TWICE items\n\n",
	Each: "packages/FOLDER/tests/test_api.py::test_adds PASSED [ 50%]\npackages/FOLDER/tests/test_api.py::test_connects SKIPPED (no database) [ 50%]\n",
	Foot: "\n=========== COUNT passed, COUNT skipped in 0.02s ===========\n",
}

// Cargo has its tests among the sources.
var Cargo = Kind{
	Name: "cargo", Command: "cargo test --workspace", Source: "src/lib.rs",
	Root: map[string]string{"Cargo.toml": "[workspace]\nmembers = [\"packages/*\"]\n"},
	Package: map[string]string{
		"Cargo.toml": "[package]\nname = \"NAME\"\n",
		"src/lib.rs": "// NAME\nmod tests {\n#[test]\nfn adds() {}\n#[test]\n#[ignore]\nfn connects() {}\n}\n",
	},
	Each: "     Running unittests src/lib.rs (target/debug/deps/NAME-0123456789abcdef)\n\nrunning 2 tests\ntest tests::adds ... ok\ntest tests::connects ... ignored\n\n" +
		"test result: ok. 1 passed; 0 failed; 1 ignored; 0 measured; 0 filtered out; finished in 0.00s\n\n",
}
