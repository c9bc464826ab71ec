package js_test

import (
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read"
	"github.com/greenproof/greenproof/internal/testkit/recorded"
)

// outcome is what all the runs of a log come to.
type outcome struct {
	runs, passed, failed, skipped int
	failure, incomplete           bool
}

func outcomeOf(log string) (o outcome) {
	for _, e := range read.Log(evidence.Origin{File: "log"}, strings.NewReader(log)).Executions {
		o.runs, o.passed, o.failed, o.skipped = o.runs+1, o.passed+e.Counts.Passed, o.failed+e.Counts.Failed, o.skipped+e.Counts.Skipped
		o.failure, o.incomplete = o.failure || e.Failed(), o.incomplete || e.HasFault(evidence.Incomplete)
	}
	return o
}

// The samples are written, after the runners' sources and public logs.
func TestFormsThatNoRecordingHas(t *testing.T) {
	t.Parallel()
	const (
		chrome  = "Chrome Headless 140.0.0.0 (Linux x86_64)"
		firefox = "Firefox 140.0 (Linux x86_64)"
		stamp   = "2026-01-05T10:00:00.0000000Z "
		bunRun  = "(pass) adds\n\n 1 pass\n 0 fail\nRan 1 test across 1 file. [2.00ms]\n"
	)
	for name, c := range map[string]struct {
		log  string
		want outcome
	}{
		"playwright on a Windows console": {
			"Running 2 tests using 1 worker\n\n  ok 1 tests\\a.spec.ts:3:1 › adds (5ms)\n  -  2 tests\\a.spec.ts:4:1 › saves\n\n  1 skipped\n  1 passed (1.0m)\n",
			outcome{runs: 1, passed: 1, skipped: 1},
		},
		"playwright's summary as an annotation and again": {
			stamp + "Running 3 tests using 1 worker\n" + stamp + "##[notice]  1 failed\n    a.spec.ts:3:1 › adds\n  2 passed (2.0s)\n" +
				stamp + "  1 failed\n" + stamp + "    a.spec.ts:3:1 › adds\n" + stamp + "  2 passed (2.0s)\n",
			outcome{runs: 1, passed: 2, failed: 1, failure: true},
		},
		"the tail of a failed playwright run": {"  1 failed\n    [webkit] › a.spec.ts:3:1 › adds\n  8 passed (2.0s)\n", outcome{runs: 1, passed: 8, failed: 1, failure: true}},
		"totals like playwright's":            {"  1 failed\n  8 passed (2.0s)\n", outcome{}},
		"a test prints playwright's whole summary, and the run dies": {
			"Running 2 tests using 1 worker\n  2 passed (1s)\n  ✓  1 a.spec.ts:3:1 › adds (5ms)\n", outcome{runs: 1, passed: 1, incomplete: true},
		},
		"playwright's server does not start": {"Error: Timed out waiting 60000ms from config.webServer.\n", outcome{runs: 1, failure: true}},

		"bun's banner among its results": {strings.Replace(bunRun, "\n", "\nbun test v1.3.0 (b0a6feca)\n", 1), outcome{runs: 1, passed: 1}},
		"bun's banner after its totals":  {bunRun + "bun test v1.3.0 (b0a6feca)\n", outcome{runs: 1, passed: 1}},

		"deno before 1.23": {
			"running 1 test from file:///app/a_test.ts\ntest adds ... ok (2ms)\n\ntest result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out (9ms)\n",
			outcome{runs: 1, passed: 1},
		},
		"deno's totals echoed": {"ok | 41 passed | 0 failed (1s)\n", outcome{}},

		"jasmine's specs that do not apply": {
			"Started\n.\n\n\n2 specs not applicable because: no GPU\n\n3 specs, 0 failures\nFinished in 0.1 seconds\n", outcome{runs: 1, passed: 1, skipped: 2},
		},
		"Ruby's test-unit":           {"Started\n..\nFinished in 0.001 seconds.\n", outcome{}},
		"a server that says Started": {"Started\nlistening on 3000\n", outcome{}},
		"jasmine's totals echoed":    {"\n41 specs, 0 failures\n", outcome{}},

		"karma's dots in two browsers, without its log": {
			"..\n" + chrome + ": Executed 2 of 2 SUCCESS (0.1 secs / 0.1 secs)\n..\n" + firefox + ": Executed 2 of 2 SUCCESS (0.2 secs / 0.1 secs)\nTOTAL: 4 SUCCESS\n",
			outcome{runs: 1, passed: 4},
		},
		"karma loses a browser": {
			chrome + " ERROR\n  Disconnected , because no message in 30000 ms.\n" + chrome + ": Executed 1 of 2 DISCONNECTED (30.1 secs / 0.1 secs)\n",
			outcome{runs: 1, passed: 1, failure: true, incomplete: true},
		},
		"karma restarts a browser": {
			chrome + " ERROR\n  Disconnected , because no message in 30000 ms.\n" + chrome + ": Executed 1 of 2 DISCONNECTED (30.1 secs / 0.1 secs)\n" +
				"05 01 2026 10:00:00.000:INFO [karma-server]: Restarting " + chrome + " (1 of 2 attempts)\n" +
				chrome + ": Executed 2 of 2 SUCCESS (0.3 secs / 0.1 secs)\nTOTAL: 2 SUCCESS\n",
			outcome{runs: 1, passed: 2},
		},
		"karma loses a browser that had finished": {
			chrome + ": Executed 2 of 2 SUCCESS (0.3 secs / 0.1 secs)\nTOTAL: 2 SUCCESS\n" + chrome + " ERROR\n  Disconnected\n" +
				chrome + ": Executed 2 of 2 DISCONNECTED (30.3 secs / 0.1 secs)\n",
			outcome{runs: 1, passed: 2},
		},
		"karma's coverage floor": {
			chrome + ": Executed 2 of 2 SUCCESS (0.3 secs / 0.1 secs)\nTOTAL: 2 SUCCESS\n" +
				"05 01 2026 10:00:00.000:ERROR [coverage]: " + chrome + ": Coverage for lines (50%) does not meet global threshold (80%)\n",
			outcome{runs: 1, passed: 2, failure: true},
		},
		"karma cannot start a browser": {
			"05 01 2026 10:00:00.000:INFO [karma-server]: Karma v6.4.4 server started at http://localhost:9876/\n", outcome{runs: 1, incomplete: true},
		},
	} {
		if got := outcomeOf(c.log); got != c.want {
			t.Errorf("%s:\n got %+v\nwant %+v", name, got, c.want)
		}
	}
}

