package rules_test

import (
	"testing"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/judge"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool/golang"
)

func TestAPassInAnotherEnvironmentIsNoRetry(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]report.Verdict{"tox || true": report.Fail, "uvx nox | tee log": report.Fail, "tox || tox": report.Pass} {
		s := greenJobScene().step(script).
			ran(namedRun(map[string]evidence.Outcome{"tests/test_a.py::test_a": evidence.Failed})).
			ran(namedRun(map[string]evidence.Outcome{"tests/test_a.py::test_a": evidence.Passed}))
		if got := judge.Facts(s.Facts); got.Verdict != want {
			t.Errorf("%s: got %s, want %s", script, got.Verdict, want)
		}
	}
}

func TestSkipsCountOnceWhenOnlyOneLegGivesReasons(t *testing.T) {
	t.Parallel()
	leg := func(reason string, skipped int) evidence.Execution {
		e := pytestRun(evidence.Counts{Passed: 1, Skipped: skipped})
		e.Skips = []evidence.SkipGroup{{File: "tests/test_db.py", Reason: reason, Count: skipped}}
		return e
	}
	for unexplained, want := range map[int]int{4: 1, 5: 2} {
		s := greenJobScene().step("pytest").ran(leg("no database", 4)).
			job("other", evidence.StateSucceeded).step("pytest").ran(leg("", unexplained))
		if got := judge.Facts(s.Facts).SkipGroups; len(got) != want {
			t.Errorf("%d without a reason: got %+v, want %d groups", unexplained, got, want)
		}
	}
}

func TestNoSkipsAreClaimedOfAnUncountedRun(t *testing.T) {
	t.Parallel()
	if got := judge.Facts(greenScene().Facts).Tests.Skipped; got != report.Exactly(0) {
		t.Errorf("a counted run: got %+v", got)
	}
	s := greenScene().step("go test ./...").ran(evidence.Execution{Runner: golang.GoTest, Uncounted: true})
	if got := judge.Facts(s.Facts).Tests.Skipped; got.Known {
		t.Errorf("beside an uncounted run: got %+v", got)
	}
}
