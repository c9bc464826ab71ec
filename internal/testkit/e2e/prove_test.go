package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/local/receipt"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/gittest"
)

// state is all that prove must leave as it was.
func (c checkout) state() string {
	c.t.Helper()
	status := slices.DeleteFunc(strings.Split(c.Git("status", "--porcelain", "--ignored", "--untracked-files=all"), "\n"),
		func(line string) bool { return line == "" || strings.Contains(line, receipt.DefaultFolder) })
	return strings.Join(append(status, c.Git("diff"), c.Git("ls-files", "--stage"), c.Git("worktree", "list"), c.Git("for-each-ref")), "\n")
}

// prove wants this result, its exit code and an untouched checkout.
func (c checkout) prove(want string, argv ...string) (receipt.Proof, outcome) {
	c.t.Helper()
	before := c.state()
	got := c.greenproof(slices.Concat([]string{"prove", "--"}, argv)...)
	if want == "proven" {
		got.wantExit(c.t, 0)
	} else {
		got.wantExit(c.t, 2)
	}
	proof := c.lastReceipt().End.Proof
	if proof.Result != want || !strings.Contains(got.stdout, want) {
		c.t.Fatalf("want %s, got %+v and %s", want, proof, got)
	}
	if after := c.state(); after != before {
		c.t.Errorf("the checkout went from\n%s\nto\n%s", before, after)
	}
	return *proof, got
}

func wantRedTest(t *testing.T, proof receipt.Proof, file, name string) {
	t.Helper()
	if len(proof.RedTests) != 1 || proof.RedTests[0].Name != name || !strings.HasSuffix(proof.RedTests[0].File, file) {
		t.Errorf("want %s in %s to be the red test, got %+v", name, file, proof.RedTests)
	}
}

func TestProveWithGoTest(t *testing.T) {
	t.Parallel()
	c := fixedShop(t)
	proof, got := c.prove("proven", "go", "test", "-v", c.Dir+"/...")
	wantRedTest(t, proof, "", "TestSum")
	wantContains(t, got.stdout, "(on base) --- FAIL: TestSum")

	// Neither the receipt nor the output reads as a failure.
	if r := c.verify(report.Pass); r.Tests.Passed != report.Exactly(2) || r.Receipts[0].Result != "proven" {
		t.Errorf("verify counts %+v from %+v", r.Tests, r.Receipts)
	}
	invocation{stdin: got.stderr + got.stdout}.run(t, "read", "-").wantExit(t, 0)
	c.record(0, "go", "test", "-v", c.Dir+"/...")
	if r := c.verify(report.Pass); r.Tests.Passed != report.Exactly(2) {
		t.Errorf("a run beside the proof counts %+v", r.Tests)
	}

	c.Commit(gittest.Files{"sum_test.go": sumTest("TestSum", "Sum(2, 3) != Sum(2, 3)")})
	c.prove("never red", goTestAll...)
	c.Write(gittest.Files{"twice.go": "package shop\n\nfunc Twice(a int) int { return 2 * a }\n", "sum_test.go": sumTest("TestSum", "Twice(2) != 4")})
	proof, _ = c.prove("inconclusive", goTestAll...)
	wantContains(t, proof.Cause, "build or import error", "undefined: Twice")
}

func TestProveWithAScript(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, gittest.Files{"rate": "1\n", ".gitignore": "settings\ndist/\n"})
	c.Write(gittest.Files{"rate": "2\n", "settings": "2\n", "dist/rate": "2\n", "repro.sh": "#!/bin/sh\ncmp rate settings\n"})
	c.prove("proven", c.Path("repro.sh"))
	c.prove("inconclusive", "cmp", "rate", "dist/rate")
	c.prove("inconclusive", "no-such-runner")
	wantContains(t, c.greenproof("prove", "--base", "nowhere", "--", "true").wantExit(t, 1).stderr, `"nowhere" is no commit`)
}

// editableFinder works as the one that setuptools writes for a package that it cannot put on the path.
const editableFinder = `import importlib.util, sys

class Finder:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        if name == "shop":
            return importlib.util.spec_from_file_location(name, "ROOT/src/shop/__init__.py")

sys.meta_path.append(Finder)
`

