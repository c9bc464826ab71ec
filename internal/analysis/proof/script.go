package proof

import (
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/purpose/shell"
)

// ScriptOutcome is what became of a script. Of several steps, the greatest outcome counts.
type ScriptOutcome uint8

func (f ScriptOutcome) String() string {
	return [...]string{"no step ran it", "its step hides its exit code", "CI ran it with success", "its step failed"}[f]
}

// The outcomes of a script.
const (
	ScriptNotRun ScriptOutcome = iota
	ScriptMasked
	ScriptPassed
	ScriptFailed
)

// ScriptRun is a step that ran a script.
type ScriptRun struct {
	Outcome ScriptOutcome
	Origin  evidence.Origin
}

// ScriptRunIn returns the most telling run of a script.
func ScriptRunIn(set evidence.Set, script string) ScriptRun {
	var best ScriptRun
	consider := func(origin evidence.Origin, commands []purpose.Command, failed bool) {
		for _, command := range list.Filter(commands, func(command purpose.Command) bool { return startsScript(command, script) }) {
			run := ScriptRun{Outcome: ScriptPassed, Origin: origin}
			switch {
			case failed:
				run.Outcome = ScriptFailed
			case command.Mask != shell.Unmasked || command.MeantToFail:
				run.Outcome = ScriptMasked
			}
			if run.Outcome > best.Outcome {
				best = run
			}
		}
	}
	for _, step := range set.Steps {
		if strings.Contains(step.Script, path.Base(script)) {
			consider(step.Origin, purpose.Parse(step.Script, step.Shell).Commands, step.Failed)
		}
	}
	for _, run := range set.TaskRuns {
		for _, task := range run.Tasks {
			if strings.Contains(task.Command, path.Base(script)) && (task.State.Successful() || task.State == evidence.TaskFailed) {
				consider(run.Origin, purpose.Parse(task.Command, "").Commands, !task.State.Successful())
			}
		}
	}
	return best
}

var (

	// syntaxOnly matches the flags with which an interpreter reads a script without running it.
	syntaxOnly = lazyre.New(`^(?:-n|-c|--check)$`)
	// leadingVariable matches the $GITHUB_WORKSPACE/ or ../ in front of a script's path.
	leadingVariable = lazyre.New(`^(?:"?\$[^/]*/|(?:\.\./)+)`)
)

// startsScript reports whether the command runs the file, and does not merely name it as chmod does.
func startsScript(command purpose.Command, script string) bool {
	program := command.Program
	if len(program) == 0 {
		return false
	}
	words := program[:1]
	runsFiles := command.Interprets() || command.Name() == "." || command.Name() == "source" || command.Known.Runner != ""
	onlyReads := slices.ContainsFunc(program[:min(2, len(program))], syntaxOnly.MatchString)
	if command.Runner() != "" || runsFiles && !onlyReads {
		words = program
	}
	return slices.ContainsFunc(words, func(word string) bool {
		file, _, _ := strings.Cut(strings.Trim(word, `"`), "::")
		return evidence.SameFile(evidence.RepoPath(leadingVariable.ReplaceAllString(file, "")), script)
	})
}
