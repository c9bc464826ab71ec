package console_test

import (
	"testing"

	"github.com/greenproof/greenproof/internal/read/console"
)

func TestCountsFailures(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]bool{
		"3 passed, 2 failed":                     true,
		"12 specs, 1 failure":                    true,
		"2 tests failed.":                        true,
		"Tests: 5, Failures: 2, Skipped: 0":      true,
		"PASSED: 3 | FAILED: 1":                  true,
		"3 passed, 0 failed":                     false,
		"Passed: 12 Failed: 0":                   false,
		"3 passed, 2 expected failures":          false,
		"test server: 3 failed attempts":         false,
		"4 downloaded, 1 failed":                 false,
		"test upload failed: 503 from the proxy": false,
	} {
		if got := console.CountsFailures([]byte(line)); got != want {
			t.Errorf("%q: got %t", line, got)
		}
	}
}
