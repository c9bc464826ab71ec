package console

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/testkit/recorded"
)

const checkout = "/home/runner/work/demo/demo"

type test = evidence.Test

func TestNamesTests(t *testing.T) {
	t.Parallel()
	const (
		passed, failed, errored, skipped = evidence.Passed, evidence.Failed, evidence.Errored, evidence.Skipped
		noDatabase                       = "DATABASE_URL is not set"
	)
	for _, c := range []struct {
		recording string
		want      test
	}{
		{"pytest/stop-x", test{File: "cases/test_fail.py", Name: "test_total", Outcome: failed, Message: "assert (1 + 1) == 3"}},
		{"pytest/collection-error", test{File: "cases/test_broken.py", Name: "cases/test_broken.py", Outcome: errored}},
		{"pytest/xdist-v", test{File: "tests/test_api.py", Suite: "TestRoutes", Name: "test_route[x::y] PASSED]", Outcome: passed}},
		{"pytest/v-s", test{File: "tests/test_api.py", Suite: "TestRoutes", Name: "test_route[/a b]", Outcome: passed}},
		{"pytest/live-log", test{File: "tests/test_db.py", Name: "test_query", Outcome: skipped, Message: noDatabase}},
		{"pytest/skip-no-fold", test{File: "tests/test_db.py", Name: "test_race[2]", Outcome: skipped, Message: noDatabase}},
		{"pytest/skip-reasons", test{File: "cases/test_reasons.py", Name: "test_inside", Outcome: skipped, Message: "cannot reach Postgres: connection refused\nstart it with: make db"}},
		{"pytest/skip-reasons", test{File: "cases/test_reasons.py", Name: "test_bare", Outcome: skipped}},
		{"pytest/rerun-flaky-v", test{File: "cases/test_flaky.py", Name: "test_flaky", Outcome: passed, Flaky: true}},
		{"vitest/verbose", test{File: "suite/db.test.js", Name: "cache", Outcome: skipped, Message: "no Redis"}},
		{"vitest/v3-junit", test{File: "suite/db.test.js", Name: "cache", Outcome: skipped, Message: "no Redis"}},
		{"vitest/tree", test{File: "suite/db.test.js", Suite: "postgres", Name: "query 1", Outcome: skipped}},
		{"vitest/projects", test{File: "cases/fail.test.js", Suite: "cart", Name: "adds", Outcome: failed, Message: "Error: expected 2 to be 3"}},
		{"vitest/projects-color", test{File: "cases/fail.test.js", Suite: "cart", Name: "adds", Outcome: failed, Message: "Error: expected 2 to be 3"}},
		{"vitest/tap", test{File: "cases/fail.test.js", Suite: "cart", Name: "adds", Outcome: failed, Message: "expected 2 to be 3"}},
		{"vitest/before-all-fails", test{File: "cases/hook.test.js", Name: "db", Outcome: errored, Message: "Error: no database"}},
		{"vitest/retry-flaky-verbose", test{File: "cases/flaky.test.js", Name: "flaky", Outcome: passed, Flaky: true}},
		{"node-test/v20-suites", test{File: checkout + "/cases/suites.test.js", Line: 5, Suite: "cart > totals", Name: "adds", Outcome: failed, Message: "expected 2 to be 3"}},
		{"node-test/v24-suites", test{File: "cases/suites.test.js", Line: 5, Suite: "cart > totals", Name: "adds", Outcome: failed, Message: "Error: expected 2 to be 3"}},
		{"node-test/v24-subtests", test{Suite: "table", Name: "b", Outcome: skipped, Message: "no fixture"}},
		{"node-test/v24-suite-skip", test{Name: "postgres", Outcome: skipped, Message: noDatabase}},
		{"jest/verbose", test{File: "suite/db.test.js", Suite: "postgres", Name: "query 0", Outcome: skipped}},
		{"jest/projects-color", test{File: "cases/fail.test.js", Suite: "cart", Name: "adds", Outcome: failed, Message: "expected 2 to be 3"}},
		{"mocha/nested-suites", test{Suite: "postgres", Name: "query 0", Outcome: skipped}},
		{"mocha/dot", test{Suite: "cart", Name: "adds", Outcome: failed, Message: "Error: expected 2 to be 3"}},
		{"go-test/fail", test{File: "fail_test.go", Line: 16, Name: "TestMiddle", Outcome: failed, Message: "got 2, want 3"}},
		{"go-test/skips-json", test{File: "db_test.go", Line: 14, Name: "TestQuery", Outcome: skipped, Message: noDatabase}},
		{"go-test/subtests-parallel-v", test{File: "sub_test.go", Line: 10, Name: "TestTable/b", Outcome: skipped, Message: "no fixture"}},
		{"gotestsum/standard-quiet", test{File: "db_test.go", Line: 8, Name: "TestQuery", Outcome: skipped, Message: noDatabase}},
		{"gotestsum/rerun-fails", test{File: "flaky_test.go", Line: 12, Name: "TestFlaky", Outcome: passed, Flaky: true, Message: "first try"}},
		{"cargo-test/default", test{File: "tests/db.rs", Name: "query_0", Outcome: skipped, Message: "needs DATABASE_URL"}},
		{"cargo-test/default", test{File: "src/lib.rs", Line: 5, Name: "add (line 5)", Outcome: skipped}},
		{"cargo-test/fail", test{File: "tests/api.rs", Name: "b_total", Outcome: failed, Message: "assertion `left == right` failed"}},
		{"cargo-nextest/retry-flaky", test{Suite: "flaky", Name: "flaky", Outcome: passed, Flaky: true}},
		{"unittest/verbose", test{Suite: "cases.test_db.QueryTests", Name: "test_query_0", Outcome: skipped, Message: noDatabase}},
		{"unittest/verbose", test{Suite: "cases.test_api.ApiTests", Name: "test_routes", Outcome: passed}},
		{"django/fail", test{File: checkout + "/cases/test_fail.py", Line: 9, Suite: "cases.test_fail.FailTests", Name: "test_b_total", Outcome: failed, Message: "AssertionError: 2 != 3"}},
	} {
		var named []test
		for _, e := range readLog(t, recorded.Log(t, c.recording)) {
			named = append(named, e.Tests...)
		}
		if !slices.Contains(named, c.want) {
			t.Errorf("%s: want %+v among\n%+v", c.recording, c.want, named)
		}
	}
}

