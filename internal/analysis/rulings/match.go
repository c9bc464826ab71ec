package rulings

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/description/claims"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// subject is the part of the evidence that a claim speaks of.
type subject struct {
	executions []evidence.Execution
	taskRuns   []evidence.TaskRun
	steps      []evidence.Step
	// sameCommand is set when a step ran the claim's command, and whole when the claim is about all tests.
	sameCommand, whole bool
	// inFullRun is a clause, set when a wider run is known to have passed all that the claim's command selects.
	inFullRun string
}

func (s subject) empty() bool { return len(s.executions)+len(s.taskRuns)+len(s.steps) == 0 }

func (rs *Rulings) subjectOf(claim claims.Claim) subject {
	commands := purpose.Parse(claim.Command, "").Tests()
	if steps := list.Filter(rs.Evidence.Steps, func(step evidence.Step) bool { return stepRuns(step, commands) }); len(steps) > 0 {
		found := rs.inSteps(steps, commands)
		found.sameCommand, found.whole = true, claim.Scope == claims.Suite
		return found
	}
	switch {
	case claim.Scope == claims.Subset:
		return subject{executions: rs.executionsAbout(claimTopics(claim, commands), commands), inFullRun: rs.inFullRun(claim, commands)}
	case len(commands) == 0 && namedRunner(claim) != nil:
		return subject{whole: true, executions: rs.executionsLike(namedRunner(claim))}
	case len(commands) == 0:
		return subject{executions: rs.Evidence.Executions, taskRuns: rs.Evidence.TaskRuns, steps: list.Filter(rs.Evidence.Steps, rs.IsTestStep), whole: true}
	default:
		// CI may start the same runner through a script or a task runner.
		return subject{whole: true, executions: list.Filter(rs.Evidence.Executions, func(e evidence.Execution) bool {
			return e.Runner != "" && slices.ContainsFunc(commands, func(command purpose.Command) bool { return command.Runner() == e.Runner })
		})}
	}
}

// stepRuns reports whether the step runs the same tests as one of the commands, whatever the reporting flags.
func stepRuns(step evidence.Step, commands []purpose.Command) bool {
	if len(commands) == 0 {
		return false
	}
	return slices.ContainsFunc(purpose.Parse(step.Script, step.Shell).Tests(), func(ran purpose.Command) bool {
		return slices.ContainsFunc(commands, func(claimed purpose.Command) bool {
			ran, claimed := purpose.CommandOf(ran.Args...), purpose.CommandOf(claimed.Args...)
			if ran.Filtered() || claimed.Filtered() {
				return ran.Filtered() && claimed.Filtered() && ran.Covers(selectionOf(claimed)) && claimed.Covers(selectionOf(ran))
			}
			script, isScript := claimed.PackageScript()
			ranScript, _ := ran.PackageScript()
			return ran.Covers(selectionOf(claimed)) || claimed.Runner() != "" && claimed.Runner() == ran.Runner() ||
				isScript && script == ranScript && ran.InOtherPackage() == claimed.InOtherPackage()
		})
	})
}

// addsNoTests matches the flags and variables that only change how a run is carried out or reported.
var addsNoTests = lazyre.New(`^(?:-[qvxs]+|-r\w*|-[nj]\w*|-[imp]|--|` + string(catalog.All.Prose.Harmless) + `|` +
	`--(?:quiet|verbose|silent|run|ci|frozen|locked|offline|bail\S*|no-\S+|(?:tb|cov|junit|report|colou?r|max|durations|timeout|watch)\S*)|` +
	`(?:CI|NO_COLOR|FORCE_COLOR|TZ)=.*)$`)

// ownSwitches returns the flags and variables of the claim's command that no step
// has, and that may turn on more tests or repeat them: --run-slow, -count=50.
func ownSwitches(claim claims.Claim, steps []evidence.Step) (switches []string) {
	for _, command := range purpose.Parse(claim.Command, "").Tests() {
		flags := list.Filter(command.Program, func(arg string) bool { return strings.HasPrefix(arg, "-") })
		switches = slices.Concat(switches, flags, command.Env)
	}
	return list.Filter(switches, func(word string) bool {
		return !addsNoTests.MatchString(word) && !slices.ContainsFunc(steps, func(step evidence.Step) bool { return strings.Contains(step.Script, word) })
	})
}

// selectionOf drops the flags that choose no tests, such as -q and --junitxml=x.
func selectionOf(command purpose.Command) purpose.Command {
	return purpose.CommandOf(list.Filter(command.Program, func(arg string) bool {
		return !strings.HasPrefix(arg, "-") || tool.Args{arg}.HasFlag(catalog.AnyFlags().Selecting)
	})...)
}

