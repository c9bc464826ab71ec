package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

func TestRealPytestThroughTheGate(t *testing.T) {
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
	check := func(env ...string) outcome {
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
		return checkLog(t, "pytest -rs", string(log))
	}

	whole := check().wantExit(t, 0)
	wantFinding(t, whole.report(t), "tests-skipped", report.Warn)
	wantContains(t, whole.stdout, `"passed": 3`, "needs a database")

	cut := check("LEAVE=1").wantExit(t, 2)
	wantFinding(t, cut.report(t), "tests-incomplete", report.Block)
	wantContains(t, cut.stdout, "Exit: enough")
}

// checkLog judges a pull request whose one green job printed the log.
func checkLog(t *testing.T, script, log string) outcome {
	t.Helper()
	h := newHub(t)
	h.propose(fakehub.Pull{}, fakehub.Files{"notes.txt": "x"})
	h.ci(fakehub.ScriptJob("test", script, log))
	return h.check(t)
}
