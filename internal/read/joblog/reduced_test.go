package joblog

import (
	"os"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/evidence"
)

// The logs in testdata are written by hand. Each is a real job's log, reduced to what was misread.
func TestReducedLogs(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]evidence.Counts{
		"cibuildwheel-pytest":                  {Passed: 2},
		"nextest-final-failure-output":         {Passed: 1, Failed: 1},
		"nose-skip":                            {Passed: 2, Skipped: 1},
		"tarpaulin-equal-sized-targets":        {Passed: 7},
		"unittest-stdout-between-rule-and-ran": {Passed: 3},
	} {
		log, err := os.ReadFile("testdata/" + name + ".log")
		if err != nil {
			t.Fatal(err)
		}
		var got evidence.Counts
		for _, e := range readText(string(log)).Executions {
			got = got.Plus(e.Counts)
		}
		if got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestEqualResultsAreCopiesOnlyAtTheEnd(t *testing.T) {
	t.Parallel()
	const two, three = "..  [100%]\n2 passed in 0.10s\n", "...  [100%]\n3 passed in 0.10s\n"
	step := run("./ci.sh | tee l\ncat l")
	passed := func(counts ...string) string {
		return strings.Join(counts, " passed in step 1; ") + " passed in step 1"
	}
	check(t, map[string]logCase{
		"before another":  {stamped(step, two, two, three), passed("2", "2", "3")},
		"all shown again": {stamped(step, two, three, two, two, three, two), passed("2", "3", "2")},
	})
}