// These runners print ticks, dots and totals much as one another and as mocha does.
func TestLookAlikesInOneStreamAddUp(t *testing.T) {
	t.Parallel()
	whole := []string{
		"playwright/all-pass", "playwright/line-fail", "playwright/dot-shard", "bun/nested", "bun/colour", "deno/all-pass", "deno/dot", "deno/parallel-fail",
		"ava/only", "ava/skips", "ava/v6-fail", "jasmine/skips", "jasmine/v5-spec-reporter", "jasmine/v5-fail-fast", "karma/dots", "karma/spec",
		"karma/mocha-fail", "karma/two-browsers", "cypress/pass", "cypress/fail", "mocha/pending", "mocha/fail", "jest/fail", "node-test/v24-default",
	}
	dead := []string{"playwright/sigkill", "bun/exit-zero-midway", "deno/exit-zero", "jasmine/exit-zero-midway", "cypress/killed"}
	for _, second := range whole {
		b := outcomeOf(recorded.Log(t, second))
		for _, first := range whole {
			a := outcomeOf(recorded.Log(t, first))
			want := outcome{a.runs + b.runs, a.passed + b.passed, a.failed + b.failed, a.skipped + b.skipped, a.failure || b.failure, a.incomplete || b.incomplete}
			if got := outcomeOf(recorded.Log(t, first) + recorded.Log(t, second)); got != want {
				t.Errorf("%s then %s:\n got %+v\nwant %+v", first, second, got, want)
			}
		}
		for _, first := range dead {
			if !outcomeOf(recorded.Log(t, first) + "\n" + recorded.Log(t, second)).incomplete {
				t.Errorf("%s hides %s", second, first)
			}
		}
	}
}