func TestProveWithPytestAndAnEditableInstall(t *testing.T) {
	t.Parallel()
	python := filepath.Join(filepath.Dir(needTool(t, "pytest")), "python3")
	// A new environment sees only the packages of the interpreter itself.
	if exec.Command(python, "-c", "import pytest, sys, venv; assert sys.prefix == sys.base_prefix").Run() != nil {
		t.Skip("needs a python3 beside pytest that is no virtual environment; .ci/run installs one")
	}
	installs := map[string]gittest.Files{
		"path":   {"__editable__.shop.pth": "ROOT/src\n"},
		"finder": {"__editable__.shop.pth": "import __editable___shop_finder\n", "__editable___shop_finder.py": editableFinder},
	}
	for kind, install := range installs {
		for _, place := range []string{"inside", "outside"} {
			t.Run(kind+" "+place, func(t *testing.T) {
				t.Parallel()
				c := newCheckout(t, gittest.Files{
					".gitignore": ".venv/\n", "src/shop/__init__.py": "", "src/shop/totals.py": "def total(a, b): return a - b\n",
				})
				venv := c.Path(".venv")
				if place == "outside" {
					venv = t.TempDir()
				}
				if out, err := exec.Command(python, "-m", "venv", "--without-pip", "--system-site-packages", venv).CombinedOutput(); err != nil {
					t.Fatalf("%v: %s", err, out)
				}
				site, _ := filepath.Glob(venv + "/lib/*/site-packages")
				for name, content := range install {
					gittest.At(t, site[0]).Write(gittest.Files{name: strings.ReplaceAll(content, "ROOT", c.Dir)})
				}
				c.env = []string{"PATH=" + venv + "/bin:" + os.Getenv("PATH")}
				check := func(assertion string) {
					c.Write(gittest.Files{"tests/test_totals.py": "import shop.totals as t\ndef test_total(five):\n    " + assertion + "\n"})
				}
				c.Write(gittest.Files{
					"src/shop/totals.py": "def total(a, b): return a + b\n", "src/shop/rates.py": "RATE = 5\n",
					"tests/conftest.py": "import pytest\n@pytest.fixture\ndef five(): return 5\n",
				})

				check("assert t.total(2, 3) == five")
				proof, _ := c.prove("proven", "python3", "-m", "pytest", c.Path("tests"))
				wantRedTest(t, proof, "tests/test_totals.py", "test_total")
				check("assert t.total(2, 3) == t.total(2, 3)")
				c.prove("never red", "python3", "-m", "pytest")
				check("from shop.rates import RATE; assert RATE == five")
				c.prove("inconclusive", "python3", "-m", "pytest")
			})
		}
	}
}

func TestProveWithVitestAndALinkedWorkspacePackage(t *testing.T) {
	t.Parallel()
	needTool(t, "vitest")
	for name, link := range map[string]func(c checkout){
		"npm":      func(c checkout) { c.Link("node_modules/@shop/lib", "../../packages/lib") },
		"pnpm":     func(c checkout) { c.Link("packages/app/node_modules/@shop/lib", "../../../lib") },
		"absolute": func(c checkout) { c.Link("node_modules/@shop/lib", c.Path("packages/lib")) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newCheckout(t, gittest.Files{
				".gitignore": "node_modules/\n", "package.json": `{"type": "module"}`,
				"packages/lib/package.json": `{"name": "@shop/lib", "type": "module", "main": "index.js"}`,
				"packages/lib/index.js":     "export const total = (a, b) => a - b\n",
			})
			link(c)
			check := func(assertion string) {
				c.Write(gittest.Files{"packages/app/total.test.js": "import * as lib from '@shop/lib'\nimport five from 'five'\n" +
					"test('adds', () => { " + assertion + " })\n"})
			}
			c.Write(gittest.Files{
				"packages/lib/index.js":      "export const total = (a, b) => a + b\nexport const rate = () => 5\n",
				"node_modules/five/index.js": "module.exports = 5\n", "node_modules/five/package.json": `{"name": "five"}`,
			})

			check("expect(lib.total(2, 3)).toBe(five)")
			proof, _ := c.prove("proven", "vitest", "run", "--globals")
			wantRedTest(t, proof, "packages/app/total.test.js", "adds")
			if name == "npm" {
				check("expect(lib.total(2, 3)).toBe(lib.total(2, 3))")
				c.prove("never red", "vitest", "run", "--globals")
				check("expect(lib.rate()).toBe(five)")
				c.prove("inconclusive", "vitest", "run", "--globals")
			}
		})
	}
}

