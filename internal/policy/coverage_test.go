package policy_test

import (
	"testing"

	"github.com/greenproof/greenproof/internal/policy"
)

func TestTheMinimumOfCoverage(t *testing.T) {
	t.Parallel()
	const refused = -1
	for written, want := range map[string]policy.Percent{
		"80": 80, "'80'": 80, "80%": 80, "99.5": 99.5, "0": 0, "": 0, "0.8": refused, "101": refused, "-5": refused, "most": refused, "NaN": refused,
	} {
		p, err := policy.Parse("policy.yml", []byte("coverage:\n  min: "+written), nil)
		if (err != nil) != (want == refused) || err == nil && p.Coverage.Min != want {
			t.Errorf("%q: got %v and %v, want %v", written, p.Coverage.Min, err, want)
		}
	}
}
