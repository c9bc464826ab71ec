package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
	"github.com/greenproof/greenproof/internal/testkit/gittest"
)

// proposed commits the fix, and opens a pull request for that very commit on a fake GitHub.
func proposed(t *testing.T) (checkout, *hub) {
	t.Helper()
	c, h := fixedShop(t), newHub(t)
	h.Push("main", fakehub.Files(shopOnMain))
	h.head = h.AddCommit(fakehub.Commit{SHA: c.Commit(nil), Branch: "fix", From: "main", Files: fakehub.Files{
		"sum.go": fixedSum, "sum_test.go": sumTest("TestSum", "Sum(2, 3) != 5"),
	}})
	h.pull = h.OpenPull(fakehub.Pull{Branch: "fix"})
	return c, h
}

// uploading is a job with this log that uploads the checkout's receipts and more files.
func (c checkout) uploading(script, log string, more ...string) fakehub.Job {
	c.t.Helper()
	files := fakehub.Files{}
	for _, path := range append(c.receiptPaths(), more...) {
		content, err := os.ReadFile(path)
		if err != nil {
			c.t.Fatal(err)
		}
		files[filepath.Base(path)] = string(content)
	}
	job := fakehub.ScriptJob("test", script, log)
	job.Artifacts = []fakehub.Artifact{{Name: "greenproof-receipts", Files: files}}
	return job
}

func TestUploadedReceiptOfAMergeInAShallowClone(t *testing.T) {
	t.Parallel()
	c, h := proposed(t)
	c.Git("checkout", "--quiet", "main")
	c.Git("merge", "--quiet", "--no-ff", "--no-edit", "fix")
	c.Repo = c.Clone("--depth=1")
	c.Write(gittest.Files{"generated.go": "package shop\n"})
	c.record(0, goTestAll...)

	h.ci(c.uploading("./ci.sh", ""))
	r := h.verdict(t, report.Pass)
	wantNoFinding(t, r, "receipt-stale")
	if r.Tests.Passed != report.Exactly(2) || len(r.Receipts) != 1 {
		t.Errorf("the receipt alone gives %+v, %+v", r.Tests, r.Receipts)
	}
}

func TestUploadedReceiptOfAnotherCommit(t *testing.T) {
	t.Parallel()
	c, h := proposed(t)
	other := c.Commit(gittest.Files{"later.txt": "x"})
	c.record(0, goTestAll...)
	h.ci(c.uploading("./ci.sh", ""))
	r := h.verdict(t, report.Fail)
	wantContains(t, wantFinding(t, r, "receipt-stale", report.Block).Message, other[:7])
	if r.Tests.Passed.N > 0 {
		t.Errorf("its results count: %+v", r.Tests)
	}
}

func TestUploadedReceiptItsLogAndItsReportCountOnce(t *testing.T) {
	t.Parallel()
	c, h := proposed(t)
	c.Write(gittest.Files{"go.mod": shopOnMain["go.mod"] + "// stamped\n", "test.sh": `go test -v ./... && echo '<testsuite name="example.com/shop">
		<testcase classname="example.com/shop" name="TestSum"/><testcase classname="example.com/shop" name="TestZero"/></testsuite>' > junit.xml`})
	log := c.record(0, "sh", "test.sh").stdout
	h.ci(c.uploading("greenproof run -- sh test.sh", log, c.Path("junit.xml")))
	r := h.verdict(t, report.Pass)
	wantContains(t, wantFinding(t, r, "receipt-stale", report.Warn).Message, "`go.mod`")
	if r.Tests.Passed != report.Exactly(2) {
		t.Errorf("got %+v", r.Tests)
	}
}

func TestUploadedReceiptShowsAFailureThatTheLogHides(t *testing.T) {
	t.Parallel()
	c, h := proposed(t)
	c.Write(gittest.Files{"more_test.go": sumTest("TestMore", "true")})
	c.record(1, goTestAll...)
	h.ci(c.uploading("./ci.sh", "ok  \texample.com/shop\t0.01s\n"))
	wantFinding(t, h.verdict(t, report.Fail), "tests-failed", report.Block)
}

func TestUploadedReceiptOfAStepThatIsMeantToFail(t *testing.T) {
	t.Parallel()
	c, h := proposed(t)
	c.Write(gittest.Files{"more_test.go": sumTest("TestMore", "true")})
	log := c.record(1, goTestAll...).stdout
	c.Remove("more_test.go")
	log += c.record(0, "go", "test", "-v", ".").stdout
	h.ci(c.uploading("! greenproof run -- go test -v -count=1 ./...\ngreenproof run -- go test -v .", log))
	h.verdict(t, report.Pass)
}

func TestUploadedProofSatisfiesTheGate(t *testing.T) {
	t.Parallel()
	c, h := proposed(t)
	h.Edit(func() { h.pull.Body = "- Invariant: Sum adds.\n- Oracle test path: sum_test.go\n" })
	_, got := c.prove("proven", goTestAll...)
	h.ci(c.uploading("greenproof prove -- go test -v -count=1 ./...", got.stderr+got.stdout))
	r := h.verdict(t, report.Pass)
	wantNoFinding(t, r, "never-red")
	if r.Tests.Passed != report.Exactly(2) || r.Tests.Failed.N > 0 || r.Receipts[0].Result != "proven" {
		t.Errorf("got %+v from %+v", r.Tests, r.Receipts)
	}
}
