// Package jsreport reads the JSON report that jest and vitest write.
package jsreport

import (
	"bytes"
	"encoding/json"
	"io"

	"github.com/greenproof/greenproof/internal/evidence"
)

// Sniff reports whether head is the start of a jest or vitest report.
func Sniff(head []byte) bool {
	return bytes.HasPrefix(bytes.TrimSpace(head), []byte("{")) && bytes.Contains(head, []byte(`"numFailedTestSuites"`))
}

// Read reads one report in UTF-8.
func Read(origin evidence.Origin, r io.Reader) evidence.Set {
	var totals struct{ NumPassedTests, NumFailedTests, NumPendingTests int }
	if err := json.NewDecoder(r).Decode(&totals); err != nil {
		return evidence.Set{Problems: []evidence.Problem{{Origin: origin, Detail: err.Error()}}}
	}
	counts := evidence.Counts{Passed: totals.NumPassedTests, Failed: totals.NumFailedTests, Skipped: totals.NumPendingTests}
	return evidence.Set{Executions: []evidence.Execution{{Origin: origin, Forms: evidence.FromJSON, Counts: counts}}}
}
