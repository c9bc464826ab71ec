package jvm_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/testkit/recorded"
	"github.com/greenproof/greenproof/internal/tool/catalog"
	"github.com/greenproof/greenproof/internal/tool/jvm"
)

func readReport(report string) evidence.Execution {
	return catalog.JUnit().Read(evidence.Origin{}, strings.NewReader(report)).Executions[0]
}

func TestAnAssumptionIsASkipWithItsReason(t *testing.T) {
	t.Parallel()
	for name, runner := range map[string]evidence.Runner{
		"maven/nested": jvm.Maven, "gradle/skips-logging": jvm.Gradle, "ant/skips-plain": jvm.Ant, "ant/launcher-skips": jvm.Ant,
	} {
		e := readReport(recorded.File(t, name+"/TEST-demo.DbTest.xml"))
		want := evidence.Test{Suite: "demo.DbTest", Name: "inserts", Outcome: evidence.Skipped, Message: "DATABASE_URL is not set"}
		if e.Runner != runner || !slices.Contains(e.Tests, want) {
			t.Errorf("%s: got %s, %+v", name, e.Runner, e.Tests)
		}
	}
}

func TestOnlyAMethodThatIsListedAgainWasRetried(t *testing.T) {
	t.Parallel()
	report := recorded.File(t, "gradle/retry/TEST-demo.CartTest.xml")
	for name, want := range map[string]evidence.Counts{
		"settles()":    {Passed: 2, Flaky: 1},
		"settlesLater": {Passed: 2, Flaky: 1},
		// Two methods may have a case, or a title, of one name.
		"[1] true": {Passed: 2, Failed: 1},
		"works":    {Passed: 2, Failed: 1},
	} {
		if got := readReport(strings.ReplaceAll(report, "settles()", name)).Counts; got != want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