// traits are an execution's plain fields.
type traits struct {
	Dir, Package                                      string
	AllFiles, AllTests, Uncounted, Replayed, Filtered bool
	RerunsFailures, NoTestFiles                       bool
	Deselected, Flaky                                 int
}

func TestTraitsOfTheFirstExecution(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]traits{
		"pytest/default":            {Dir: checkout, AllFiles: true},
		"pytest/xdist":              {Dir: checkout},
		"pytest/xdist-v":            {Dir: checkout, AllFiles: true, AllTests: true},
		"pytest/tail":               {},
		"pytest/qq":                 {Uncounted: true},
		"pytest/stop-x":             {Dir: checkout},
		"pytest/last-failed":        {Dir: checkout, AllTests: true, Filtered: true, RerunsFailures: true, Deselected: 7},
		"pytest/items-dropped":      {Dir: checkout, Filtered: true, Deselected: 3},
		"pytest/rerun-flaky":        {Dir: checkout, AllFiles: true, Flaky: 1},
		"vitest/default":            {Dir: checkout, AllFiles: true},
		"vitest/verbose":            {Dir: checkout, AllFiles: true, AllTests: true},
		"vitest/v2-verbose":         {Dir: checkout},
		"vitest/dot":                {Dir: checkout},
		"vitest/pass-with-no-tests": {Dir: checkout, NoTestFiles: true},
		"node-test/v24-default":     {AllTests: true},
		"node-test/v24-no-files":    {NoTestFiles: true},
		"jest/fail":                 {AllFiles: true},
		"jest/color":                {},
		"jest/pass-with-no-tests":   {NoTestFiles: true},
		"go-test/cached":            {Package: "example.com/demo/app/api", Uncounted: true, Replayed: true},
		"go-test/cached-json":       {Package: "example.com/demo/app/api", AllTests: true, Replayed: true},
		"go-test/no-tests-to-run":   {Package: "example.com/demo/app/api", Filtered: true},
		"go-test/no-test-files":     {Package: "example.com/demo/app/cmd", NoTestFiles: true},
		"gotestsum/cached":          {Package: "app/api", Uncounted: true, Replayed: true},
		"cargo-test/filtered":       {Package: "demo", AllTests: true, Filtered: true, Deselected: 4},
		"unittest/verbose":          {AllTests: true},
		"unittest/default":          {},
	} {
		e := readLog(t, recorded.Log(t, name))[0]
		got := traits{
			e.Dir, e.Package, e.AllFiles, e.AllTests, e.Uncounted, e.Replayed, e.Filtered,
			e.RerunsFailures, e.NoTestFiles, e.Counts.Deselected, e.Counts.Flaky,
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestCountsByFile(t *testing.T) {
	t.Parallel()
	for name, want := range map[string][]evidence.TestFile{
		"pytest/fail-rs": {
			{Path: "cases/test_fail.py", Counts: counts{Passed: 7, Failed: 2}, Failed: true},
			{Path: "tests/test_todos.py", Counts: counts{Skipped: 3}},
		},
		"vitest/default": {
			{Path: "suite/db.test.js", Counts: counts{Passed: 2, Skipped: 5, Todo: 1}},
			{Path: "suite/todos.test.js", Counts: counts{Skipped: 3}},
			{Path: "suite/api.test.js", Counts: counts{Passed: 4}},
		},
		"jest/import-error": {{Path: "cases/pass.test.js"}, {Path: "cases/broken.test.js", Failed: true}},
	} {
		if diff := cmp.Diff(want, readLog(t, recorded.Log(t, name))[0].Files); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestSkippedModuleIsAWholeFile(t *testing.T) {
	t.Parallel()
	want := []evidence.SkipGroup{{
		File: "cases/test_optional.py", Line: 4, Count: 1, WholeFile: true,
		Reason: "could not import 'psycopg': No module named 'psycopg'",
	}}
	for _, name := range []string{"pytest/importorskip", "pytest/importorskip-only"} {
		if diff := cmp.Diff(want, readLog(t, recorded.Log(t, name))[0].Skips); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestBrokenBuildOrImportIsNoFailedTest(t *testing.T) {
	t.Parallel()
	for _, name := range []string{
		"pytest/collection-error", "pytest/conftest-broken", "vitest/import-error", "vitest/tap-import-error",
		"node-test/v20-import-error", "node-test/v24-import-error", "jest/import-error", "mocha/import-error",
		"go-test/vet-failure", "go-test/build-failure-json", "gotestsum/build-failure", "unittest/import-error",
	} {
		if got := gistOf(readLog(t, recorded.Log(t, name))).Counts; got.Failed != 0 || got.Errors != 1 {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestSmallLogs(t *testing.T) {
	t.Parallel()
	const vitestEnd = "   Start at  05:00:00\n   Duration  1.20s (transform 1ms)\n"
	for name, c := range map[string]struct {
		log  string
		want gist
	}{
		"a number in a skip reason": {
			"SKIPPED [4] tests/test_a.py:3: port 5555 failed\n197 passed, 4 skipped in 1s\n",
			gist{Counts: counts{Passed: 197, Skipped: 4}},
		},
		"a failure in colour, alone": {
			"\x1b[31m1 failed\x1b[0m, \x1b[32m2 passed\x1b[0m in 0.10s\n",
			gist{Counts: counts{Passed: 2, Failed: 1}, Failed: true},
		},
		"a failed summary that a script prints again": {
			"F  [100%]\n1 failed in 0.10s\n1 failed in 0.10s\n",
			gist{Counts: counts{Failed: 1}, Failed: true},
		},
		"the second of two packages fails": {
			" RUN  v3.2.4 /a\n Test Files  1 passed (1)\n      Tests  2 passed (2)\n RUN  v3.2.4 /b\n Test Files  1 failed (1)\n      Tests  1 failed (1)\n",
			gist{Counts: counts{Passed: 2, Failed: 1}, Failed: true},
		},
		"vitest's coverage floor after a quiet reporter": {
			" RUN  v4.0.0 /a\n Test Files  1 passed (1)\n      Tests  2 passed (2)\n" + vitestEnd +
				"ERROR: Coverage for lines (50%) does not meet global threshold (90%)\n",
			gist{Counts: counts{Passed: 2}, Failed: true},
		},
		"lines that grep picked from a Go log": {
			"ok  \tapp\t0.011s\n--- SKIP: TestA (0.00s)\n", gist{Uncounted: true},
		},
		"lines that grep picked from a pytest log": {"a.py::test_a SKIPPED (no database)   [ 50%]\n", gist{}},
		"Go's tabs turned into spaces":             {"ok      example.com/app   0.011s\n", gist{Uncounted: true}},
		"a go -json stream that is cut off": {
			`{"Action":"start","Package":"app"}` + "\n", gist{Incomplete: true},
		},
		"node killed before its first result": {"TAP version 13\n", gist{Incomplete: true}},
		"unittest before Python 3.11": {
			"test_a (app.Tests) ... ok\n\n" + strings.Repeat("-", 70) + "\nRan 1 test in 0.001s\n\nOK\n",
			gist{Counts: counts{Passed: 1}},
		},
	} {
		if got := gistOf(readLog(t, c.log)); got != c.want {
			t.Errorf("%s:\n got %+v\nwant %+v", name, got, c.want)
		}
	}
}

func TestRunnersSideBySideInOneStream(t *testing.T) {
	t.Parallel()
	got := gistOf(readLog(t, recorded.Log(t, "turbo/stream-no-prefix")))
	if want := (gist{Counts: counts{Passed: 23, Skipped: 9}}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
