package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/greenproof/greenproof/internal/local/receipt"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/gittest"
)

// checkout is a real git checkout in which the binary is run.
type checkout struct {
	*gittest.Repo
	t   *testing.T
	env []string
}

// newCheckout commits the files on main and starts a branch.
func newCheckout(t *testing.T, files gittest.Files) checkout {
	t.Helper()
	needTool(t, "sh")
	c := checkout{Repo: gittest.New(t, files), t: t}
	c.Git("checkout", "--quiet", "-b", "fix")
	return c
}

const (
	brokenSum = "package shop\n\nfunc Sum(a, b int) int { return a - b }\n"
	fixedSum  = "package shop\n\nfunc Sum(a, b int) int { return a + b }\n"
)

// sumTest is a Go test file whose one test fails on the condition.
func sumTest(name, failsIf string) string {
	return "package shop\n\nimport \"testing\"\n\nfunc " + name + "(t *testing.T) {\n\tif " + failsIf + " {\n\t\tt.Error(\"wrong sum\")\n\t}\n}\n"
}

var shopOnMain = gittest.Files{
	"go.mod": "module example.com/shop\n\ngo 1.22\n", "sum.go": brokenSum, "zero_test.go": sumTest("TestZero", "Sum(0, 0) != 0"),
}

// fixedShop is a Go module with an uncommitted fix and its test.
func fixedShop(t *testing.T) checkout {
	t.Helper()
	c := newCheckout(t, shopOnMain)
	c.Write(gittest.Files{"sum.go": fixedSum, "sum_test.go": sumTest("TestSum", "Sum(2, 3) != 5")})
	// Without their folder in the build's key, all copies share one compiled test.
	c.env = []string{"GOFLAGS=-trimpath -vet=off -buildvcs=false"}
	return c
}

var goTestAll = []string{"go", "test", "-v", "-count=1", "./..."}

func (c checkout) invocation() invocation { return invocation{dir: c.Dir, env: c.env} }

func (c checkout) greenproof(args ...string) outcome {
	c.t.Helper()
	return c.invocation().run(c.t, args...)
}

// record runs a command through greenproof run, and wants this exit code.
func (c checkout) record(code int, argv ...string) outcome {
	c.t.Helper()
	return c.greenproof(slices.Concat([]string{"run", "--"}, argv)...).wantExit(c.t, code)
}

func (c checkout) verify(want report.Verdict, args ...string) report.Report {
	c.t.Helper()
	return c.greenproof(slices.Concat([]string{"verify", "--format", "json"}, args)...).wantVerdict(c.t, want)
}

// receiptPaths lists the default folder, newest first.
func (c checkout) receiptPaths() []string {
	c.t.Helper()
	paths, err := receipt.Folder{Path: filepath.Join(c.Dir, receipt.DefaultFolder)}.List()
	if err != nil {
		c.t.Fatal(err)
	}
	return paths
}

func (c checkout) lastReceipt() receipt.Receipt {
	c.t.Helper()
	paths := c.receiptPaths()
	if len(paths) == 0 {
		c.t.Fatal("there is no receipt")
	}
	stored, err := receipt.Load(paths[0])
	if err != nil {
		c.t.Fatal(err)
	}
	return stored
}

func (c checkout) lastReceiptText() string {
	c.t.Helper()
	content, err := os.ReadFile(c.receiptPaths()[0])
	if err != nil {
		c.t.Fatal(err)
	}
	return string(content)
}
