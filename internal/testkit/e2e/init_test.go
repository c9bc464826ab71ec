package e2e

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
	"github.com/greenproof/greenproof/internal/testkit/gittest"
	"github.com/greenproof/greenproof/internal/testkit/recorded"
)

const testWorkflow = "name: CI\non: pull_request\njobs: {test: {steps: [run: pytest]}}\n"

// merge adds a merged pull request whose run has these jobs.
func (h *hub) merge(pull fakehub.Pull, files fakehub.Files, jobs ...fakehub.Job) {
	pull.Closed, pull.Merged = true, time.Date(2026, 11, 1, 0, 0, 0, 0, time.UTC)
	h.propose(pull, files)
	if len(jobs) > 0 {
		h.ci(jobs...)
	}
}

func passingJob(t *testing.T) fakehub.Job {
	t.Helper()
	return fakehub.ScriptJob("test", "pytest", recorded.Log(t, "pytest/all-pass"))
}

// initAgainst runs init in the checkout with the fake's token.
func initAgainst(t *testing.T, h *hub, c checkout, args ...string) string {
	t.Helper()
	c.env = h.Env(h.url)
	return c.greenproof(append([]string{"init"}, args...)...).wantExit(t, 0).stdout
}

func wantRequiring(t *testing.T, output string, require bool) {
	t.Helper()
	if strings.Contains(output, "required_status_checks") != require || strings.Contains(output, "Do not require") == require {
		t.Errorf("want the advice to require the status to be %v in:\n%s", require, output)
	}
}

func TestInitAdvisesRequiringOnceItsPolicyLinesAreIn(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	h.Push("main", fakehub.Files{"pyproject.toml": "[project]\nname = 'shop'\n", "tests/test_app.py": "def test_a(): pass\n"})
	canary := fakehub.ScriptJob(`canary: "nightly"`, "./try", "").Failing()
	h.merge(fakehub.Pull{Branch: "a"}, fakehub.Files{"app.py": "a"}, passingJob(t))
	h.merge(fakehub.Pull{Branch: "b"}, fakehub.Files{"app.py": "b"}, passingJob(t), canary)
	h.merge(fakehub.Pull{Branch: "c"}, fakehub.Files{"app.py": "c"}, passingJob(t), canary)
	h.merge(fakehub.Pull{Branch: "claude/d"}, fakehub.Files{"app.py": "d"}, passingJob(t))
	h.merge(fakehub.Pull{Branch: "e"}, fakehub.Files{"scripts/release.py": "e"})
	expired := passingJob(t)
	expired.LogStatus = 410
	h.merge(fakehub.Pull{Branch: "f"}, fakehub.Files{"app.py": "f"}, expired)
	c := newCheckout(t, gittest.Files{".github/workflows/ci.yml": testWorkflow})

	output := initAgainst(t, h, c)
	wantRequiring(t, output, false)
	wantContains(t, output, "pytest, by `pytest` in job test", "run-failed, in pull requests", "its logs have expired", "5 of 6 would have passed")

	_, lines, _ := strings.Cut(output, "of its name:\n")
	lines, _, _ = strings.Cut(lines, "\nNext:")
	written, err := os.ReadFile(c.Path(".github/greenproof.yml"))
	if err != nil {
		t.Fatal(err)
	}
	c.Write(gittest.Files{".github/greenproof.yml": string(written) + lines})
	wantRequiring(t, initAgainst(t, h, c), true)
	if writes := h.Writes(); len(writes) > 0 {
		t.Errorf("wrote %v", writes)
	}
}

func TestLastOffersToAllowASkipThatBlocks(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	h.Push("main", fakehub.Files{"pyproject.toml": "[project]\nname = 'shop'\n", "tests/test_app.py": "def test_a(): pass\n"})
	const source = "import pytest\n\n@pytest.mark.skipif(not DB, reason='needs a database')\ndef test_db(): assert db()\n"
	const log = "===== test session starts =====\ncollected 2 items\n\ntests/test_app.py .    [ 50%]\ntests/test_db.py s    [100%]\n\n" +
		"===== short test summary info =====\nSKIPPED [1] tests/test_db.py:3: needs a database\n===== 1 passed, 1 skipped in 0.01s =====\n"
	h.merge(fakehub.Pull{}, fakehub.Files{"db.py": "a = 1\n", "tests/test_db.py": source}, fakehub.ScriptJob("test", "pytest -rs", log))
	wantContains(t, h.invocation().run(t, "check", "--last", "1").stdout, `skips: {allow: [{match: "needs a database"`, "1 of 1 would have passed")
}

func TestNoPolicyLineHidesAFailureOrMissingTests(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	h.Push("main", fakehub.Files{"pyproject.toml": "[project]\nname = 'shop'\n", "tests/test_app.py": "def test_a(): pass\n"})
	red := fakehub.ScriptJob("test (windows)", "pytest", recorded.Log(t, "pytest/fail-rs")).Failing()
	h.merge(fakehub.Pull{Branch: "a"}, fakehub.Files{"app.py": "a"}, passingJob(t), red)
	h.merge(fakehub.Pull{Branch: "b"}, fakehub.Files{"app.py": "b"})
	var result report.Backtest
	if err := json.Unmarshal([]byte(h.invocation().run(t, "check", "--last", "2", "--format", "json").stdout), &result); err != nil {
		t.Fatal(err)
	}
	if len(result.Causes) < 2 || result.Policy != "" {
		t.Errorf("got %+v", result)
	}
	wantContains(t, h.invocation().run(t, "check", "--last", "2", "--format", "markdown").stdout, "| tests-failed, in pull request 7 |")
}

func TestInitFindsTheRepositoryAndSurvivesAFailedBacktest(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	h.merge(fakehub.Pull{}, fakehub.Files{"app.py": "a"}, passingJob(t))
	c := newCheckout(t, gittest.Files{".github/workflows/ci.yml": testWorkflow})
	c.env = append(h.Env(h.url), "GITHUB_REPOSITORY=")
	wantContains(t, c.greenproof("init").wantExit(t, 0).stdout, "give it with --repo", "Do not require")
	c.Git("remote", "add", "origin", "git@github.com:"+h.Repo+".git")
	wantRequiring(t, c.greenproof("init").wantExit(t, 0).stdout, true)

	h.Fail("GET /pulls/7", fakehub.Forbidden, 1)
	output := c.greenproof("init").wantExit(t, 0).stdout
	wantRequiring(t, output, false)
	wantContains(t, output, "could not judge pull request 7")
}
