package tool_test

import (
	"strings"
	"testing"
)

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
		if got := gistOf(executionsIn(c.log)); got != c.want {
			t.Errorf("%s:\n got %+v\nwant %+v", name, got, c.want)
		}
	}
}

// The failures go to standard error, which a job's log may show after standard output's summary.
func TestVitestFailuresAfterTheSummaryAreNamed(t *testing.T) {
	t.Parallel()
	found := executionsIn(" RUN  v4.1.12 /a\n ❯ a.test.js (2 tests | 1 failed) 47ms\n" +
		" Test Files  1 failed (1)\n      Tests  1 failed | 1 passed (2)\n   Start at  05:27:28\n   Duration  1.48s\n" +
		"⎯⎯⎯ Failed Tests 1 ⎯⎯⎯\n FAIL  a.test.js > adds\nError: expected 2 to be 3\n")
	if len(found) != 1 || len(found[0].Tests) != 1 || found[0].Tests[0].Name != "adds" || found[0].Counts.Failed != 1 {
		t.Errorf("want one run whose one failure is named adds, got %+v", found)
	}
}
