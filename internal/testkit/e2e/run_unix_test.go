//go:build unix

package e2e

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/gittest"
)

// startUntilReady starts greenproof and returns once a line of its output ends in "ready".
func (c checkout) startUntilReady(args ...string) (*exec.Cmd, io.Closer) {
	c.t.Helper()
	cmd := c.invocation().command(c.t, args...)
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		c.t.Fatal(err)
	}
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if strings.HasSuffix(lines.Text(), "ready") {
			return cmd, stdout
		}
	}
	c.t.Fatalf("it ended before it was ready: %v", cmd.Wait())
	return nil, nil
}

func signalAndWait(t *testing.T, cmd *exec.Cmd, signal syscall.Signal) int {
	t.Helper()
	if err := cmd.Process.Signal(signal); err != nil {
		t.Fatal(err)
	}
	_ = cmd.Wait()
	return cmd.ProcessState.ExitCode()
}

func TestAKilledRunSaysSo(t *testing.T) {
	t.Parallel()
	const passThenHang = "go test -v ./...; echo ready; "
	for name, test := range map[string]struct {
		script string
		signal syscall.Signal
		code   int
		result string
	}{
		"passed on":      {passThenHang + "exec sleep 60", syscall.SIGTERM, 143, "killed by SIGTERM"},
		"swallowed":      {"trap 'exit 0' TERM; " + passThenHang + "while :; do sleep 0.1; done", syscall.SIGTERM, 0, "interrupted by SIGTERM, exit 0"},
		"without notice": {passThenHang + "exec sleep 60", syscall.SIGKILL, -1, "killed before it finished"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := fixedShop(t)
			cmd, _ := c.startUntilReady("run", "--", "sh", "-c", test.script)
			wantContains(t, wantFinding(t, c.verify(report.Fail), "receipt-stale", report.Block).Message, "is still running")
			if code := signalAndWait(t, cmd, test.signal); code != test.code {
				t.Errorf("exit %d, want %d", code, test.code)
			}
			r := c.verify(report.Fail)
			wantContains(t, wantFinding(t, r, "tests-incomplete", report.Block).Message, test.result)
			wantContains(t, r.Receipts[0].Result, test.result)
		})
	}
}

func TestRunIntoAClosedPipe(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, gittest.Files{"a": "a"})
	cmd, stdout := c.startUntilReady("run", "--", "yes", "ready")
	stdout.Close()
	_ = cmd.Wait()
	if end := c.lastReceipt().End; cmd.ProcessState.ExitCode() != 141 || end == nil || end.Signal != "SIGPIPE" {
		t.Errorf("%v, and the receipt ends %+v", cmd.ProcessState, end)
	}
}

func TestRunDoesNotWaitForAProcessLeftBehind(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, gittest.Files{"a": "a"})
	got := c.record(0, "sh", "-c", "sleep 300 & echo $! >&2; head -c 300000 /dev/zero")
	pid, err := strconv.Atoi(strings.TrimSpace(got.stderr))
	if err != nil {
		t.Fatal(err)
	}
	if err := syscall.Kill(pid, syscall.SIGKILL); err != nil || len(got.stdout) != 300000 {
		t.Errorf("the process left behind: %v; %d bytes of output", err, len(got.stdout))
	}
}

func TestAnInterruptedProofLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	c, temp := fixedShop(t), t.TempDir()
	c.record(0, goTestAll...)
	c.env = append(c.env, "TMPDIR="+temp)
	before := c.state()
	cmd, _ := c.startUntilReady("prove", "--", "sh", "-c", "echo mess > sum.go; git add -A; echo ready; exec sleep 60")
	if code := signalAndWait(t, cmd, syscall.SIGTERM); code != 143 {
		t.Errorf("exit %d", code)
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 || c.state() != before {
		t.Errorf("left %v, and the checkout went from\n%s\nto\n%s", left, before, c.state())
	}
	wantContains(t, c.lastReceipt().End.Proof.Cause, "interrupted")
	c.verify(report.Pass)
}
