package join

import (
	"testing"

	"github.com/greenproof/greenproof/internal/evidence"
)

func TestKeysAcrossLogsAndReports(t *testing.T) {
	inLog := evidence.Test{File: "tests/test_a.py", Suite: "TestCart", Name: "test_total"}
	for _, c := range []struct {
		other evidence.Test
		same  bool
	}{
		{evidence.Test{Suite: "tests.test_a.TestCart", Name: "test_total"}, true},
		{evidence.Test{File: "tests/test_a.py", Suite: "tests.test_a.TestCart", Name: "test_total"}, true},
		{evidence.Test{File: "api/tests/test_a.py", Name: "TestCart > test_total"}, true},
		{evidence.Test{Suite: "tests.test_b.TestCart", Name: "test_total"}, false},
		{evidence.Test{File: "tests/test_a.py", Suite: "TestOrder", Name: "test_total"}, false},
		{evidence.Test{File: "tests/test_a.py", Suite: "TestCart", Name: "test_total[2]"}, false},
	} {
		if got := Key(evidence.Execution{}, inLog).Same(Key(evidence.Execution{}, c.other)); got != c.same {
			t.Errorf("%+v: same is %t", c.other, got)
		}
	}
	test := evidence.Test{Name: "TestOpen"}
	if Key(evidence.Execution{Package: "m/a"}, test).Same(Key(evidence.Execution{Package: "m/b"}, test)) {
		t.Error("tests of two Go packages are the same")
	}
}
