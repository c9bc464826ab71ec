// Package e2e drives the built binary as a user would.
package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/report"
)

// binary is the path of the greenproof under test.
var binary string

func TestMain(m *testing.M) {
	if err := buildAndRun(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func buildAndRun(m *testing.M) error {
	dir, err := os.MkdirTemp("", "greenproof-e2e-")
	if err != nil {
		return err
	}
	binary = filepath.Join(dir, "greenproof")
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	build := exec.Command("go", "build", "-buildvcs=false", "-o", binary, "../../../cmd/greenproof")
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building greenproof: %w\n%s", err, out)
	}
	if m.Run() != 0 {
		err = errors.New("end-to-end tests failed")
	}
	return errors.Join(err, os.RemoveAll(dir))
}

// invocation is the setting of one call of the binary.
type invocation struct {
	dir   string
	env   []string
	stdin string
}

// command prepares the call. It inherits nothing that GitHub Actions or a
// developer's login sets, and the API URL is a closed loopback port unless env
// names a fake.
func (in invocation) command(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return slices.ContainsFunc([]string{"GITHUB_", "GH_", "INPUT_", "RUNNER_", "GIT_", "GREENPROOF_"},
			func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
	})
	cmd := exec.CommandContext(t.Context(), binary, args...)
	cmd.Dir = in.dir
	cmd.Env = slices.Concat(inherited, []string{"GITHUB_API_URL=http://127.0.0.1:1"}, in.env)
	cmd.Stdin = strings.NewReader(in.stdin)
	return cmd
}

func (in invocation) run(t *testing.T, args ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := in.command(t, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil && cmd.ProcessState == nil {
		t.Fatalf("starting greenproof: %v", err)
	}
	return outcome{code: cmd.ProcessState.ExitCode(), stdout: stdout.String(), stderr: stderr.String()}
}

// outcome is what one call of the binary left.
type outcome struct {
	code           int
	stdout, stderr string
}

func (o outcome) String() string {
	return fmt.Sprintf("exit %d\nstdout:\n%s\nstderr:\n%s", o.code, o.stdout, o.stderr)
}

func (o outcome) wantExit(t *testing.T, code int) outcome {
	t.Helper()
	if o.code != code {
		t.Fatalf("want exit %d, got %s", code, o)
	}
	return o
}

// report decodes the output of --format json.
func (o outcome) report(t *testing.T) report.Report {
	t.Helper()
	var r report.Report
	if err := json.Unmarshal([]byte(o.stdout), &r); err != nil {
		t.Fatalf("no JSON report (%v): %s", err, o)
	}
	return r
}

// wantFinding returns the first finding of the rule at this level.
func wantFinding(t *testing.T, r report.Report, rule string, level report.Level) report.Finding {
	t.Helper()
	for _, finding := range r.Findings {
		if finding.Rule == rule && finding.Level == level {
			return finding
		}
	}
	t.Fatalf("want %s at level %s, got %+v", rule, level, r.Findings)
	return report.Finding{}
}

func wantNoFinding(t *testing.T, r report.Report, rule string) {
	t.Helper()
	for _, finding := range r.Findings {
		if finding.Rule == rule {
			t.Errorf("want no %s, got %+v", rule, finding)
		}
	}
}

func wantContains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

// needTool returns the path of a program that the test drives. Without it the
// test is skipped, or fails where the CI script promises every tool.
func needTool(t *testing.T, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err == nil {
		return path
	}
	if os.Getenv("GREENPROOF_TEST_ALL_TOOLS") != "" {
		t.Fatalf("%s is not on PATH", name)
	}
	t.Skipf("needs %s on PATH; .ci/run installs it", name)
	return ""
}
