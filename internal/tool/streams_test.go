package tool_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/testkit/recorded"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

type counts = evidence.Counts

var table = console.NewTable(catalog.Logs())

func newStream() *console.Stream {
	return table.NewStream(evidence.Origin{File: "log"}, new(console.Budget))
}

// ordinaryOutput holds lines of builds, linters, installers and scripts that resemble a runner's.
const ordinaryOutput = `
pytest 9.1.1
vitest/4.1.12 linux-x64 node-v24.16.0
Installing collected packages: pluggy, pytest
collected 12 items from the queue
# example.com/demo/app
app/a.go:3:2: undefined: missing
ok
ok 1
ok  deploy finished
ok  migrate 1.2s
FAIL
FAIL: the licence check is not configured
FAILED to connect, retrying
PASS
PASS scripts/lint.js
port 5555 failed
3 files checked in 0.12s
41 migrated in 0.12s
[ 50%] Building C object a.o
Downloading weights.bin [100%]
...
=================== Deploy ===================
----------------------------------------------------------------------
Ran 3 migrations in 0.120s
OK
Found 0 errors.
System check identified no issues (0 silenced).
vite v7.1.0 building for production...
✓ 31 modules transformed.
 ✓ Compiled successfully in 2.1s
 ✔ Container db  Started
  ✔ config is valid
  - step one
  1) read the manual
✔ Built (12.5ms)
✖ 3 problems (3 errors, 0 warnings)
ℹ tests are run in another job
   Compiling demo v0.1.0
error: could not compile ` + "`demo`" + ` (lib test) due to 1 previous error
running 5 tests
running 3 tests from ./a_test.ts
test -f build/app ... done
RUN  vendor/install.sh
DONE 3 steps in 1.2s
✓  lint (12ms)
{"Time":"2026-01-01T00:00:00Z","Action":"deploy","Package":"app"}
`

func TestOrdinaryOutputStartsNoRun(t *testing.T) {
	t.Parallel()
	if got := executionsIn(ordinaryOutput); len(got) > 0 {
		t.Errorf("found %+v", got)
	}
	for line := range strings.Lines(ordinaryOutput) {
		if got := executionsIn(line); len(got) > 0 {
			t.Errorf("%q alone gave %+v", line, got)
		}
	}
}

func TestEchoedTotalsAreNoResult(t *testing.T) {
	t.Parallel()
	for _, echoed := range []string{
		"41 passed in 12.08s",
		"===== 41 passed in 12.08s =====",
		" Test Files  9 passed (9)\n      Tests  41 passed (41)",
		"Test Suites: 9 passed, 9 total\nTests:       41 passed, 41 total",
		"  41 passing (1s)",
		"# tests 41\n# pass 41\n# fail 0",
		"ℹ tests 41\nℹ pass 41\nℹ fail 0",
		"Ran 41 tests in 1.208s\n\nOK",
		"test result: ok. 41 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 1.20s",
		"DONE 41 tests in 1.208s",
	} {
		if got := executionsIn(echoed + "\n"); len(got) > 0 {
			t.Errorf("%q gave %+v", echoed, got)
		}
		for _, name := range []string{"pytest/stop-x", "pytest/sigterm", "vitest/fail", "jest/fail", "mocha/fail", "unittest/fail", "cargo-test/fail"} {
			alone := gistOf(executionsIn(recorded.Log(t, name)))
			after := gistOf(executionsIn(recorded.Log(t, name) + "\n" + echoed + "\n"))
			if after.green() || after.Failed != alone.Failed {
				t.Errorf("%q after %s gave %+v", echoed, name, after)
			}
		}
	}
}

// healthy and failing hold a whole run of each runner and reporter.
var (
	healthy = []string{
		"pytest/default", "pytest/q", "pytest/xdist", "vitest/default", "vitest/dot", "vitest/verbose", "vitest/tap-flat",
		"node-test/v20-default", "node-test/v24-default", "jest/all-pass", "jest/color", "mocha/pending",
		"go-test/skips-v", "go-test/skips-json", "go-test/cached", "gotestsum/testname", "gotestsum/pkgname",
		"cargo-test/default", "cargo-test/quiet", "cargo-nextest/default", "unittest/default", "unittest/verbose", "django/default",
	}
	failing = []string{
		"pytest/fail-rs", "pytest/maxfail-q", "vitest/fail", "node-test/v20-fail", "node-test/v24-fail", "jest/fail",
		"mocha/fail", "go-test/fail", "go-test/panic-json", "gotestsum/pkgname-fail", "cargo-test/fail",
		"cargo-nextest/fail", "unittest/fail", "django/fail",
	}
	dying = []string{
		"pytest/sigterm", "pytest/q-dies-late", "vitest/sigterm", "jest/process-exit-zero", "mocha/process-exit-zero",
		"go-test/exit-zero-v", "cargo-test/exit-zero-q", "unittest/os-exit-zero-v", "django/os-exit-zero",
	}
)

