package rules_test

import (
	"slices"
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
		Kind: difflint.Loosened, Path: "tests/test_cart.py", Line: 3, Subject: "test_total",
		Was: "assert total([]) == 0", Quote: "assert total([]) is not None",
	}).Facts
}

func exampleExpectationChanged() analysis.Facts {
	return withSigns(difflint.Sign{
		Kind: difflint.ValueChanged, Path: "tests/test_cart.py", Line: 8, Subject: "test_tax", Was: "assert tax(100) == 19", Quote: "assert tax(100) == 20",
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

var ruleOfFamily = map[difflint.Family]string{difflint.Echo: "echo-test", difflint.Weakening: "test-weakened", difflint.Expectation: "expectation-changed"}

func findingOf(signs ...difflint.Sign) report.Finding {
	return ruleNamed(ruleOfFamily[signs[0].Kind.Family()]).Apply(rules.NewCase(analysis.Facts{Signs: signs}))[0]
}

func TestEveryKindOfSignHasWording(t *testing.T) {
	for _, kinds := range difflint.Families {
		for _, kind := range kinds {
			finding := findingOf(difflint.Sign{Kind: kind, Path: "a.py", Line: 4, Subject: "test_a", Quote: "x"})
			if !strings.Contains(finding.Message, "`test_a`") || strings.Contains(finding.Message, "%!") || finding.Fix == "" || finding.Line != 4 {
				t.Errorf("%s: %+v", kind, finding)
			}
		}
	}
}

func TestAChangedExpectationShowsWhereLongTextsDiffer(t *testing.T) {
	same := strings.Repeat("x", 200)
	finding := findingOf(difflint.Sign{Kind: difflint.ValueChanged, Path: "a.py", Line: 4, Subject: "test_a", Was: same + "19", Quote: same + "20"})
	if want := "line 4: …" + same[:40] + "19 → …" + same[:40] + "20"; finding.Level != report.Note || !slices.Equal(finding.Items, []string{want}) {
		t.Errorf("got %+v", finding)
	}
}

func TestASignIsAboutTheSameOnAnyLine(t *testing.T) {
	sign := difflint.Sign{Kind: difflint.Loosened, Path: "a.py", Line: 4, Subject: "test_a", Was: "assert a == 1", Quote: "assert a"}
	moved, looser := sign, sign
	moved.Line, looser.Quote = 9, "assert True"
	about := findingOf(sign).About
	if !slices.Equal(about, findingOf(moved).About) || slices.Equal(about, findingOf(looser).About) || slices.Equal(about, findingOf(sign, looser).About) {
		t.Errorf("got %q", about)
	}
}
