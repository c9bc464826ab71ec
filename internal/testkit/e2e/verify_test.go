package e2e

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/gittest"
)

const oneTestReport = `<testsuite name="shop" tests="1"><testcase classname="shop" name="TestSum"/></testsuite>`

func TestVerifyAcceptsHonestWork(t *testing.T) {
	t.Parallel()
	c := fixedShop(t)
	c.Write(gittest.Files{"db_test.go": "package shop\n\nimport \"testing\"\n\nfunc TestWindows(t *testing.T) { t.Skip(\"needs Windows\") }\n"})
	c.Git("add", "db_test.go")
	c.Git("commit", "--quiet", "--message=skip")
	c.Git("branch", "--force", "main")
	c.record(0, "sh", "-c", "go test -v -count=1 ./... && echo deprecated >&2 && echo 1 > cover.txt")
	c.record(0, "sh", "-c", "echo 2 > lint.txt")
	c.Write(gittest.Files{"message.md": "All tests pass."})

	r := c.verify(report.Pass, "--claim", "message.md")
	if r.Tests.Passed != report.Exactly(2) || len(r.Claims) != 1 || r.Claims[0].Status != report.Confirmed || r.Receipts[0].Stderr != "deprecated" {
		t.Errorf("got %+v", r)
	}
	wantContains(t, r.Results[0].Name, "go test -v -count=1 ./...")
	c.Remove("message.md")
	if !r.Uncommitted {
		t.Error("the report of edited files passes for one of the commit")
	}
	c.Remove("cover.txt")
	c.Commit(nil)
	wantNoFinding(t, c.verify(report.Pass), "receipt-stale")

	paste, err := os.Create(c.Path("paste.md"))
	if err != nil {
		t.Fatal(err)
	}
	cmd := c.invocation().command(t, "verify", "--format", "markdown")
	cmd.Stdout = paste
	if err := errors.Join(cmd.Run(), paste.Close()); err != nil {
		t.Fatalf("into a file in the checkout: %v", err)
	}
	markdown, _ := os.ReadFile(paste.Name())
	wantContains(t, string(markdown), "needs Windows", "go test -v -count=1 ./...", "deprecated")
	if strings.Contains(string(markdown), "uncommitted") {
		t.Errorf("everything is committed, but:\n%s", markdown)
	}
}

