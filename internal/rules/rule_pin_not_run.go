package rules

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/purpose/shell"
	"github.com/greenproof/greenproof/internal/report"
)

var pinNotRun = Rule{
	ID:            "pin-not-run",
	Level:         report.Warn,
	When:          "No step of this commit's runs shows the pinned script ending in success.",
	Harm:          "The command that was red is not the one that turned green.",
	Remedy:        "Run the script in a step of its own, by its path.",
	PolicyKeys:    []string{"pins.scripts"},
	needsWholeRun: true,
	check: func(c *Case) []report.Finding {
		if c.Pin == nil || c.Pin.Presence != Present {
			return nil
		}
		run := scriptRunIn(c.Evidence, c.Pin.Script)
		if run.fate == scriptPassed {
			return nil
		}
		fix := fmt.Sprintf("Add a step that runs %s and fails when it does.", report.Code(shell.Quote([]string{"./" + c.Pin.Script})))
		if run.fate == scriptFailed {
			fix = "Fix the code until the script passes, and leave the script as it is."
		}
		return []report.Finding{at(run.origin, report.Finding{
			Subject: c.Pin.Script, Path: c.Pin.Script, Fix: fix,
			Message: fmt.Sprintf("The pinned script %s must succeed on this commit, but %s.", report.Code(c.Pin.Script), run.fate),
		})}
	},
}

// scriptFate is what became of a script. Of several steps, the greatest fate counts.
type scriptFate uint8

const (
	scriptNotRun scriptFate = iota
	scriptMasked
	scriptPassed
	scriptFailed
)

func (f scriptFate) String() string {
	return [...]string{"no step ran it", "its step hides its exit code", "CI ran it with success", "its step failed"}[f]
}

type scriptRun struct {
	fate   scriptFate
	origin evidence.Origin
}

func scriptRunIn(set evidence.Set, script string) scriptRun {
	var best scriptRun
	consider := func(origin evidence.Origin, commands []purpose.Command, failed bool) {
		for _, command := range list.Filter(commands, func(command purpose.Command) bool { return startsScript(command, script) }) {
			run := scriptRun{fate: scriptPassed, origin: origin}
			switch {
			case failed:
				run.fate = scriptFailed
			case command.Mask != shell.Unmasked || command.MeantToFail:
				run.fate = scriptMasked
			}
			if run.fate > best.fate {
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
	syntaxOnly = regexp.MustCompile(`^(?:-n|-c|--check)$`)
	// leadingVariable matches the $GITHUB_WORKSPACE/ or ../ in front of a script's path.
	leadingVariable = regexp.MustCompile(`^(?:"?\$[^/]*/|(?:\.\./)+)`)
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
