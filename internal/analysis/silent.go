package analysis

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/purpose/shell"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// Silence is a step, a command or a file that should show test results, and shows none.
type Silence struct {
	Title string
	// Step has only an origin for a file, and Command no arguments where none is known.
	Step    evidence.Step
	Command purpose.Command
	// FailureLine is a line that counts failed tests, where no exit code would have told of them.
	FailureLine string
}

// SilentTestSteps returns the steps that call a test command and show no result.
func (rs *Results) SilentTestSteps() []evidence.Step {
	return list.Filter(rs.Evidence.Steps, func(step evidence.Step) bool {
		tests := rs.Script(step).Tests()
		return len(tests) > 0 && !step.Failed && !tests[0].MeantToFail && !rs.HasResults(step, tests[0])
	})
}

// Silences adds to the silent test steps what is less sure, and so excuses nothing: a
// step that only its name or its output shows to be tests, one command among several, and a named file.
func (rs *Results) Silences() []Silence {
	var sure, likely []Silence
	for _, step := range rs.SilentTestSteps() {
		title, command := step.Title(), rs.Script(step).Tests()[0]
		if step.Name == "" && !strings.Contains(title, command.Args[0]) {
			title = command.String()
		}
		sure = append(sure, Silence{title, step, command, step.FailureLine})
	}
	for _, step := range list.Filter(rs.Evidence.Steps, func(step evidence.Step) bool { return !step.Failed }) {
		script := rs.Script(step)
		if len(script.Tests()) > 0 {
			likely = append(likely, rs.silentAmongOthers(step)...)
			continue
		}
		unknown := append(list.Filter(script.Commands, func(c purpose.Command) bool { return !c.IsChore() }), purpose.CommandOf())[0]
		if mayBeTests := rs.isNamedForTests(step) || step.FailureLine != ""; mayBeTests && !unknown.MeantToFail && !rs.HasResults(step, unknown) {
			likely = append(likely, Silence{step.Title(), step, unknown, step.FailureLine})
		}
	}
	for _, log := range rs.Evidence.SilentLogs {
		step, command := evidence.Step{Origin: log.Origin}, purpose.CommandOf()
		if log.FailureLine != "" || !rs.HasResults(step, command) {
			likely = append(likely, Silence{log.Origin.File, step, command, log.FailureLine})
		}
	}
	return append(sure, likely...)
}

// isNamedForTests reports whether only a step's name, or its action's, says that it runs tests.
func (rs *Results) isNamedForTests(step evidence.Step) bool {
	const aroundTests words.List = "start stop create make get set download fetch restore cache save store copy move collect combine " +
		"list find detect determine check parse process print show post comment notify init initialize configure pull " +
		"data database db server environment env matrix coverage artifact artifacts image logs skip if"
	if step.Post || aroundTests.HasAny(words.Of(step.Name)) {
		return false
	}
	if step.Action != "" {
		return purpose.Logged(step).Kind() == purpose.Tests
	}
	return purpose.NamesTests(step.Name) && rs.Script(step).Kind() == purpose.UnknownScript
}

// branching matches a script of which some commands may not have run.
var branching = lazyre.New(`(?m)(?:^|[\s;])(?:if|case)[\s(]|\]\s*(?:&&|\|\|)`)

// silentAmongOthers finds the test commands of a step whose results are all plainly another command's.
func (rs *Results) silentAmongOthers(step evidence.Step) []Silence {
	tests, printed := rs.Script(step).Tests(), rs.StepAt(step.Origin)
	if len(tests) < 2 || len(printed.executions) == 0 || len(printed.taskRuns) > 0 || branching.MatchString(step.Script) {
		return nil
	}
	runs := map[evidence.Runner]int{}
	for _, e := range printed.executions {
		// A runner that names packages has several results for one command.
		if e.Package == "" || runs[e.Runner] == 0 {
			runs[e.Runner]++
		}
	}
	unexplained := list.Filter(tests, func(c purpose.Command) bool { return c.Runner() == "" || runs[c.Runner()] == 0 })
	for runner, n := range runs {
		if n > len(list.Filter(tests, func(c purpose.Command) bool { return c.Runner() == runner })) {
			return nil
		}
	}
	var silences []Silence
	for _, command := range unexplained {
		if command.MeantToFail || rs.hasResultsElsewhere(step, command) {
			continue
		}
		silence := Silence{Title: command.String(), Step: step, Command: command}
		// The line may be that of a known runner's failure, which other rules judge.
		if command.Mask != shell.Unmasked && !printed.WentWrong && len(rs.Retries) == 0 {
			silence.FailureLine = step.FailureLine
		}
		silences = append(silences, silence)
	}
	return silences
}

// HasResults reports whether any evidence can be the command's: its step's
// output, a later step that shows what it redirected, or an uploaded report.
func (rs *Results) HasResults(step evidence.Step, command purpose.Command) bool {
	return rs.receiptShowsResults(step) || rs.StepAt(step.Origin).printed() || rs.hasResultsElsewhere(step, command)
}

func (rs *Results) hasResultsElsewhere(step evidence.Step, command purpose.Command) bool {
	redirected := len(CuttingFilters(command)) < len(command.Filters) || command.Mask == shell.ByBackground
	return slices.ContainsFunc(rs.Evidence.Executions, func(e evidence.Execution) bool {
		if e.Origin.SameLog(step.Origin) {
			shownLater := redirected && ComesAfter(e.Origin, step.Origin) && !e.Origin.SameStep(step.Origin)
			return shownLater && rs.mayShowSavedOutput(e) && mayStart(command, e.Runner)
		}
		uploaded := e.Origin.Job.Run == step.Origin.Job.Run && e.Origin.Job.Name == ""
		// On disk, other output is that of another command, unless this one's was saved.
		otherOutput := e.Origin.Job.Run == 0 && e.Forms.Has(evidence.FromLog|evidence.FromReceipt) && !redirected
		return uploaded && !otherOutput && mayStart(command, e.Runner) && (command.Runner() != "" || !rs.isAnotherStepsReport(e))
	})
}

// mayShowSavedOutput reports whether an execution's own step need not have run it.
func (rs *Results) mayShowSavedOutput(e evidence.Execution) bool {
	script := rs.Script(rs.StepAt(e.Origin).Step)
	return len(script.Tests()) == 0 || script.Has(func(c purpose.Command) bool { return words.List("cat tail wait").Has(c.Name()) })
}

// mayStart goes by language, since runners wrap each other and share dialects.
func mayStart(command purpose.Command, runner evidence.Runner) bool {
	own, other := catalog.Runner(command.Runner()), catalog.Runner(runner)
	return own.Language == nil || other.Language == nil || own.Language == other.Language || slices.Contains(own.ReportsAs, runner)
}

// isAnotherStepsReport reports whether a step that printed nothing started the very runner that wrote the report.
func (rs *Results) isAnotherStepsReport(e evidence.Execution) bool {
	return e.Runner != "" && slices.ContainsFunc(rs.Evidence.Steps, func(step evidence.Step) bool {
		return step.Origin.Job.Run == e.Origin.Job.Run && !rs.StepAt(step.Origin).printed() &&
			rs.Script(step).Has(func(c purpose.Command) bool { return c.Runner() == e.Runner })
	})
}
