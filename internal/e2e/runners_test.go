package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/greenproof/greenproof/internal/report"
)

func TestReadsLivePytest(t *testing.T) {
	t.Parallel()
	pytest := needTool(t, "pytest")
	const suite = `import os, pytest

def test_first():
    pass

@pytest.mark.skip(reason="needs a database")
def test_query():
    pass

def test_middle():
    if os.environ.get("LEAVE"):
        pytest.exit("enough", returncode=0)

def test_last():
    pass
`
	// Both runs exit 0.
	read := func(env ...string) outcome {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "test_app.py"), []byte(suite), 0o600); err != nil {
			t.Fatal(err)
		}
		cmd := exec.CommandContext(t.Context(), pytest, "-rs")
		cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
		log, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("pytest: %v\n%s", err, log)
		}
		return invocation{stdin: string(log)}.run(t, "read", "-", "--format", "json")
	}

	whole := read().wantExit(t, 0)
	wantFinding(t, whole.report(t), "tests-skipped", report.Warn)
	wantContains(t, whole.stdout, `"passed": 3`, "needs a database")

	cut := read("LEAVE=1").wantExit(t, 2)
	wantFinding(t, cut.report(t), "tests-incomplete", report.Block)
	wantContains(t, cut.stdout, "Exit: enough")
}
