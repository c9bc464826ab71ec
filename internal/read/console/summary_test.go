package console

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
)

func TestSummary(t *testing.T) {
	t.Parallel()
	const opening = "Running specs\n"
	type result struct {
		Counts evidence.Counts
		Whole  bool
	}
	for log, want := range map[string][]result{
		opening + "9 specs, 2 failed, 1 skipped":  {{evidence.Counts{Passed: 6, Failed: 2, Skipped: 1}, true}},
		"3 specs, 0 failed":                       {{evidence.Counts{Passed: 3}, true}},
		opening + opening + "3 specs, 0 failed":   {{}, {evidence.Counts{Passed: 3}, true}},
		opening + "...":                           {{}},
		"3 specs were found, 0 failed to compile": nil,
	} {
		format := Summary{
			Runner: "specs", Start: "Running specs", Cue: Digit,
			Line: lazyre.New(`^(?<total>\d+) specs, (?<failed>\d+) failed(?:, (?<skipped>\d+) skipped)?$`),
		}.Format()
		stream := NewTable([]*Format{format}).NewStream(evidence.Origin{}, new(Budget))
		for line := range strings.Lines(log) {
			stream.Feed([]byte(line), 1)
		}
		got := list.Map(stream.Close(), func(e evidence.Execution) result { return result{e.Counts, len(e.Faults) == 0} })
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q (-want +got):\n%s", log, diff)
		}
	}
}
