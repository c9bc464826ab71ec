package ruby_test

import (
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read"
	"github.com/greenproof/greenproof/internal/tool/ruby"
)

func TestRSpecIsNotCutOffByWhatOthersPrint(t *testing.T) {
	t.Parallel()
	const finished = "\nFinished in 0.1 seconds (files took 0.1 seconds to load)\n"
	for name, test := range map[string]struct {
		log    string
		passed int
	}{
		"a dot before another process's totals": {"...\n" + finished + "2 examples, 0 failures\n..\n" + finished + "3 examples, 0 failures\n", 5},
		"jasmine's seed":                        {"Randomized with seed 12\nStarted\n..\n", 0},
		"totals that a script printed":          {"3 examples, 0 failures\n", 0},
	} {
		passed := 0
		for _, e := range read.Log(evidence.Origin{}, strings.NewReader(test.log)).Executions {
			if passed += e.Counts.Passed; e.Runner == ruby.RSpec && !e.Clean() {
				t.Errorf("%s: %+v", name, e.Faults)
			}
		}
		if passed != test.passed {
			t.Errorf("%s: %d passed", name, passed)
		}
	}
}