// Of the tests in these archives, those named "crash" fail by a fault of the base code,
// and those named "lacks" only because they ask for something new.
func TestProveTellsACrashFromANameThatTheBaseLacks(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		archive, command string
		crashes          int
	}{
		{"python", "pytest -q", 6},
		{"python", "pytest --tb=native", 6},
		{"js", "vitest run --globals", 5},
		{"js", "jest", 5},
	} {
		t.Run(test.command, func(t *testing.T) {
			t.Parallel()
			argv := strings.Fields(test.command)
			needTool(t, argv[0])
			archive, err := txtar.ParseFile("testdata/prove/" + test.archive + ".txtar")
			if err != nil {
				t.Fatal(err)
			}
			sides := map[string]gittest.Files{"base": {}, "work": {}}
			for _, file := range archive.Files {
				side, name, _ := strings.Cut(file.Name, "/")
				sides[side][name] = string(file.Data)
			}
			c := newCheckout(t, sides["base"])
			c.Write(sides["work"])
			proof, got := c.prove("proven", argv...)
			crashes := list.Filter(proof.RedTests, func(red receipt.RedTest) bool { return strings.Contains(red.Name, "crash") })
			if len(crashes) != test.crashes || len(proof.RedTests) != test.crashes {
				t.Errorf("want the %d crashes alone to be red, got %s", test.crashes, got)
			}
			proof, _ = c.prove("inconclusive", append(argv, map[string]string{"python": "-klacks", "js": "-t=lacks"}[test.archive])...)
			wantContains(t, proof.Cause, "a name that it lacks")
		})
	}
}

func TestProveRefusesAScriptThatIsRedForAnotherReason(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, gittest.Files{"rate": "1\n"})
	proof, _ := c.prove("inconclusive", "sh", "-c", `test -e "$0" || { touch "$0"; false; }`, filepath.Join(t.TempDir(), "seen"))
	wantContains(t, proof.Cause, "flaky")
	c.Write(gittest.Files{"repro/run.sh": "true\n", "repro.sh": "sh repro/run.sh\n"})
	proof, _ = c.prove("inconclusive", "sh", "repro.sh")
	wantContains(t, proof.Cause, "repro/run.sh")
}

func TestProveASubmoduleBump(t *testing.T) {
	t.Parallel()
	lib, c := newCheckout(t, gittest.Files{"rate": "1\n"}), newCheckout(t, gittest.Files{"README.md": "shop\n"})
	c.Git("-c", "protocol.file.allow=always", "submodule", "add", lib.Dir, "third_party/lib")
	c.Git("commit", "-m", "Add the library")
	c.Git("branch", "before")
	gittest.At(t, c.Path("third_party/lib")).Commit(gittest.Files{"rate": "2\n"})
	c.greenproof("prove", "--base", "before", "--", "grep", "2", "third_party/lib/rate").wantExit(t, 0)
	c.Git("commit", "-am", "Bump the library")
	c.greenproof("prove", "--base", "before", "--", "grep", "2", "third_party/lib/rate").wantExit(t, 0)
	wantContains(t, c.greenproof("prove", "--base", "before", "--", "true").wantExit(t, 2).stdout, "passes on the base code too")
}

func TestProveDoubtsASkippedTest(t *testing.T) {
	t.Parallel()
	c := fixedShop(t)
	c.Write(gittest.Files{"sum_test.go": strings.Replace(sumTest("TestSum", "Sum(2, 3) != 5"), "\tif", "\tif testing.Short() {\n\t\tt.Skip()\n\t}\n\tif", 1)})
	for _, command := range []string{"go test -short -v .", "go test -short ."} {
		proof, _ := c.prove("inconclusive", strings.Fields(command)...)
		wantContains(t, proof.Cause, "skipped in both halves", "TestSum")
	}
}

func TestProveTakesVendoredCodeForCode(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, gittest.Files{"vendor/lib/rate": "1\n"})
	c.Write(gittest.Files{"vendor/lib/rate": "2\n"})
	c.prove("proven", "grep", "2", "vendor/lib/rate")
}

func TestProveDoubtsPackagesThatWereInstalledForTheChange(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, gittest.Files{".gitignore": "node_modules/\n", "package-lock.json": "1\n"})
	c.Write(gittest.Files{"package-lock.json": "2\n", "node_modules/lib/rate": "2\n"})
	proof, _ := c.prove("inconclusive", "grep", "2", "node_modules/lib/rate")
	wantContains(t, proof.Cause, "node_modules", "--setup")
	const install = "rm -r node_modules && mkdir -p node_modules/lib && cp package-lock.json node_modules/lib/rate"
	c.greenproof("prove", "--setup", install, "--", "grep", "2", "node_modules/lib/rate").wantExit(t, 0)
}