// specimens returns the first whole green and the first whole red recording of each
// tool, together with those listed above.
func specimens(t *testing.T) (green, red []string) {
	t.Helper()
	green, red = slices.Clone(healthy), slices.Clone(failing)
	for _, name := range recorded.Logs() {
		want := truthOf(t, name)
		ofItsTool := func(other string) bool { return path.Dir(other) == path.Dir(name) }
		switch {
		case !want.Complete || want.Log.Hides != "":
		case want.green() && !slices.ContainsFunc(green, ofItsTool):
			green = append(green, name)
		case want.failed() && !slices.ContainsFunc(red, ofItsTool):
			red = append(red, name)
		}
	}
	return green, red
}

// Each run is followed by those of its own tool, and by a number of others that
// does not grow with the catalog. The flag -all-pairs tries them all.
func TestRunsInOneStreamAddUp(t *testing.T) {
	t.Parallel()
	const strangers = 24
	green, red := specimens(t)
	whole := slices.Concat(green, red)
	logs, alone := map[string]string{}, map[string]gist{}
	for _, name := range whole {
		logs[name] = recorded.Log(t, name)
		alone[name] = gistOf(executionsIn(logs[name]))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, first := range whole {
		for _, second := range whole {
			if tried := *allPairs || path.Dir(first) == path.Dir(second) || random.IntN(len(whole)) < strangers; !tried {
				continue
			}
			a, b := alone[first], alone[second]
			want := gist{a.Counts.Plus(b.Counts), a.Uncounted || b.Uncounted, a.Failed || b.Failed, a.Incomplete || b.Incomplete}
			if got := gistOf(executionsIn(logs[first] + logs[second])); got != want {
				t.Errorf("%s then %s:\n got %+v\nwant %+v", first, second, got, want)
			}
		}
	}
}

var allPairs = flag.Bool("all-pairs", false, "read every tool's run after every other's")

func TestLaterRunDoesNotHideADeadOne(t *testing.T) {
	t.Parallel()
	for _, first := range dying {
		for _, second := range healthy {
			if got := gistOf(executionsIn(recorded.Log(t, first) + "\n" + recorded.Log(t, second))); !got.Incomplete {
				t.Errorf("%s then %s: %+v", first, second, got)
			}
		}
	}
}

func TestOrdinaryOutputAroundARunChangesNothing(t *testing.T) {
	t.Parallel()
	green, _ := specimens(t)
	for _, name := range green {
		log := recorded.Log(t, name)
		if got, want := gistOf(executionsIn(ordinaryOutput+log+"done\n"+ordinaryOutput)), gistOf(executionsIn(log)); got != want {
			t.Errorf("%s:\n got %+v\nwant %+v", name, got, want)
		}
	}
}

func TestRunPrintedByATestIsNoResult(t *testing.T) {
	t.Parallel()
	hosts := map[string]struct{ before, after string }{
		"pytest -s":  {"=== test session starts ===\ncollected 1 item\n\na.py \n", ".\n\n=== 1 passed in 0.11s ===\n"},
		"go test -v": {"=== RUN   TestHost\n", "--- PASS: TestHost (0.00s)\nPASS\nok  \thost\t0.011s\n"},
	}
	for host, around := range hosts {
		for _, inner := range failing {
			got := gistOf(executionsIn(around.before + recorded.Log(t, inner) + around.after))
			if want := (gist{Counts: counts{Passed: 1}}); got != want {
				t.Errorf("%s inside %s: %+v", inner, host, got)
			}
		}
	}
}

func TestOriginIsTheSummaryOrElseTheStart(t *testing.T) {
	t.Parallel()
	log := "setup\n=== test session starts ===\ncollected 1 item\n\na.py .  [100%]\n\n=== 1 passed in 0.11s ===\n\n RUN  v4.0.0 /app\n"
	var got []evidence.Origin
	for _, e := range executionsIn(log) {
		got = append(got, e.Origin)
	}
	if diff := cmp.Diff([]evidence.Origin{{File: "log", Line: 7}, {File: "log", Line: 9}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestNamesOfPassesGoFirstPastTheBudget(t *testing.T) {
	t.Parallel()
	const passes = 100_000
	stream := newStream()
	feed := func(format string, args ...any) { stream.Feed(fmt.Appendf(nil, format, args...), 0) }
	for i := range passes {
		feed("=== RUN   Test%d", i)
		feed("--- PASS: Test%d (0.00s)", i)
	}
	feed("=== RUN   TestLast")
	feed("--- FAIL: TestLast (0.00s)")
	feed("FAIL\tapp\t0.011s")

	got := stream.Close()[0]
	if want := (counts{Passed: passes, Failed: 1}); got.Counts != want || got.AllTests {
		t.Errorf("got %+v with AllTests %v, want %+v without", got.Counts, got.AllTests, want)
	}
	if n := len(got.Tests); n >= passes || got.Tests[n-1].Name != "TestLast" {
		t.Errorf("kept %d names, the last being %s", n, got.Tests[n-1].Name)
	}
}

func TestRunsPastTheLimitAreAddedUp(t *testing.T) {
	t.Parallel()
	const maxRuns = 10_000
	log := strings.Repeat("...  [100%]\n3 passed in 0.11s\n", maxRuns+100) + "F  [100%]\n1 failed in 0.11s\n" + ".  [100%]\n1 passed in 0.11s\n"
	executions := readLines(table, strings.Split(log, "\n"))
	want := gist{Counts: counts{Passed: 3*(maxRuns+100) + 1, Failed: 1}, Failed: true}
	if got := gistOf(executions); got != want || len(executions) > maxRuns+1 {
		t.Errorf("got %+v in %d executions, want %+v", got, len(executions), want)
	}
}

func FuzzStream(f *testing.F) {
	for _, name := range recorded.Logs() {
		f.Add(recorded.Log(f, name))
	}
	f.Fuzz(checkWellFormed)
}

// TestSplicedLogs reaches states that mutating bytes rarely does.
func TestSplicedLogs(t *testing.T) {
	t.Parallel()
	var logs [][]string
	for _, name := range recorded.Logs() {
		logs = append(logs, strings.Split(recorded.Log(t, name), "\n"))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 8 * len(logs) {
		// Neighbours in the list are runs of the same tool.
		near := random.IntN(len(logs))
		var spliced []string
		for range 8 {
			lines := logs[(near+random.IntN(12))%len(logs)]
			start := random.IntN(len(lines))
			spliced = append(spliced, lines[start:min(len(lines), start+1+random.IntN(12))]...)
			last := &spliced[len(spliced)-1]
			*last = (*last)[:random.IntN(len(*last)+1)]
		}
		checkWellFormed(t, strings.Join(spliced, "\n"))
	}
}

func checkWellFormed(t *testing.T, log string) {
	t.Helper()
	for _, e := range executionsIn(log) {
		checkNotNegative(t, e.Counts, log)
		if e.Origin.Line == 0 {
			t.Fatalf("no line in %+v from:\n%s", e, log)
		}
	}
}

func checkNotNegative(t *testing.T, c counts, source string) {
	t.Helper()
	if min(c.Passed, c.Failed, c.Errors, c.Skipped, c.XFailed, c.XPassed, c.Todo, c.Deselected, c.Flaky) < 0 {
		t.Fatalf("negative counts %+v from:\n%s", c, source)
	}
}

func BenchmarkFeed(b *testing.B) {
	const application = "2026-01-01 10:00:00 INFO request handled path=/api/todos status=200 elapsed=12ms"
	for _, kind := range []struct{ name, head, lines string }{
		{"no runner", "", application},
		{"inside pytest", "=== test session starts ===\ncollected 1 item\na.py", application},
		{"inside vitest", " RUN  v4.0.0 /app", application},
		{"pytest -v", "=== test session starts ===\ncollected 1 item", "tests/test_api.py::TestRoutes::test_route[todos] PASSED            [ 50%]"},
		{"go -v", "", "=== RUN   TestRoutes\n    api_test.go:12: calling the server\n--- PASS: TestRoutes (0.00s)"},
		{"go -json", "", `{"Time":"2026-01-01T10:00:00Z","Action":"output","Package":"example.com/app","Test":"TestA","Output":"calling\n"}`},
	} {
		b.Run(kind.name, func(b *testing.B) {
			stream := newStream()
			for line := range strings.SplitSeq(kind.head, "\n") {
				stream.Feed([]byte(line), 0)
			}
			var lines [][]byte
			for line := range strings.SplitSeq(kind.lines, "\n") {
				lines = append(lines, []byte(line))
			}
			b.SetBytes(int64(len(kind.lines) + 1))
			b.ReportAllocs()
			for b.Loop() {
				for _, line := range lines {
					stream.Feed(line, 0)
				}
			}
		})
	}
}

func executionsIn(log string) []evidence.Execution { return readLog(log).Executions }
