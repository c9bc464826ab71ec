package joblog

import (
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/testkit/recorded"
)

func TestMaskedStepsKeepTheirRole(t *testing.T) {
	t.Parallel()
	for _, marks := range recorded.SecretMarks {
		cases := map[string]logCase{
			"a stored log":    {wholeJob(run("cat old.log"), session), ""},
			"in a condition":  {wholeJob(run(`if [ -f "${LOG}" ]; then cat old.log; fi`), session), ""},
			"in a block":      {wholeJob(run("[[ -n $A ]] || { echo none; exit 1; }\n{\n  cat old.log\n}"), session), ""},
			"an echo":         {wholeJob(run(`./x.sh; echo "=== ${N} passed in 0.12s ==="`), banner, summary), "bad run in step 1"},
			"a real run":      {wholeJob(run("pytest"), session), "3 passed in step 1"},
			"a step's ending": {wholeJob(run("pytest"), session, exit1), "3 passed in step 1; step 1 failed"},
		}
		for name, c := range cases {
			if got := digest(readText(recorded.Masked(c.log, marks))); got != c.want {
				t.Errorf("%s with %s masked: got %q, want %q", name, marks, got, c.want)
			}
		}
	}
}

func TestMaskingIsNamedWhereItMayBeTheCause(t *testing.T) {
	t.Parallel()
	log := wholeJob(run("pytest"), banner, "{}\n", run("./x.sh"), "plain\n")
	for marks, want := range map[string]bool{"{}": true, "~": false} {
		set := readText(recorded.Masked(log, marks))
		named := strings.Contains(set.Executions[0].Faults[0].Detail, "masks the log's braces")
		if named != want || set.Steps[0].Masked != want || set.Steps[1].Masked {
			t.Errorf("with %s masked: got %+v and %+v", marks, set.Executions[0].Faults, set.Steps)
		}
	}
}
