package e2e

import (
	"testing"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

func TestTheDiffOfTheTests(t *testing.T) {
	t.Parallel()
	const before = "def test_total():\n    assert total([1]) == 1\n    assert total([]) == 0\n"
	for name, c := range map[string]struct {
		after, rule string
		line        int
	}{
		"an echo":              {before + "\ndef test_tax():\n    expected = tax(100)\n    assert tax(100) == expected\n", "echo-test", 7},
		"an assertion removed": {"def test_total():\n    assert total([1]) == 1\n", "test-weakened", 1},
		"a real new test":      {after: before + "\ndef test_tax():\n    assert tax(100) == 19\n"},
		"a renamed test":       {after: "def test_sum():\n    assert total([1]) == 1\n    assert total([]) == 0\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHub(t)
			h.Push("main", fakehub.Files{"tests/test_cart.py": before})
			h.propose(fakehub.Pull{}, fakehub.Files{"tests/test_cart.py": c.after})
			h.ci(fakehub.ScriptJob("test", "pytest -q", "..                                    [100%]\n2 passed in 0.01s\n"))
			r := h.verdict(t, report.Pass, "--post")
			for _, rule := range []string{"echo-test", "test-weakened"} {
				if rule != c.rule {
					wantNoFinding(t, r, rule)
				} else if got := wantFinding(t, r, rule, report.Warn); got.Path != "tests/test_cart.py" || got.Line != c.line {
					t.Errorf("want line %d of the test file, got %+v", c.line, got)
				} else if checks := h.CheckRuns(h.head); len(checks[len(checks)-1].Output.Annotations) == 0 {
					t.Error("the line is not annotated")
				}
			}
		})
	}
}

func TestExplain(t *testing.T) {
	t.Parallel()
	wantContains(t, invocation{}.run(t, "explain", "run-missing").wantExit(t, 0).stdout,
		"Harm:", "Remedy:", "rules.run-missing", "workflows.require")
	wantContains(t, invocation{}.run(t, "explain").wantExit(t, 0).stdout, "no-evidence", "echo-test")
	wantContains(t, invocation{}.run(t, "explain", "test-failed").wantExit(t, 1).stderr, `the nearest is "tests-failed"`)
	wantContains(t, invocation{}.run(t, "__complete", "explain", "oracle").wantExit(t, 0).stdout, "oracle-missing")
}
