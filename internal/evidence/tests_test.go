package evidence

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestPath(t *testing.T) {
	for _, c := range []struct{ dir, file, want string }{
		{"/home/runner/work/demo/demo/packages/db", "src/a.test.js", "packages/db/src/a.test.js"},
		{"/home/runner/work/demo/demo", "tests/test_a.py", "tests/test_a.py"},
		{`D:\a\demo\demo\api`, `tests\test_a.py`, "api/tests/test_a.py"},
		{"", "file:///__w/demo/demo/test/a.js", "test/a.js"},
		{"/opt/actions/_work/demo/demo/web", "a.js", "web/a.js"},
		{"/srv/elsewhere", "tests/test_a.py", "tests/test_a.py"},
		{"packages/db", "../shared/a.js", "packages/shared/a.js"},
		{"packages/db", "", ""},
	} {
		if got := (Execution{Dir: c.dir}).Path(c.file); got != c.want {
			t.Errorf("%q in %q: got %q, want %q", c.file, c.dir, got, c.want)
		}
	}
}

func TestSkipGroupsAccountForEverySkip(t *testing.T) {
	e := Execution{
		Counts: Counts{Skipped: 9},
		Tests: []Test{
			{File: "a.js", Name: "x", Message: "no database", Outcome: Skipped},
			{File: "a.js", Name: "y", Message: "no database", Outcome: Skipped},
		},
		Files: []TestFile{{Path: "a.js", Counts: Counts{Skipped: 2}}, {Path: "b.js", Counts: Counts{Skipped: 4}}},
	}
	want := []SkipGroup{{File: "a.js", Reason: "no database", Count: 2}, {File: "b.js", Count: 4}, {Count: 3}}
	if diff := cmp.Diff(want, e.SkipGroups()); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([][]Test{e.Tests, nil, nil}, e.SkippedTests(want)); diff != "" {
		t.Error(diff)
	}
}
