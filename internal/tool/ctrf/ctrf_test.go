package ctrf

import (
	"fmt"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/evidence"
)

// These reports are written from the format's schema. Real ones lie in testdata.
func TestRead(t *testing.T) {
	t.Parallel()
	document := func(tests, failed int, entries string) string {
		return fmt.Sprintf(`{"results":{"tests":[%s],"summary":{"tests":%d,"passed":1,"failed":%d}}}`, entries, tests, failed)
	}
	const passed = `{"name":"a","status":"passed"}`
	for name, c := range map[string]struct{ report, want string }{
		"without the format's name": {document(1, 0, passed), "1 passed, 0 skipped"},
		"titles as a list":          {document(1, 0, `{"name":"db opens","suite":["db"],"status":"skipped"}`), "0 passed, 1 skipped"},
		"a failure only declared":   {document(1, 1, passed), "1 passed, 0 skipped, failed"},
		"a failure only listed":     {document(1, 0, `{"name":"a","status":"failed"}`), "0 passed, 0 skipped, failed"},
		"tests that are left out":   {document(3, 0, passed), "1 passed, 0 skipped, incomplete"},
		"an outcome of no kind":     {document(2, 0, passed+`,{"name":"b","status":"other"}`), "1 passed, 0 skipped, incomplete"},
		"a timeout":                 {document(1, 0, `{"name":"b","status":"other","rawStatus":"timedOut"}`), "0 passed, 0 skipped, failed"},
		"no list of tests":          {`{"reportFormat":"CTRF","results":{"summary":{"tests":1,"passed":1,"failed":0}}}`, "the CTRF report has no results.tests"},
		"two reports in one file":   {document(1, 0, passed) + document(1, 1, passed), "more JSON follows the CTRF report"},
	} {
		set := read(evidence.Origin{}, strings.NewReader(c.report))
		if got := gist(set); got != c.want || !sniff([]byte(c.report)) {
			t.Errorf("%s: got %q, want %q; recognised: %t", name, got, c.want, sniff([]byte(c.report)))
		}
	}
}

func gist(set evidence.Set) string {
	if len(set.Problems) > 0 {
		return set.Problems[0].Detail
	}
	e := set.Executions[0]
	gist := fmt.Sprintf("%d passed, %d skipped", e.Counts.Passed, e.Counts.Skipped)
	if e.Failed() {
		gist += ", failed"
	}
	if e.HasFault(evidence.Incomplete) {
		gist += ", incomplete"
	}
	return gist
}

func TestOtherJSONIsNoReport(t *testing.T) {
	t.Parallel()
	for _, other := range []string{
		`{"results":[{"check_id":"a"}]}`, `{"results":{"summary":{"high":1}}}`, `{"reportFormat":"SARIF","tags":["CTRF"]}`,
		`{"runs":[{"results":{"summary":{"tests":1,"passed":1,"failed":0}}}]}`,
	} {
		if sniff([]byte(other)) {
			t.Errorf("%s is taken for a report", other)
		}
	}
}