// inSteps returns what the steps printed, with the reports that no step is known to have written.
func (rs *Rulings) inSteps(steps []evidence.Step, commands []purpose.Command) subject {
	found := subject{steps: steps}
	for _, step := range steps {
		found.executions = append(found.executions, list.Filter(rs.ExecutionsIn(step.Origin), func(e evidence.Execution) bool {
			return slices.ContainsFunc(commands, func(command purpose.Command) bool { return mayStart(command, e) })
		})...)
		found.taskRuns = append(found.taskRuns, rs.TaskRunsIn(step.Origin)...)
	}
	if len(found.executions) == 0 {
		found.executions = list.Filter(rs.Evidence.Executions, func(e evidence.Execution) bool {
			return e.Origin.Step == 0 && slices.ContainsFunc(steps, func(step evidence.Step) bool { return step.Origin.Job.Run == e.Origin.Job.Run })
		})
	}
	return found
}

func mayStart(command purpose.Command, e evidence.Execution) bool {
	return command.Runner() == "" || e.Runner == "" || command.Runner() == e.Runner
}

// claimTopics returns the names by which a claim about a subset picks its tests.
func claimTopics(claim claims.Claim, commands []purpose.Command) []string {
	topics := slices.Clone(claim.Topics)
	for _, command := range commands {
		for _, arg := range command.Program[1:] {
			if _, value, ok := strings.Cut(arg, "="); ok {
				arg = value
			}
			arg = strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(arg, "./"), "test:"), "/...")
			if !strings.HasPrefix(arg, "-") && !slices.Contains([]string{"", "run", "test", "...", "exec", "workspace"}, arg) && catalog.Program(arg) == nil {
				topics = append(topics, strings.TrimSuffix(arg, "/"))
			}
		}
	}
	return topics
}

// executionsAbout returns the packages, jobs and files that a topic names. A
// match by file is cut down to those files.
func (rs *Rulings) executionsAbout(topics []string, commands []purpose.Command) []evidence.Execution {
	var found []evidence.Execution
	for _, e := range rs.Evidence.Executions {
		if len(commands) > 0 && !mayStart(commands[0], e) {
			continue
		}
		step, _ := rs.Evidence.StepAt(e.Origin)
		names := []string{e.Owner(), e.Task, evidence.RepoPath(e.Dir), e.Origin.Job.Name, step.Name}
		if slices.ContainsFunc(names, func(name string) bool { return namesTopic(name, topics) }) {
			found = append(found, e)
		} else if part := partInFiles(e, topics); part.Counts.Total() > 0 {
			found = append(found, part)
		}
	}
	return found
}

func namesTopic(name string, topics []string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.ContainsFunc(topics, func(topic string) bool {
		return evidence.SameFile(name, topic) && len(topic) <= len(name) || slices.Contains(words, strings.ToLower(topic))
	})
}

func partInFiles(e evidence.Execution, topics []string) evidence.Execution {
	about := func(printed string) bool {
		file := e.Path(printed)
		return printed != "" && (namesTopic(file, topics) || slices.ContainsFunc(topics, func(topic string) bool {
			return strings.Contains("/"+path.Dir(file)+"/", "/"+topic+"/")
		}))
	}
	part := evidence.Execution{Origin: e.Origin, Runner: e.Runner, Task: e.Task, Package: e.Package, Dir: e.Dir, Filtered: true}
	part.Files = list.Filter(e.Files, func(file evidence.TestFile) bool { return about(file.Path) })
	for _, file := range part.Files {
		part.Counts = part.Counts.Plus(file.Counts)
	}
	if part.Counts.Total() == 0 && e.AllTests {
		for _, test := range list.Filter(e.Tests, func(test evidence.Test) bool { return about(test.File) }) {
			part.Counts.Record(test.Outcome)
		}
	}
	return part
}

// recordedInstead returns the recorded commands when none of them is, word for
// word, the claim's. Only a working tree has the very commands that were run.
func (rs *Rulings) recordedInstead(claim claims.Claim) []string {
	if rs.Subject != analysis.WorkTree || claim.Command == "" {
		return nil
	}
	var recorded []string
	for _, step := range list.Filter(rs.Evidence.Steps, rs.IsTestStep) {
		for _, ran := range purpose.Parse(step.Script, step.Shell).Commands {
			if slices.ContainsFunc(purpose.Parse(claim.Command, "").Tests(), func(claimed purpose.Command) bool {
				return slices.Equal(withoutRecorder(claimed.Args), ran.Args)
			}) {
				return nil
			}
		}
		recorded = append(recorded, step.Script)
	}
	return recorded
}

func withoutRecorder(args []string) []string {
	if i := slices.Index(args, "--"); i > 0 && path.Base(args[0]) == "greenproof" {
		return args[i+1:]
	}
	return args
}
