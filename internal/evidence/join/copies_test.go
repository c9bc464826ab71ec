package join

import (
	"testing"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/tool/python"
)

func TestEachJobLogStandsForOneSavedLog(t *testing.T) {
	t.Parallel()
	leg := func(origin evidence.Origin) evidence.Execution {
		return evidence.Execution{Origin: origin, Forms: evidence.FromLog, Runner: python.Pytest, Counts: evidence.Counts{Passed: 5}}
	}
	saved := func(file string) evidence.Execution {
		return leg(evidence.Origin{Job: evidence.JobRef{Run: 1}, File: file, Line: 3})
	}
	for name, c := range map[string]struct {
		executions []evidence.Execution
		want       int
	}{
		"one leg, twice told":        {[]evidence.Execution{leg(inJobOne), saved("one/test.log")}, 1},
		"two legs, twice told":       {[]evidence.Execution{leg(inJobOne), leg(inJobTwo), saved("one/test.log"), saved("two/test.log")}, 2},
		"a leg with only its upload": {[]evidence.Execution{leg(inJobOne), saved("one/test.log"), saved("two/test.log")}, 2},
	} {
		if got := Accounts(evidence.Set{Executions: c.executions}).Executions; len(got) != c.want {
			t.Errorf("%s: got %d executions, want %d", name, len(got), c.want)
		}
	}
}
