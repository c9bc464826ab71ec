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

func TestKeysAcrossLogsAndReports(t *testing.T) {
	inLog := Test{File: "tests/test_a.py", Suite: "TestCart", Name: "test_total"}
	for _, c := range []struct {
		other Test
		same  bool
	}{
		{Test{Suite: "tests.test_a.TestCart", Name: "test_total"}, true},
		{Test{File: "tests/test_a.py", Suite: "tests.test_a.TestCart", Name: "test_total"}, true},
		{Test{File: "api/tests/test_a.py", Name: "TestCart > test_total"}, true},
		{Test{Suite: "tests.test_b.TestCart", Name: "test_total"}, false},
		{Test{File: "tests/test_a.py", Suite: "TestOrder", Name: "test_total"}, false},
		{Test{File: "tests/test_a.py", Suite: "TestCart", Name: "test_total[2]"}, false},
	} {
		if got := (Execution{}).Key(inLog).Same(Execution{}.Key(c.other)); got != c.same {
			t.Errorf("%+v: same is %t", c.other, got)
		}
	}
	test := Test{Name: "TestOpen"}
	if (Execution{Package: "m/a"}).Key(test).Same(Execution{Package: "m/b"}.Key(test)) {
		t.Error("tests of two Go packages are the same")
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
