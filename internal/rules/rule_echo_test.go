package rules_test

import (
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change/difflint"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/rules"
)

func withSigns(signs ...difflint.Sign) *scene {
	return greenScene().with(func(s *scene) { s.Signs = signs })
}

func exampleEchoTest() analysis.Facts {
	return withSigns(difflint.Sign{
		Kind: difflint.ExpectedFromCode, Path: "tests/test_cart.py", Line: 8, Subject: "test_tax", Quote: "assert tax(100) == expected",
	}).Facts
}

func exampleTestWeakened() analysis.Facts {
	return withSigns(difflint.Sign{
		Kind: difflint.AssertionsRemoved, Path: "tests/test_cart.py", Line: 3, Subject: "test_total", Quote: "assert total([]) == 0",
	}).Facts
}

func TestSignsWarnOncePerFileAndKind(t *testing.T) {
	echo := func(path string, line int) difflint.Sign {
		return difflint.Sign{Kind: difflint.NoAssertion, Path: path, Line: line}
	}
	checkScenes(t, "echo-test", []sceneCase{
		{"two files", withSigns(echo("a", 1), echo("a", 9), echo("b", 1)), report.Pass, "warn warn"},
		{"the other rule's sign", &scene{Facts: exampleTestWeakened()}, report.Pass, ""},
	})
	checkScenes(t, "test-weakened", []sceneCase{{"its own sign", &scene{Facts: exampleTestWeakened()}, report.Pass, "warn"}})
}

func TestEveryKindOfSignHasWording(t *testing.T) {
	for kind := difflint.SelfComparison; kind <= difflint.FailureIgnored; kind++ {
		c := rules.NewCase(analysis.Facts{Signs: []difflint.Sign{{Kind: kind, Path: "a.py", Line: 4, Subject: "test_a", Quote: "x"}}})
		finding := append(ruleNamed("echo-test").Apply(c), ruleNamed("test-weakened").Apply(c)...)[0]
		if !strings.Contains(finding.Message, "`test_a`") || strings.Contains(finding.Message, "%!") || finding.Fix == "" || finding.Line != 4 {
			t.Errorf("kind %d: %+v", kind, finding)
		}
	}
}
