package policy_test

import (
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/policy"
)

func TestAFaultInARunnerNamesItsLine(t *testing.T) {
	t.Parallel()
	for entry, want := range map[string]string{
		`summary: '(?P<passed>\d+) ok[^\n]*'`:   "",
		`summary: '(?<total>\d+) in C:\\new'`:   "",
		`summary: '(?P<passed>\d+ ok'`:          "line 3: runners.summary: not a regular expression in Go's syntax: missing closing )",
		`summary: '(?=a)(?P<passed>\d+)'`:       "line 3: runners.summary: not a regular expression",
		`summary: '(?P<fail>\d+)'`:              `line 3: runners.summary: unknown group "fail"; the nearest is "failed"`,
		`summary: '(\d+) ok'`:                   "line 3: runners.summary: it needs a group named passed or total",
		`summary: '(?P<passed>\d*)'`:            "line 3: runners.summary: it matches an empty line",
		`summary: 'Done\n(?P<passed>\d+) good'`: "line 3: runners.summary: it is matched against one line at a time",
		`command: ./specs`:                      `line 2: runners needs "summary"`,
	} {
		_, err := policy.Parse("policy.yml", []byte("runners:\n  - name: specs\n    "+entry+"\n"), nil)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", entry, err, want)
		}
	}
}
