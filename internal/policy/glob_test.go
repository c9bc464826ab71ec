package policy

import (
	"testing"
	"time"
)

func TestNameGlob(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		glob NameGlob
		name string
		want bool
	}{
		{"ci.yml", "CI.yml", true},
		{"ci.yml", "ci.yml.bak", false},
		{"*windows*", "test / build (Windows, 3.12)", true},
		{"claude[bot]", "claude[bot]", true},
		{"claude[bot]", "claudeb", false},
		{"test?", "tests", false},
		{"codex/*", "codex/a/b", true},
		{"codex/*", "my-codex/a", false},
		{"ab*ba", "aba", false},
		{"a*b*c", "acb", false},
		{"a*b*c", "abc", true},
		{"*", "", false},
	} {
		if got := test.glob.Matches(test.name); got != test.want {
			t.Errorf("%q on %q: want %t", test.glob, test.name, test.want)
		}
	}
}

func TestWorkflowsAndJobsHaveSeveralNames(t *testing.T) {
	t.Parallel()
	for _, glob := range []NameGlob{"ci.yml", ".github/workflows/ci.yml", "Unit tests"} {
		if !glob.Matches(WorkflowNames(".github/workflows/ci.yml", "Unit tests")...) {
			t.Errorf("%q does not match the workflow", glob)
		}
	}
	if globs := (NameGlobs{"lint", "test"}); !globs.Matches(JobNames("test (linux)")...) || globs.Matches(JobNames("test-e2e")...) {
		t.Error("want a job's bare name to match its matrix legs only")
	}
}

func TestPathGlobs(t *testing.T) {
	t.Parallel()
	globs := PathGlobs{"docs/**", "**/*.md", "!docs/**/*.py", "docs/conf.py"}
	for path, want := range map[string]bool{
		"README.md": true, "a/b/c.md": true, "docs/img/a.png": true, "docs/conf.py": true,
		"docs/ext/plugin.py": false, "src/docs/a.go": false, "README.mdx": false, "docs.go": false,
	} {
		if globs.Matches(path) != want {
			t.Errorf("%s: want %t", path, want)
		}
	}
}

func TestAllowanceHoldsThroughItsLastDay(t *testing.T) {
	t.Parallel()
	last := time.Date(2027, time.June, 1, 0, 0, 0, 0, time.UTC)
	dated, lasting := Allowance{Match: "*db*", Why: "dated", Until: last}, Allowance{Match: "*windows*", Why: "lasting"}
	if dated.Expired(last.Add(23*time.Hour)) || !dated.Expired(last.Add(24*time.Hour)) {
		t.Error("want the allowance to expire at the end of its last day")
	}
	skips := Skips{Allow: []Allowance{dated, lasting}}
	if got, _ := skips.Find(last.AddDate(1, 0, 0), "db.test.js", "needs Windows"); got != lasting {
		t.Errorf("want the allowance that still holds, got %+v", got)
	}
	if got, ok := skips.Find(last, "api.test.js", ""); ok {
		t.Errorf("want no allowance, got %+v", got)
	}
}
