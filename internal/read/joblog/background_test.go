package joblog

import (
	"strings"
	"testing"
)

const (
	progress = "tests/test_a.py ...    [100%]\n\n"
	failing  = "tests/test_a.py ..F    [100%]\n\n=== 1 failed, 2 passed in 0.12s ===\n"
	lintOK   = "All checks passed!\n"
	goFails  = "--- FAIL: TestA (0.00s)\nFAIL\nFAIL\texample.com/app\t0.011s\n"
)

// waitFor is what the runner prints around the output of the steps that it waits for, each given as "NAME: RESULT".
func waitFor(output string, verdicts ...string) string {
	var names []string
	for _, v := range verdicts {
		name, _, _ := strings.Cut(v, ": ")
		names = append(names, name)
	}
	return "Waiting for background step(s) to complete: " + strings.Join(names, ", ") + "\n" + output +
		"Finished waiting for background step(s).\n" + behind("  ", strings.Join(verdicts, "\n"))
}

func wholeJob(parts ...string) string { return stamped(setUp, strings.Join(parts, ""), cleanUp) }

func TestParallelSteps(t *testing.T) {
	t.Parallel()
	both := run("pytest") + run("ruff check")
	const passed, testsOK, lintedOK = "3 passed in step 1", "Tests: Succeeded", "Lint: Succeeded"
	check(t, map[string]logCase{
		"beside a linter":  {wholeJob(both, waitFor(banner+lintOK+progress+summary, testsOK, lintedOK)), passed},
		"after a linter":   {wholeJob(run("ruff check"), run("pytest"), waitFor(session, lintedOK, testsOK)), "3 passed in step 2"},
		"the tests fail":   {wholeJob(both, waitFor(banner+failing+exit1+lintOK, "Tests: Failed", lintedOK)), "bad run in step 1; step 1 failed"},
		"the linter fails": {wholeJob(both, waitFor(banner+exit1+progress+summary, testsOK, "Lint: Failed")), passed + "; step 2 failed"},
		"the tests die":    {wholeJob(both, waitFor(banner+lintOK, testsOK, lintedOK)), "bad run in step 1"},
		"they never start": {wholeJob(both, waitFor("pytest: command not found\n"+exit1, "Tests: Failed", lintedOK)), "step 1 failed"},
		"a time-out": {
			wholeJob(both, waitFor("##[error]The background step 'Tests' has timed out after 1 minutes.\n", "Tests: Failed", lintedOK)), "step 1 failed",
		},
		"a linter that may fail": {wholeJob(both, waitFor(session+exit1, testsOK, lintedOK)), passed + "; step 2 failed"},
		"tests that may fail":    {wholeJob(both, waitFor(exit1, testsOK, lintedOK)), "step 1 failed"},
		"an action fails":        {wholeJob(uses("a/scan@v1"), run("pytest"), waitFor("##[error]boom\n"+session, "Scan: Failed", testsOK)), "3 passed in step 2; step 1 failed"},
		"one runner inside another": {
			wholeJob(run("pytest"), run("go test ./... || true"), waitFor(banner+goFails+progress+summary, testsOK, "Go: Succeeded")), passed + "; bad run in step 2",
		},
		"the same runner twice": {
			wholeJob(run("pytest a"), run("pytest b"), waitFor(banner+banner+progress+summary+failing+exit1, "A: Failed", "B: Succeeded")),
			"bad run in step 1; 3 passed in step 2; step 1 failed",
		},
		"output inside a header": {
			wholeJob(run("pytest"), strings.Replace(run("ruff check"), "shell: ", banner+"shell: ", 1), waitFor(progress, testsOK, lintedOK)), "bad run in step 1",
		},
		"a composite action's steps": {
			wholeJob(uses("./.github/actions/ci"), run("ruff check"), waitFor(run("pytest")+banner+run("echo done")+progress+summary, "CI: Succeeded", lintedOK)),
			"3 passed in step 3",
		},
		"steps that only print": {wholeJob(run(`echo "$A"`), run("cat old.log"), waitFor(session, "A: Succeeded", "B: Succeeded")), ""},
		"steps around a group": {
			wholeJob(run("pytest"), session, both, waitFor(session, testsOK, lintedOK), run("pytest"), session, run("false"), exit1),
			passed + "; 3 passed in step 2; 3 passed in step 4; step 5 failed",
		},
		"cut off in the wait": {stamped(setUp, both, strings.Split(waitFor(session, testsOK), "Finished")[0]), passed + "; the log is cut off before the end of the job"},
	})
}

func TestBackgroundSteps(t *testing.T) {
	t.Parallel()
	const cancel = "Cancelling background step(s): Server\nFinished cancelling background step(s).\n  Server: Canceled\n"
	server := run("./serve.sh")
	check(t, map[string]logCase{
		"under later steps": {
			wholeJob(run("pytest"), run("ruff check"), banner, run("mkdir out"), progress, waitFor(summary, "Tests: Succeeded")), "3 passed in step 1",
		},
		"over before the wait": {
			wholeJob(run("pytest"), run("./build.sh"), banner, failing, exit1, waitFor("", "Tests: Failed")), "bad run in step 1; step 1 failed",
		},
		"by its default name": {wholeJob(run("./lint.sh"), run("pytest"), session, waitFor(exit1, "Run ./lint.sh: Failed")), "3 passed in step 2; step 1 failed"},
		"two waits": {
			wholeJob(server, run("pytest"), waitFor(banner, "Run ./serve.sh: Succeeded"), run("ruff check"), progress, waitFor(summary, "Tests: Succeeded")),
			"3 passed in step 2",
		},
		"a server that is cancelled": {wholeJob(server, run("pytest"), banner, "GET /\n", progress, summary, cancel), "3 passed in step 2"},
		"tests fail beside it":       {wholeJob(server, run("pytest"), banner, failing, exit1, cancel), "bad run in step 2; step 2 failed"},
		"a shown log beside it":      {wholeJob(server, run("pytest | tee l"), session, run("cat l"), session, cancel), "3 passed in step 2"},
		"a review bot beside it":     {wholeJob(server, uses("anthropics/claude-code-action@v1"), banner, failing, cancel), ""},
		"more output than is kept": {
			wholeJob(server, run("pytest"), banner, strings.Repeat(strings.Repeat("x", 999)+"\n", scriptTape/1000), progress, summary, cancel), "3 passed in step 2",
		},
	})
}

func TestReviewBots(t *testing.T) {
	t.Parallel()
	const start, end = "##[start-action display=Run;id=a]\n", "##[end-action id=a;outcome=success]\n"
	bot, quoted := uses("anthropics/claude-code-action@v1"), banner+failing+session
	check(t, map[string]logCase{
		"an action":         {stamped(bot, quoted), ""},
		"a command":         {stamped(run("npm i -g x\nclaude -p review | tee out"), quoted), ""},
		"its marked steps":  {stamped(bot, start, run("./run.sh"), quoted, end, run("./ci.sh"), session), "3 passed in step 3"},
		"its own files":     {stamped(bot, uses("oven-sh/setup-bun@v2"), run("node ${GITHUB_ACTION_PATH}/run.js"), quoted, run("./ci.sh"), session), "3 passed in step 4"},
		"another's files":   {stamped(bot, uses("octo/ci@v1"), run("$GITHUB_ACTION_PATH/run.sh"), session), "3 passed in step 3"},
		"its saved answer":  {stamped(bot, run("cat answer.md"), quoted), ""},
		"beside real tests": {stamped(run("pytest || claude -p explain"), banner, failing), "bad run in step 1"},
	})
}
