package rules_test

import (
	"testing"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/judge"
	"github.com/greenproof/greenproof/internal/report"
)

func TestAClaimAboutOneTestIsHeldAgainstThatTest(t *testing.T) {
	const file, old = "tests/test_cart.py", "tests/test_old.py"
	named := namedRun(map[string]evidence.Outcome{
		file + "::test_adds": evidence.Passed, old + "::test_keeps[1]": evidence.Passed, old + "::test_keeps[2]": evidence.Passed, old + "::test_db": evidence.Skipped,
	})
	for _, c := range []struct {
		text   string
		run    evidence.Execution
		want   report.ClaimStatus
		warned bool
	}{
		{"The new regression test `test_adds` passes.", named, report.Confirmed, false},
		{"`tests/test_cart.py > test_adds` passes.", fileRun(file, evidence.Counts{Passed: 1}), report.Confirmed, false},
		{"`pytest tests/test_old.py::test_keeps`: 2 passed", named, report.Confirmed, false},
		{"`pytest -k 'test_keeps or test_adds'` passes.", named, report.Confirmed, false},
		{"`pytest tests/test_old.py::test_keeps`: 9 passed", named, report.Unverified, true},
		{"`test_db` passes.", named, report.Unverified, true},
		{"`test_adds` and `test_absent` pass.", named, report.Unverified, true},
		{"`tests/test_old.py::test_adds` passes.", named, report.Unverified, true},
		{"`tests/test_old.py::Other::test_keeps` passes.", named, report.Unverified, true},
		{"`test_adds` passes.", pytestRun(evidence.Counts{Passed: 9}), report.Unverified, false},
		{"`tests/test_old.py::test_keeps` passes.", fileRun(old, evidence.Counts{Passed: 2}), report.Unverified, false},
	} {
		s := greenJobScene().changing("cart.py").step("pytest").ran(c.run).saying(c.text).holding(file, "def test_adds():\n    assert add()\n", change.Added)
		r := judge.Facts(s.Facts)
		warned := false
		for _, finding := range r.Findings {
			warned = warned || finding.Rule == "claim-unverified"
		}
		if len(r.Claims) == 0 || r.Claims[len(r.Claims)-1].Status != c.want || warned != c.warned {
			t.Errorf("%s: got %+v, warned %t; want %s, warned %t", c.text, r.Claims, warned, c.want, c.warned)
		}
	}
}
