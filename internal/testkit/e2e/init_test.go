package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

// repositoryToAdopt returns a git repository with one workflow.
func repositoryToAdopt(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	const workflow = "name: C++ tests\non: pull_request\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: ctest\n"
	err := exec.CommandContext(t.Context(), "git", "init", "--quiet", dir).Run()
	if err == nil {
		err = os.CopyFS(dir, fstest.MapFS{".github/workflows/tests.yml": {Data: []byte(workflow)}})
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestRunsOfTheGatesOwnWorkflowNeverCount(t *testing.T) {
	t.Parallel()
	adopted := repositoryToAdopt(t)
	invocation{dir: adopted}.run(t, "init").wantExit(t, 0)
	const file = ".github/workflows/greenproof.yml"
	manifest, err := os.ReadFile("../../../action.yml")
	if err != nil {
		t.Fatal(err)
	}
	for _, root := range []string{adopted, "../../.."} {
		workflow, err := os.ReadFile(filepath.Join(root, file))
		if err != nil {
			t.Fatal(err)
		}
		h := newHub(t)
		h.Push("main", fakehub.Files{file: string(workflow), "action.yml": string(manifest)})
		h.propose(fakehub.Pull{}, fakehub.Files{"cart.py": "total = 1\n"})
		h.ci(honestTestJob(t))
		for _, state := range []fakehub.State{fakehub.Skipped, fakehub.Cancelled, fakehub.Queued} {
			h.AddRun(fakehub.Run{SHA: h.head, Workflow: "greenproof.yml", Jobs: []fakehub.Job{{Name: "gate", State: state}}})
			if r := h.verdict(t, report.Pass); len(r.Runs) != 1 {
				t.Errorf("with a %s gate, want only CI's run, got %+v", state, r.Runs)
			}
		}
	}
}
