package rules_test

import (
	"testing"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/judge"
	"github.com/greenproof/greenproof/internal/report"
)

func TestTheNewTestsAreThoseThatTheChangeWrites(t *testing.T) {
	const file = "tests/test_cart.py"
	named := func(second evidence.Outcome) evidence.Execution {
		return namedRun(map[string]evidence.Outcome{file + "::test_adds": evidence.Passed, file + "::test_removes": second})
	}
	for _, c := range []struct {
		name, text string
		run        evidence.Execution
		want       report.ClaimStatus
	}{
		{"each by name", "Both new tests pass.", named(evidence.Passed), report.Confirmed},
		{"by their file's counts", "The tests I added pass.", fileRun(file, evidence.Counts{Passed: 2}), report.Confirmed},
		{"one skipped", "The new tests pass.", named(evidence.Skipped), report.Unverified},
		{"one failed", "The new tests pass.", named(evidence.Failed), report.Unverified},
		{"one expected to fail", "The new tests pass.", named(evidence.XFailed), report.Unverified},
		{"one deselected", "The new tests pass.", fileRun(file, evidence.Counts{Passed: 1}), report.Unverified},
		{"a nameless skip in their file", "The new tests pass.", fileRun(file, evidence.Counts{Passed: 2, Skipped: 1}), report.Unverified},
		{"only another file ran", "The new tests pass.", fileRun("tests/test_old.py", evidence.Counts{Passed: 9}), report.Unverified},
		{"only totals", "The new tests pass.", pytestRun(evidence.Counts{Passed: 9}), report.Unverified},
		{"the right number", "The 2 new tests pass.", fileRun(file, evidence.Counts{Passed: 7}), report.Confirmed},
		{"another number", "The 5 new tests pass.", fileRun(file, evidence.Counts{Passed: 7}), report.Unverified},
		{"a tier that nothing is named after", "The new browser tests pass.", named(evidence.Passed), report.Unverified},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := greenJobScene().changing("cart.py").step("pytest").ran(c.run).saying(c.text).
				holding(file, "def test_adds():\n    assert add()\n\ndef test_removes():\n    assert remove()\n", change.Added)
			if claims := judge.Facts(s.Facts).Claims; len(claims) != 1 || claims[0].Status != c.want {
				t.Errorf("got %+v, want one that is %s", claims, c.want)
			}
		})
	}
}

func TestBothNewTestsAreMoreThanOne(t *testing.T) {
	const file = "tests/test_cart.py"
	s := greenJobScene().changing("cart.py").step("pytest").ran(fileRun(file, evidence.Counts{Passed: 1})).
		holding(file, "def test_adds():\n    assert add()\n", change.Added)
	for text, want := range map[string]report.ClaimStatus{"The new test passes.": report.Confirmed, "Both new tests pass.": report.Unverified} {
		if claims := judge.Facts(s.saying(text).Facts).Claims; len(claims) != 1 || claims[0].Status != want {
			t.Errorf("%q: got %+v, want one that is %s", text, claims, want)
		}
	}
}
