package scaffold

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/greenproof/greenproof/internal/description/prtemplate"
	"github.com/greenproof/greenproof/internal/gate/workflow"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/rules"
)

const (
	testJob    = "jobs: {test: {steps: [run: make test]}}\n"
	ciWorkflow = "name: CI\non: [push, pull_request]\n" + testJob
)

// initWith runs Init on a repository that holds these files.
func initWith(t *testing.T, files map[string]string) (dir string, result Result) {
	t.Helper()
	dir = t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	result, err := Init(dir, "OWNER/greenproof@main")
	if err != nil {
		t.Fatal(err)
	}
	return dir, result
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func wantNote(t *testing.T, result Result, part string) {
	t.Helper()
	if notes := strings.Join(result.Notes, "\n"); !strings.Contains(notes, part) {
		t.Errorf("want %q in the notes:\n%s", part, notes)
	}
}

func TestFollowsEachWorkflowThatMayTestACommit(t *testing.T) {
	t.Parallel()
	dir, result := initWith(t, map[string]string{
		workflow.Dir + "/ci.yml":      "\ufeffname: CI\r\n'on': pull_request\r\n" + testJob,
		workflow.Dir + "/ci-2.yml":    ciWorkflow,
		workflow.Dir + "/cpp.yaml":    "name: 'C++ [linux], \"fast\"'\non:\n  merge_group:\n" + testJob,
		workflow.Dir + "/unnamed.yml": "on: {push: {branches: [main]}}\n" + testJob,
		workflow.Dir + "/nightly.yml": "name: Nightly\non: {schedule: [{cron: '0 0 * * *'}], workflow_call: }\n" + testJob,
		workflow.Dir + "/style.yml":   "on: pull_request\njobs: {style: {steps: [run: shellcheck x.sh]}}",
		workflow.Dir + "/broken.yml":  "name: [\n",
		workflow.Dir + "/notes.txt":   ciWorkflow,
	})
	const want = `workflows: [".github/workflows/unnamed.yml", "CI", "C\\+\\+ \\[linux\\], \"fast\""]`
	if got := read(t, dir, workflowPath); !strings.Contains(got, want) {
		t.Errorf("want %s in:\n%s", want, got)
	}
	if wantNote(t, result, "broken.yml could not be read"); len(result.Notes) != 1 {
		t.Errorf("want one note, got %q", result.Notes)
	}
}

func TestOverwritesNothing(t *testing.T) {
	t.Parallel()
	files := map[string]string{
		workflow.Dir + "/ci.yml":        ciWorkflow,
		workflowPath:                    "on: {workflow_run: {workflows: [Old]}}\n" + testJob,
		policy.DefaultPath:              "exempt: []\n",
		"docs/PULL_REQUEST_TEMPLATE.md": "## Why\n",
		agentsPath:                      "Use greenproof.\n",
	}
	dir, result := initWith(t, files)
	for name, want := range files {
		if got := read(t, dir, name); got != want {
			t.Errorf("%s became %q", name, got)
		}
	}
	want := []File{{workflowPath, Kept}, {policy.DefaultPath, Kept}, {"docs/PULL_REQUEST_TEMPLATE.md", Kept}, {agentsPath, Kept}}
	if diff := cmp.Diff(want, result.Files); diff != "" {
		t.Error(diff)
	}
	wantNote(t, result, `does not follow .github/workflows/ci.yml. Add "CI"`)
	wantNote(t, result, "Oracle test path")
}

func TestExtendsAgentsFileOnceInItsOwnLineEndings(t *testing.T) {
	t.Parallel()
	dir, _ := initWith(t, map[string]string{agentsPath: "# Rules\r\nBe brief."})
	first := read(t, dir, agentsPath)
	if !strings.HasPrefix(first, "# Rules\r\nBe brief.\r\n\r\n## ") || strings.Count(first, "\n") != strings.Count(first, "\r\n") {
		t.Errorf("got %q", first)
	}
	if _, err := Init(dir, "OWNER/greenproof@main"); err != nil || read(t, dir, agentsPath) != first {
		t.Errorf("a second run changed the file, or failed: %v", err)
	}
}

func TestSaysSoWhenThereIsNothingToFollow(t *testing.T) {
	t.Parallel()
	_, result := initWith(t, nil)
	wantNote(t, result, "a workflow named CI, which is not there yet")
}

func TestPolicyIsTheDefaultButStrictWithAgents(t *testing.T) {
	t.Parallel()
	dir, _ := initWith(t, map[string]string{workflow.Dir + "/tests.yml": ciWorkflow})
	written := read(t, dir, policy.DefaultPath)
	want := policy.Default()
	want.AgentRules = map[string]policy.Level{"test-weakened": policy.Block, "echo-test": policy.Block}
	if got, err := policy.Parse("policy", []byte(written), rules.IDs()); err != nil || !cmp.Equal(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	uncommented := regexp.MustCompile(`(?m)^#(\w|  )`).ReplaceAllString(written, "$1")
	got, err := policy.Parse("policy", []byte(uncommented), rules.IDs())
	if err != nil || !got.Workflows.Require.Matches("tests.yml") || len(got.Skips.Allow) != 1 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestExamplesComeFromTheRepository(t *testing.T) {
	t.Parallel()
	dir, _ := initWith(t, map[string]string{
		workflow.Dir + "/a-bench.yml": "on: pull_request\njobs: {bench: {steps: [run: pytest tests/bench]}}",
		workflow.Dir + "/style.yml":   "on: pull_request\njobs: {style: {steps: [run: shellcheck x.sh]}}",
		workflow.Dir + "/tests.yml":   "on: pull_request\njobs: {test: {steps: [run: uv run pytest -q]}}",
	})
	written := read(t, dir, policy.DefaultPath) + read(t, dir, agentsPath)
	for _, want := range []string{
		`require: ["tests.yml"]`, `ignore: ["style.yml"]`, `require: ["uv run pytest -q"]`,
		"`greenproof run -- uv run pytest -q`", "`go install github.com/" + Home + "/cmd/greenproof@main`",
	} {
		if !strings.Contains(written, want) {
			t.Errorf("want %s in:\n%s", want, written)
		}
	}
}

func TestThisRepositoryShowsWhatInitWrites(t *testing.T) {
	t.Parallel()
	dir, _ := initWith(t, map[string]string{workflow.Dir + "/ci.yml": ciWorkflow})
	workflow := read(t, dir, workflowPath)
	upToSteps, _, _ := strings.Cut(workflow, "    steps:")
	for file, want := range map[string]string{
		"docs/adoption.md": workflow,
		"README.md":        workflow,
		workflowPath:       upToSteps,
		templatePath:       prtemplate.Blank(policy.Default().Template.Fields),
	} {
		if !strings.Contains(strings.ReplaceAll(read(t, "../../..", file), "\r\n", "\n"), want) {
			t.Errorf("want %s to hold:\n%s", file, want)
		}
	}
}
