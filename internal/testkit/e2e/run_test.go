package e2e

import (
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/gittest"
)

func TestRunPassesEverythingThrough(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, gittest.Files{"sub/a": "a"})
	got := invocation{dir: c.Path("sub"), stdin: "in\xff"}.run(t, "run", "sh", "-c", "cat; echo warning >&2; exit 7", "--evidence")
	if want := (outcome{code: 7, stdout: "in\xff", stderr: "warning\n"}); got != want {
		t.Errorf("got %s", got)
	}
	r := c.lastReceipt()
	if r.Root != c.Dir || r.Dir != c.Path("sub") || !strings.HasSuffix(r.Executable, "/sh") || len(r.Argv) != 4 ||
		r.End.Code != 7 || r.End.PID == 0 || r.End.Ended.Before(r.Started) {
		t.Errorf("got %+v, ending %+v", r.Header, r.End)
	}
	if tree := c.Git("rev-parse", "HEAD^{tree}"); r.Tree.Hash != tree || r.End.Tree.Hash != tree || r.Tree.Commit != c.Git("rev-parse", "HEAD") {
		t.Errorf("before %+v, after %+v", r.Tree, r.End.Tree)
	}
	wantContains(t, c.lastReceiptText(), `{"stream":"stderr","text":"warning\n"}`, `{"stream":"stdout","base64":"aW7/"}`)
}

func TestRunStartsCommandsAsAShellDoes(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, gittest.Files{"plain": "exit 0", "bare": "exit 5", "dir/a": ""})
	if err := os.Chmod(c.Path("bare"), 0o755); err != nil {
		t.Fatal(err)
	}
	for command, code := range map[string]int{"no-such-runner": 127, "./absent": 127, "./plain": 126, "./dir": 126, "./bare": 5} {
		got := c.record(code, command)
		if end := c.lastReceipt().End; end.Code != code || code > 125 && !strings.Contains(got.stderr, command+": "+end.StartError) {
			t.Errorf("%s: receipt %+v, %s", command, end, got)
		}
	}
	wantContains(t, c.greenproof("run").wantExit(t, 1).stderr, "no command given")
	wantContains(t, c.greenproof("run", "--evidence", "plain/x", "--", "true").wantExit(t, 1).stderr, "cannot write a receipt", "--evidence")
}

func TestRunOutsideARepository(t *testing.T) {
	t.Parallel()
	c := checkout{Repo: gittest.At(t, t.TempDir()), t: t}
	wantContains(t, c.record(0, "go", "version").stderr, "not in a git repository")
	if r := c.lastReceipt(); !r.Succeeded() || r.Tree != nil {
		t.Errorf("got %+v", r)
	}
	wantContains(t, c.greenproof("verify").wantExit(t, 1).stderr, "not in a git repository")
}

func TestRunKeepsSecretsOutOfTheReceipt(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, gittest.Files{"leak.sh": `printf 'from-the-'; sleep 0.1; echo 'environment'; echo "$2" >&2
		echo "<testsuite><testcase name='a'><system-out>$SERVICE_TOKEN</system-out></testcase></testsuite>" > junit.xml`})
	c.env = []string{"SERVICE_TOKEN=from-the-environment", "HARMLESS=never-printed"}
	wantContains(t, c.record(0, "sh", "leak.sh", "--token", "from-argv-1").stdout, "from-the-environment")
	for _, secret := range []string{"from-the-", "from-argv-1", "never-printed"} {
		if text := c.lastReceiptText(); strings.Contains(text, secret) {
			t.Errorf("%s is in:\n%s", secret, text)
		}
	}
	if r := c.verify(report.Pass); r.Tests.Passed != report.Exactly(1) {
		t.Errorf("the redacted report counts %+v", r.Tests)
	}
}

func TestReceiptsNeverDirtyTheRepository(t *testing.T) {
	t.Parallel()
	for _, folder := range []string{"", "new/folder", "reports", "."} {
		c := newCheckout(t, gittest.Files{"reports/.gitignore": "*.xml\n"})
		for range 2 {
			c.greenproof("run", "--evidence="+folder, "--", "true").wantExit(t, 0)
		}
		c.Write(gittest.Files{"new/folder/mine.txt": "x"})
		if status := c.Git("status", "--porcelain", "--untracked-files=all"); status != "?? new/folder/mine.txt" {
			t.Errorf("--evidence=%s: status is\n%s", folder, status)
		}
	}
}

func TestParallelRunsEachLeaveAReceipt(t *testing.T) {
	t.Parallel()
	const runs = 8
	c := newCheckout(t, gittest.Files{"a": "a"})
	var group sync.WaitGroup
	for range runs {
		group.Go(func() {
			if out, err := c.invocation().command(t, "run", "--", "true").CombinedOutput(); err != nil || len(out) > 0 {
				t.Errorf("%v: %s", err, out)
			}
		})
	}
	group.Wait()
	if r := c.verify(report.Fail); len(c.receiptPaths()) != runs || len(r.Findings) != 1 || c.Git("status", "--porcelain") != "" {
		t.Errorf("%d receipts, findings %+v", len(c.receiptPaths()), r.Findings)
	}
}
