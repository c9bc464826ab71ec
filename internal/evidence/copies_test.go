package evidence

import "testing"

func TestEachJobLogStandsForOneSavedLog(t *testing.T) {
	t.Parallel()
	leg := func(origin Origin) Execution {
		return Execution{Origin: origin, Forms: FromLog, Runner: Pytest, Counts: Counts{Passed: 5}}
	}
	saved := func(file string) Execution { return leg(Origin{Job: JobRef{Run: 1}, File: file, Line: 3}) }
	for name, c := range map[string]struct {
		executions []Execution
		want       int
	}{
		"one leg, twice told":        {[]Execution{leg(inJobOne), saved("one/test.log")}, 1},
		"two legs, twice told":       {[]Execution{leg(inJobOne), leg(inJobTwo), saved("one/test.log"), saved("two/test.log")}, 2},
		"a leg with only its upload": {[]Execution{leg(inJobOne), saved("one/test.log"), saved("two/test.log")}, 2},
	} {
		if got := Join(Set{Executions: c.executions}).Executions; len(got) != c.want {
			t.Errorf("%s: got %d executions, want %d", name, len(got), c.want)
		}
	}
}
