package record

import (
	"testing"
	"time"
)

func TestStatedTime(t *testing.T) {
	t.Parallel()
	want := time.Date(2026, 1, 1, 10, 0, 0, 0, time.UTC)
	for _, head := range []string{
		`<testsuite name="a" timestamp="2026-01-01T10:00:00Z">`,
		`<TestRun><Times creation="2026-01-01T12:00:09+02:00" start="2026-01-01T12:00:00.0000000+02:00" />`,
		`{"numTotalTests":1,"startTime":1767261600000,`,
		`{"results":{"summary":{"tests":1,"start": 1767261600000,`,
	} {
		if got, ok := statedTime([]byte(head)); !ok || !got.Equal(want) {
			t.Errorf("%s: got %v", head, got)
		}
	}
}