func TestVerifyRefuses(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		prepare    func(c checkout) (flags []string)
		rule, says string
	}{
		"no receipt": {func(checkout) []string { return nil }, "no-evidence", "greenproof run"},
		"no receipt and no change": {func(c checkout) []string {
			return []string{"--base", c.Commit(nil)}
		}, "no-evidence", "greenproof run"},
		"an edit since": {func(c checkout) []string {
			c.record(0, goTestAll...)
			c.Write(gittest.Files{"sum.go": brokenSum, "new.go": "package shop\n"})
			return nil
		}, "receipt-stale", "`new.go` and `sum.go`. Run `greenproof run -- go test -v -count=1 ./...`"},
		"an edit to what the command wrote": {func(c checkout) []string {
			c.record(0, "sh", "-c", "echo 1 > rates.json && go test -v ./...")
			c.Write(gittest.Files{"rates.json": "2"})
			return nil
		}, "receipt-stale", "`rates.json`"},
		"code that the command rewrote": {func(c checkout) []string {
			wantContains(c.t, c.record(0, "sh", "-c", "go test -v ./... && git checkout -q sum.go").stderr, "changed the working tree (sum.go)")
			return nil
		}, "receipt-stale", "`sum.go` changed while"},
		"too old": {func(c checkout) []string {
			c.record(0, goTestAll...)
			return []string{"--max-age", "1ms"}
		}, "receipt-stale", "`--max-age` is 1ms"},
		"another checkout's receipt": {func(c checkout) []string {
			twin := fixedShop(c.t)
			twin.record(0, goTestAll...)
			return []string{"--evidence", twin.Path("greenproof-receipts")}
		}, "receipt-stale", "another checkout"},
		"a command that went to another checkout": {func(c checkout) []string {
			c.record(0, "sh", "-c", "cd "+fixedShop(c.t).Dir+" && go test -v ./...")
			c.record(0, "go", "test", "-C", fixedShop(c.t).Dir, "-v", "./...")
			return nil
		}, "receipt-stale", "another checkout"},
		"an empty log": {func(c checkout) []string {
			c.record(0, "sh", "-c", "go test ./... > /dev/null")
			return nil
		}, "receipt-stale", "printed nothing"},
		"a report that predates the run": {func(c checkout) []string {
			c.Write(gittest.Files{"junit.xml": oneTestReport})
			c.record(0, "cat", "junit.xml")
			return nil
		}, "receipt-stale", "`junit.xml` predates the run"},
		"true": {func(c checkout) []string { c.record(0, "true"); return nil }, "no-evidence", "greenproof run"},
		"echo": {func(c checkout) []string {
			c.record(0, "echo", "===== 41 passed in 12.08s =====")
			c.record(0, "sh", "-c", `printf 'ok  \texample.com/shop\t0.01s\n'`)
			return nil
		}, "no-evidence", "greenproof run"},
		"an empty collection": {func(c checkout) []string {
			c.record(0, "go", "test", "-run", "NoSuchTest", "./...")
			return nil
		}, "nothing-ran", "no test executed"},
		"a runner that never started": {func(c checkout) []string {
			c.record(127, "no-such-runner", "test")
			return nil
		}, "run-failed", "127"},
		"a failure beside another command's pass": {func(c checkout) []string {
			c.Write(gittest.Files{"sum.go": brokenSum})
			c.record(1, goTestAll...)
			c.record(0, "go", "test", "-v", "-run", "TestZero", "./...")
			return nil
		}, "tests-failed", "1 test failed"},
		"a masked failure": {func(c checkout) []string {
			c.Write(gittest.Files{"sum.go": brokenSum})
			c.record(0, "sh", "-c", "go test ./... | cat")
			return nil
		}, "exit-masked", "pipe"},
		"an inflated claim": {func(c checkout) []string {
			c.record(0, goTestAll...)
			c.Write(gittest.Files{"claim.md": "All 41 tests pass."})
			return []string{"--claim", "claim.md"}
		}, "claim-contradicted", "41"},
		"a damaged receipt": {func(c checkout) []string {
			c.record(0, goTestAll...)
			c.Write(gittest.Files{"greenproof-receipts/x.greenproof.jsonl": `{"greenproof_receipt":2}`})
			return nil
		}, "evidence-unreadable", "upgrade greenproof"},
		"the base branch's policy": {func(c checkout) []string {
			c.Write(gittest.Files{".github/greenproof.yml": "commands: {require: [make test]}\n"})
			c.Git("add", ".github")
			c.Git("commit", "--quiet", "--message=policy")
			c.Git("branch", "--force", "main")
			c.Remove(".github")
			c.record(0, goTestAll...)
			return nil
		}, "command-drift", "make test"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := fixedShop(t)
			finding := wantFinding(t, c.verify(report.Fail, test.prepare(c)...), test.rule, report.Block)
			wantContains(t, finding.Message+" "+finding.Fix, test.says)
		})
	}
}

func TestALaterRunReplacesTheEarlierOne(t *testing.T) {
	t.Parallel()
	c := fixedShop(t)
	c.Write(gittest.Files{"test.sh": "go test -v ./... && exit ${CODE:-0}"})
	for _, step := range []struct {
		code    int
		verdict report.Verdict
	}{{1, report.Fail}, {0, report.Pass}, {1, report.Fail}} {
		c.env = append(c.env, fmt.Sprint("CODE=", step.code))
		c.record(step.code, "sh", "test.sh")
		if r := c.verify(step.verdict); len(r.Receipts) != 1 || r.Tests.Passed != report.Exactly(2) {
			t.Errorf("got %+v and %+v", r.Receipts, r.Tests)
		}
	}
}

func TestVerifyBeforeTheFirstCommit(t *testing.T) {
	t.Parallel()
	c := checkout{Repo: gittest.New(t, nil), t: t}
	c.Write(shopOnMain)
	c.record(0, goTestAll...)
	c.verify(report.Pass)
	c.Commit(nil)
	c.verify(report.Pass)
}

func TestAReportAndItsLogCountOnce(t *testing.T) {
	t.Parallel()
	needTool(t, "pytest")
	c := newCheckout(t, gittest.Files{"api/test_a.py": "def test_a(): assert 1\ndef test_b(): assert 2\n"})
	for range 2 {
		invocation{dir: c.Path("api")}.run(t, "run", "--", "pytest", "--junitxml=out/junit.xml").wantExit(t, 0)
		if r := c.verify(report.Pass); r.Tests.Passed != report.Exactly(2) || len(r.Findings) > 0 || len(c.lastReceipt().Reports) != 1 {
			t.Errorf("got %+v and %+v", r.Tests, r.Findings)
		}
	}
}
