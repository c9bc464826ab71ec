package rules_test

import (
	"fmt"
	"testing"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
)

// measuring adds a changed file with a line for each character: + ran, - did not, and ? is not known.
func (s *scene) measuring(path, lines string) *scene {
	origin := evidence.Origin{File: "coverage/lcov.info"}
	code, reading := analysis.ChangedCode{Path: path}, analysis.Reading{Origin: origin, Doubt: analysis.LinesNotListed}
	states := map[rune]evidence.LineState{'+': evidence.LineExecuted, '-': evidence.LineUnexecuted, '?': evidence.LineUnknown}
	for i, mark := range lines {
		code.Lines = append(code.Lines, analysis.CodeLine{Number: i + 1, Text: fmt.Sprint("step(", i, ")"), Statement: true})
		reading.States = append(reading.States, states[mark])
	}
	code.Readings = []analysis.Reading{reading}
	s.Code, s.Evidence.Coverage = append(s.Code, code), []evidence.Coverage{{Origin: origin}}
	return s
}

// unmeasured adds a changed file of one statement that no report names.
func (s *scene) unmeasured(code analysis.ChangedCode) *scene {
	code.Lines = []analysis.CodeLine{{Number: 1, Text: "step()", Statement: true}}
	s.Code = append(s.Code, code)
	return s
}

func minimum(percent policy.Percent) func(*scene) {
	return func(s *scene) { s.Policy.Coverage.Min = percent }
}

func exampleChangeUnexecuted() analysis.Facts {
	return greenScene().measuring("src/money.py", "+++++---++++").Facts
}

func TestChangeUnexecuted(t *testing.T) {
	lines := func(marks string) *scene { return greenScene().measuring("src/money.py", marks) }
	newFile := analysis.ChangedCode{Path: "src/tax.py", Added: true, AmongMeasured: true}
	checkScenes(t, "change-unexecuted", []sceneCase{
		{"some lines did not run", lines("++-"), report.Pass, "warn"},
		{"all ran", lines("+++").with(minimum(100)), report.Pass, ""},
		{"exactly the minimum", lines("++++-").with(minimum(80)), report.Pass, "warn"},
		{"below the minimum", lines("+++-").with(minimum(75.1)), report.Fail, "block"},
		{"nothing is known", lines("???"), report.Pass, ""},
		{"unknown lines do not count towards the minimum", lines("+???").with(minimum(80)), report.Fail, "block"},
		{"nor against it, once it is met", lines("++++?").with(minimum(80)), report.Pass, ""},
		{"no coverage", greenScene().unmeasured(newFile), report.Pass, ""},
		{"no coverage under a minimum", greenScene().unmeasured(newFile).with(minimum(80)), report.Fail, "block"},
		{"a shell script needs none", greenScene().unmeasured(analysis.ChangedCode{Path: "deploy.sh"}).with(minimum(80)), report.Pass, ""},
		{"a new file that no test loads", lines("+").unmeasured(newFile).with(minimum(80)), report.Fail, "block"},
		{"a file that is not measured on purpose", lines("+").unmeasured(analysis.ChangedCode{Path: "setup.py"}).with(minimum(80)), report.Pass, ""},
		{"failed tests explain the lines", lines("--").step("pytest").ran(pytestRun(evidence.Counts{Failed: 1})), report.Fail, ""},
	})
}
