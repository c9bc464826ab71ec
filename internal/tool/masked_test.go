package tool_test

import (
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/testkit/recorded"
)

// inJob frames output as one step of a job's log.
func inJob(output string) string {
	const stamp = "2026-10-25T13:39:43.1785672Z "
	lines := "##[group]Run ./ci.sh\n\x1b[36;1m./ci.sh\x1b[0m\nshell: /usr/bin/bash -e {0}\n##[endgroup]\n" + strings.TrimSuffix(output, "\n")
	return stamp + strings.ReplaceAll(lines, "\n", "\n"+stamp) + "\n"
}

func TestASecretThatMasksBracesAndBracketsChangesNoResult(t *testing.T) {
	t.Parallel()
	for _, name := range recorded.Logs() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			log := inJob(recorded.Log(t, name))
			whole := readLog(log)
			for _, marks := range recorded.SecretMarks {
				masked := readLog(recorded.Masked(log, marks))
				wantEqual(t, "passes with "+marks+" masked", passes(whole), passes(masked))
				wantEqual(t, "results with "+marks+" masked", gistOf(whole.Executions), gistOf(masked.Executions))
			}
		})
	}
}
