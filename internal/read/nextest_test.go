package read

import (
	"slices"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/evidence/join"
)

// Both are of one real run. The report leaves out the ignored test.
const (
	nextestLog = `    Starting 3 tests across 2 binaries (1 test skipped)
        PASS [   0.027s] (1/3) demo tests::adds
        PASS [   0.056s] (2/3) demo tests::subs
        PASS [   0.036s] (3/3) demo::api flows
────────────
     Summary [   0.069s] 3 tests run: 3 passed, 1 skipped
`
	nextestReport = `<testsuites name="nextest-run" tests="3" failures="0" errors="0" time="0.069">
    <testsuite name="demo" tests="2" disabled="0" errors="0" failures="0">
        <testcase name="tests::adds" classname="demo" time="0.027"></testcase>
        <testcase name="tests::subs" classname="demo" time="0.056"></testcase>
    </testsuite>
    <testsuite name="demo::api" tests="1" disabled="0" errors="0" failures="0">
        <testcase name="flows" classname="demo::api" time="0.036"></testcase>
    </testsuite>
</testsuites>`
)

func TestNextestsLogAndReportCountOnce(t *testing.T) {
	t.Parallel()
	set := File(evidence.Origin{File: "test.log"}, strings.NewReader(nextestLog))
	set.Add(File(evidence.Origin{File: "junit.xml"}, strings.NewReader(nextestReport)))
	got := join.Accounts(set).Executions
	if len(got) != 1 || got[0].Counts != (evidence.Counts{Passed: 3, Skipped: 1}) || got[0].Forms != evidence.FromLog|evidence.FromJUnit {
		t.Errorf("got %+v", got)
	}
}

// The lines are of real runs in a workspace of three crates.
func TestNextestNamesOnlyTheCratesThatItPrints(t *testing.T) {
	t.Parallel()
	const (
		start   = "    Starting 3 tests across 3 binaries\n"
		api     = "        PASS [   0.009s] (1/3) shop-api tests::one\n"
		db      = "        PASS [   0.009s] (2/3) shop-db tests::one\n        PASS [   0.006s] (3/3) shop-db::query finds\n"
		retried = "  TRY 2 PASS [   0.007s] (3/3) shop-db::query finds\n"
		summary = "     Summary [   0.016s] 3 tests run: 3 passed, 0 skipped\n"
	)
	passed := func(crate string, n int) evidence.Share {
		return evidence.Share{Package: crate, Counts: evidence.Counts{Passed: n}}
	}
	for name, c := range map[string]struct {
		text, crate string
		shares      evidence.Shares
	}{
		"two crates":     {text: start + api + db + summary, shares: evidence.Shares{passed("shop-api", 1), passed("shop-db", 2)}},
		"only a retry":   {text: start + retried + summary, shares: evidence.Shares{passed("shop-db", 1)}},
		"one crate":      {text: nextestLog, crate: "demo"},
		"its own report": {text: nextestReport, shares: evidence.Shares{passed("demo", 3)}},
	} {
		got := File(evidence.Origin{File: name}, strings.NewReader(c.text)).Executions
		if len(got) != 1 || got[0].Package != c.crate || !slices.Equal(got[0].Shares, c.shares) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
