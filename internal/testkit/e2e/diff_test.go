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

func TestAWeakenedTestBlocksAnAgentUntilAccepted(t *testing.T) {
	t.Parallel()
	const path = "src/test/java/CartTest.java"
	source := func(checks string) fakehub.Files {
		return fakehub.Files{path: "class CartTest {\n    @Test\n    void adds() {\n" + checks + "    }\n}\n"}
	}
	const total, tax, name = "assertEquals(3, total(1, 2));\n", "assertEquals(19, tax(100));\n", "assertEquals(\"a\", name());\n"
	const looseTotal, looseTax, otherName = "assertNotNull(total(1, 2));\n", "assertTrue(tax(100) > 0);\n", "assertEquals(\"b\", name());\n"
	green := fakehub.ScriptJob("test", "mvn test", "[INFO] Running CartTest\n[INFO] Tests run: 1, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 0.1 s -- in CartTest\n"+
		"[INFO] Results:\n[INFO] Tests run: 1, Failures: 0, Errors: 0, Skipped: 0\n[INFO] BUILD SUCCESS\n")
	h := newHub(t)
	h.Push("main", fakehub.Files{".github/greenproof.yml": "template: {applies: never}\nagent-rules: {test-weakened: block}\n"})
	h.Push("main", source(total+tax+name))
	h.propose(fakehub.Pull{Author: "Copilot"}, source(looseTotal+tax+otherName))
	h.ci(green)
	r := h.verdict(t, report.Fail)
	wantContains(t, wantFinding(t, r, "expectation-changed", report.Note).Items[0], `assertEquals("a", name()) → assertEquals("b", name())`)
	h.AddComment(h.pull.Number, fakehub.Maintainer, "/greenproof accept "+wantFinding(t, r, "test-weakened", report.Block).ID+" The total is checked end to end.")
	h.verdict(t, report.Pass)

	h.head = h.Push("fix", source("// Moves the line.\n"+looseTotal+tax+name))
	h.ci(green)
	h.verdict(t, report.Pass)

	h.head = h.Push("fix", source(looseTotal+looseTax+name))
	h.ci(green)
	wantFinding(t, h.verdict(t, report.Fail), "test-weakened", report.Block)
}

func TestATestThatCannotFailIsNoOracle(t *testing.T) {
	t.Parallel()
	for verdict, await := range map[report.Verdict]string{report.Fail: "", report.Pass: "await "} {
		h := newHub(t)
		h.propose(fakehub.Pull{Body: "- Oracle test path: cart.test.js\n"}, fakehub.Files{
			"cart.test.js": "it('refuses', async () => {\n  " + await + "expect(pay(-1)).rejects.toThrow()\n})\n",
		})
		h.ci(fakehub.ScriptJob("test", "npx jest", "PASS ./cart.test.js\n\nTest Suites: 1 passed, 1 total\nTests:       1 passed, 1 total\nTime:        0.2 s\nRan all test suites.\n"))
		if r := h.verdict(t, verdict); verdict == report.Fail {
			wantContains(t, wantFinding(t, r, "oracle-not-run", report.Block).Message, "nothing awaits")
			wantFinding(t, r, "echo-test", report.Warn)
		}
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
