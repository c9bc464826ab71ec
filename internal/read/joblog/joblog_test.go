package joblog

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/evidence/join"
)

const (
	stamp   = "2026-10-25T13:39:43.1785672Z "
	bash    = "/usr/bin/bash -e {0}"
	setUp   = "Current runner version: '2.336.0'\nPrepare workflow directory\n"
	cleanUp = "Post job cleanup.\n[command]/usr/bin/git version\nCleaning up orphan processes\n"
	exit1   = "##[error]Process completed with exit code 1.\n"
	banner  = "=== test session starts ===\ncollected 3 items\n\n"
	summary = "=== 3 passed in 0.12s ===\n"
	session = banner + "tests/test_a.py ...    [100%]\n\n" + summary
)

func behind(prefix, lines string) string {
	return prefix + strings.ReplaceAll(strings.TrimSuffix(lines, "\n"), "\n", "\n"+prefix) + "\n"
}

// stamped gives each line a timestamp, except those that begin with a backslash.
func stamped(parts ...string) string {
	return strings.ReplaceAll(behind(stamp, strings.Join(parts, "")), stamp+`\`, "")
}

func run(script string) string {
	first, _, _ := strings.Cut(script, "\n")
	return "##[group]Run " + first + "\n\x1b[36;1m" + strings.ReplaceAll(script, "\n", "\x1b[0m\n\x1b[36;1m") + "\x1b[0m\n" +
		"shell: " + bash + "\nenv:\n  NOTE: first line\n\\=== 9 passed in 0.10s ===\n##[endgroup]\n"
}

func uses(action string) string {
	return "##[group]Run " + action + "\nwith:\n  shell: bash\n##[endgroup]\n"
}

func readText(log string) evidence.Set {
	return Read(evidence.Origin{File: "log"}, strings.NewReader(log))
}

func TestSteps(t *testing.T) {
	t.Parallel()
	set := readText(stamped(
		setUp, uses("./.github/actions/test"), "##[start-action display=Run;id=a]\n", run("cd api\n\npytest"), session, exit1,
		"##[end-action id=a;outcome=failure]\n", uses("some/linter@v1"), "##[error]2 problems\n\\see above\n",
		run("sleep 999"), "##[error]The action 'Wait' has timed out after 1 minutes.\n", cleanUp))
	started := time.Date(2026, 10, 25, 13, 39, 43, 178567200, time.UTC)
	at := func(step, line int) evidence.Origin { return evidence.Origin{File: "log", Step: step, Line: line} }
	want := []evidence.Step{
		{Origin: at(1, 3), Started: started, Action: "./.github/actions/test"},
		{Origin: at(2, 8), Started: started, Script: "cd api\n\npytest", Shell: bash, Failed: true, ExitCode: 1},
		{Origin: at(3, 25), Started: started, Action: "some/linter@v1", Failed: true},
		{Origin: at(4, 31), Started: started, Script: "sleep 999", Shell: bash, Failed: true, Stopped: true},
		{Origin: at(5, 39), Started: started, Post: true},
	}
	if diff := cmp.Diff(want, set.Steps); diff != "" {
		t.Error(diff)
	}
	if len(set.Executions) != 1 || set.Executions[0].Origin != at(2, 22) || len(set.Problems) > 0 {
		t.Errorf("got %+v and %+v", set.Executions, set.Problems)
	}
}

// digest words the results and the failures of a log.
func digest(set evidence.Set) string {
	var parts []string
	for _, e := range set.Executions {
		if e.Clean() {
			parts = append(parts, fmt.Sprintf("%d passed in step %d", e.Counts.Passed, e.Origin.Step))
		} else {
			parts = append(parts, fmt.Sprintf("bad run in step %d", e.Origin.Step))
		}
	}
	for _, run := range set.TaskRuns {
		parts = append(parts, fmt.Sprintf("%d tasks in step %d", run.Total, run.Origin.Step))
	}
	for _, s := range set.Steps {
		if s.Failed {
			parts = append(parts, fmt.Sprintf("step %d failed", s.Origin.Step))
		}
	}
	for _, p := range set.Problems {
		parts = append(parts, p.Detail)
	}
	return strings.Join(parts, "; ")
}

type logCase struct{ log, want string }

func check(t *testing.T, cases map[string]logCase) {
	t.Helper()
	for name, c := range cases {
		if got := digest(readText(c.log)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestMarkers(t *testing.T) {
	t.Parallel()
	const passed = "3 passed in step 1"
	inside := func(printed string) string { return stamped(run("pytest -s"), banner, printed, summary) }
	check(t, map[string]logCase{
		"none":                     {session, "3 passed in step 0"},
		"a program's group":        {stamped(run("./ci.sh"), "##[group]Run tests\n", session, "##[endgroup]\n"), passed},
		"an empty group":           {stamped(run("./ci.sh"), "##[group]Run tests\n##[endgroup]\n", session), passed},
		"trimmed headers":          {stamped("##[group]Run pytest | tee log\n##[endgroup]\n", session, "##[group]Run cat log\n##[endgroup]\n", session), passed},
		"a group that never ends":  {stamped(run("./ci.sh"), "##[group]Run tests\n", session, run("false"), exit1), passed + "; step 2 failed"},
		"an exit code in a test":   {inside(exit1), passed},
		"a post step in a test":    {inside("Post job cleanup.\n"), passed},
		"an annotation's text":     {stamped(run("pytest"), session, "##[error]child said\n\\=== 1 failed in 0.10s ===\n"), passed},
		"an action's annotation":   {stamped(uses("a/test@v1"), "##[error]attempt 1 failed\n", session), passed},
		"an action fails last":     {stamped(uses("a/test@v1"), "##[error]boom\n", cleanUp), "step 1 failed"},
		"cancelled in a runner":    {stamped(run("pytest"), banner, "##[error]The operation was canceled.\n"), "bad run in step 1; step 1 failed"},
		"the next step's summary":  {stamped(run("pytest"), banner, run("./other.sh"), "ok\n"), "bad run in step 1"},
		"only the end of a log":    {stamped(session, exit1, session), "3 passed in step 0; 3 passed in step 0; step 0 failed"},
		"a whole job":              {stamped(setUp, run("pytest"), session, cleanUp), passed},
		"cut off after a runner":   {stamped(setUp, run("pytest"), session), passed + "; the log is cut off before the end of the job"},
		"a cut job, then a whole":  {stamped(setUp, run("pytest"), session, setUp, run("true"), cleanUp), passed + "; the log is cut off before the end of the job"},
		"cut off in a header":      {stamped("##[group]Run cat <<E\n\x1b[36;1mcat <<E\n\x1b[36;1m" + summary), ""},
		"a log without its colour": {strings.NewReplacer("\x1b[36;1m", "", "\x1b[0m", "").Replace(stamped(run(": '\n" + summary + "'; ./x"))), ""},
	})
}

func TestPrintedSummariesAreNoResults(t *testing.T) {
	t.Parallel()
	const footer = " Tasks:    4 successful, 4 total\nCached:    0 cached, 4 total\n"
	const dead = "bad run in step 1"
	check(t, map[string]logCase{
		"echo":              {stamped(run(`echo "$RESULT"`), session), ""},
		"a turbo footer":    {stamped(run(`printf "$RESULT"`), footer), ""},
		"after an install":  {stamped(run("pip install .\necho \"$RESULT\""), session), ""},
		"beside a script":   {stamped(run("./x.sh\necho '=== 3 passed in 0.12s ==='"), banner, summary), dead},
		"in colour":         {stamped(run(`./x.sh; echo -e "\033[32m=== 3 passed\033[0m in 0.12s ==="`), banner, summary), dead},
		"with variables":    {stamped(run(`./x.sh; echo "=== $N passed in ${T}s ==="`), banner, summary), dead},
		"printf":            {stamped(run(`./x.sh; printf '=== %d passed in %s ===\n' 3 0.12s`), banner, summary), dead},
		"python -c":         {stamped(run(`python -c "print('=== 3 passed in 0.12s ===')"`), banner, summary), dead},
		"a here-document":   {stamped(run("./x.sh\ncat <<E\n"+session+"E"), session), ""},
		"the runner's own":  {stamped(run("./x.sh; echo '3 steps passed'"), banner, summary), "3 passed in step 1"},
		"a real run's grep": {stamped(run("pytest | tee log; grep -q 'collected 3 items' log"), session), "3 passed in step 1"},
		"a real run's echo": {stamped(run(`pytest; echo "$N passed"`), session, "3 passed\n"), "3 passed in step 1"},
		"a commit message":  {stamped(uses("actions/checkout@v5"), session), ""},
		"another action":    {stamped(uses("actions/github-script@v8"), session), "3 passed in step 1"},
		"a build's hook":    {stamped(run("npm run build"), session, footer), "3 passed in step 1; 4 tasks in step 1"},
	})
}

func TestShownLogs(t *testing.T) {
	t.Parallel()
	const footer = " Tasks:    4 successful, 4 total\nCached:    0 cached, 4 total\n"
	const ending = "tests/test_a.py ...    [100%]\n" + summary
	tee := run("pytest | tee out.log") + session
	check(t, map[string]logCase{
		"after a redirect":      {stamped(run("pytest > out.log"), run("cat out.log"), session), "3 passed in step 2"},
		"after an action":       {stamped(uses("a/pytest@v1"), run("tail -n 5 out.log"), ending), "3 passed in step 2"},
		"after tee":             {stamped(tee, run("cat out.log"), session), "3 passed in step 1"},
		"its end, after tee":    {stamped(tee, run("tail -2 out.log"), ending), "3 passed in step 1"},
		"its start, after tee":  {stamped(tee, run("head -3 out.log"), banner), "3 passed in step 1"},
		"turbo's, after tee":    {stamped(run("pnpm test | tee l"), footer, run("tail l"), footer), "4 tasks in step 1"},
		"in the same step":      {stamped(run("pytest | tee out.log\ntail -2 out.log"), session, ending), "3 passed in step 1"},
		"a container's":         {stamped(run("docker compose up"), session, run("docker compose logs"), session), "3 passed in step 1"},
		"a worse one":           {stamped(tee, run("cat b.log"), "=== 1 failed in 0.10s ===\n"), "3 passed in step 1; bad run in step 2"},
		"of a run that died":    {stamped(tee, run("cat b.log"), banner), "3 passed in step 1; bad run in step 2"},
		"of other tests":        {stamped(tee, run("cat b.log"), strings.Replace(session, "_a", "_b", 1)), "3 passed in step 1; 3 passed in step 2"},
		"two real runs":         {stamped(tee, tee), "3 passed in step 1; 3 passed in step 2"},
		"when nothing ran":      {stamped(uses("actions/checkout@v4"), run("npm ci"), run("cat out.log"), session), ""},
		"of another run":        {stamped(run("./x.sh"), run("gh run view 1 --log > l; cat l"), session), ""},
		"that an echo wrote":    {stamped(run("./x.sh; echo '=== 3 passed in 0.12s ===' > l"), run("cat l"), banner, summary), "bad run in step 2"},
		"by grep, after a test": {stamped(run("pytest > l"), run("grep -v INFO l"), ending), "3 passed in step 2"},
	})
}

func TestSeveralJobs(t *testing.T) {
	t.Parallel()
	set := readText(
		behind("test (3.12)\tSet up job\t", stamped(setUp)) +
			behind("test (3.12)\tUnit tests\t", stamped(run("pytest"), session)) +
			behind("test (3.12)\tComplete job\t", stamped("Cleaning up orphan processes\n")) +
			behind("report\tUNKNOWN STEP\t", strings.ReplaceAll(stamped(run("cat old.log"), session, exit1), "\x1b", "^[")))
	var got []string
	for _, s := range set.Steps {
		got = append(got, s.Origin.Job.Name+": "+s.Title())
	}
	if diff := cmp.Diff([]string{"test (3.12): Unit tests", "report: cat old.log"}, got); diff != "" {
		t.Error(diff)
	}
	if got := digest(set); got != "3 passed in step 1; step 2 failed" || set.Executions[0].Origin.Job.Name != "test (3.12)" {
		t.Errorf("got %s", got)
	}
}

func TestAReadErrorIsAProblem(t *testing.T) {
	t.Parallel()
	set := Read(evidence.Origin{}, io.MultiReader(strings.NewReader(session), iotest.ErrReader(errors.New("connection reset"))))
	if got := digest(set); got != "3 passed in step 0; connection reset" {
		t.Errorf("got %q", got)
	}
}

func TestTooManyStepsOrInvocations(t *testing.T) {
	t.Parallel()
	// Repeats fold, so only those that differ count.
	numbered := func(format string, times int) string {
		var log strings.Builder
		for i := range times {
			fmt.Fprintf(&log, format, i)
		}
		return log.String()
	}
	for _, log := range []string{
		numbered(uses("a/b@v%d"), maxSteps+2),
		numbered(" Tasks:    1 successful, %d total\n", 60_000),
	} {
		if problems := readText(log).Problems; len(problems) != 1 || problems[0].Kind != evidence.OverLimit {
			t.Errorf("%.20q: got %+v", log, problems)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(stamped(setUp, run("pytest | tee l; echo \"$N passed\""), session, exit1, run("cat l"), session, cleanUp))
	f.Add(behind("job\tstep\t", stamped(uses("a/b@v1"), "##[error]x\n")))
	f.Add("• Running test in 1 package\n::group::a:test\ncache hit, replaying logs 0123456789abcdef\n::endgroup::\n" +
		"b:test: cache miss, executing 0123456789abcdef\n Tasks:    1 successful, 3 total\nFailed:    a#test\n")
	f.Add("a/b test$ x\na/b test: Failed\n[a]: x\n#1 0.1 x\na-1 | x\n@a/b: > a@1 test /a\n" + `{"source":"a#b","level":"info","text":"x"}`)
	f.Fuzz(func(t *testing.T, log string) {
		set := join.Accounts(readText(log))
		lines := 1 + strings.Count(log, "\n") + strings.Count(log, "\r")
		set.EachOrigin(func(at *evidence.Origin) {
			if at.File != "log" || at.Line < 0 || at.Line > lines {
				t.Errorf("a log of %d lines gave the place %+v", lines, *at)
			}
		})
	})
}
