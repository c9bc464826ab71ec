package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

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
				proof, _ := c.prove("proven", "python", "-m", "pytest", c.Path("tests"))
				wantRedTest(t, proof, "tests/test_totals.py", "test_total")
				check("assert t.total(2, 3) == t.total(2, 3)")
				c.prove("never red", "python", "-m", "pytest")
				check("from shop.rates import RATE; assert RATE == five")
				c.prove("inconclusive", "python", "-m", "pytest")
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

func TestProveTellsACrashFromANameThatTheBaseLacks(t *testing.T) {
	t.Parallel()
	const (
		cart   = "class Cart:\n    def size(self):\n        total = 0\n        return total\n"
		logged = "def half(n):\n    return floor(n / 2)\n"
		clean  = "export const clean = (s) => s.trim()\nexport const rate = 1\n"
	)
	pytest, vitest := []string{"pytest", "-q"}, []string{"vitest", "run", "--globals"}
	for name, test := range map[string]struct {
		command    []string
		base, work gittest.Files
		want       string
	}{
		"a new method": {pytest, gittest.Files{"shop.py": cart}, gittest.Files{
			"shop.py": cart + "    def total(self):\n        return 0\n", "test_shop.py": "import shop\ndef test_total():\n    shop.Cart().total()\n",
		}, "inconclusive"},
		"a name that the source misses": {pytest, gittest.Files{"shop.py": logged}, gittest.Files{
			"shop.py": "from math import floor\n" + logged, "test_shop.py": "import shop\ndef test_half():\n    assert shop.half(3) == 1  # the floor\n",
		}, "proven"},
		"a value of the wrong type": {vitest, gittest.Files{"shop.js": clean}, gittest.Files{
			"shop.js":      strings.Replace(clean, "s.trim", "String(s).trim", 1),
			"shop.test.js": "import { clean } from './shop.js'\ntest('can trim a number', () => { expect(clean(5)).toBe('5') })\n",
		}, "proven"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			needTool(t, test.command[0])
			test.base[".gitignore"] = "node_modules/\n"
			c := newCheckout(t, test.base)
			c.Write(test.work)
			c.prove(test.want, test.command...)
		})
	}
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
