package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"testing/fstest"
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

func TestInitWritesAtTheRootAndOnlyOnce(t *testing.T) {
	t.Parallel()
	below := invocation{dir: filepath.Join(repositoryToAdopt(t), ".github", "workflows")}
	wantContains(t, below.run(t, "init").wantExit(t, 0).stdout,
		"created  .github/workflows/greenproof.yml", "created  AGENTS.md", `"required_status_checks": [{"context": "greenproof"}]`)
	wantContains(t, below.run(t, "init").wantExit(t, 0).stdout, "kept     .github/workflows/greenproof.yml", "kept     AGENTS.md")
	if _, err := os.Stat(filepath.Join(below.dir, "greenproof.yml")); err != nil {
		t.Error(err)
	}
}

func TestInitRefusesBadUse(t *testing.T) {
	t.Parallel()
	wantContains(t, invocation{dir: t.TempDir()}.run(t, "init").wantExit(t, 1).stderr, "git")
	o := invocation{dir: repositoryToAdopt(t)}.run(t, "init", "--action", "greenproof").wantExit(t, 1)
	wantContains(t, o.stderr, "OWNER/greenproof@REF")
}

func TestInitWritesAWorkflowThatActionlintPasses(t *testing.T) {
	t.Parallel()
	lint := exec.CommandContext(t.Context(), needTool(t, "actionlint"), ".github/workflows/greenproof.yml")
	lint.Dir = repositoryToAdopt(t)
	invocation{dir: lint.Dir}.run(t, "init").wantExit(t, 0)
	if out, err := lint.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
