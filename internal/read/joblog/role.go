package joblog

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/evidence/join"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/purpose/shell"
	"github.com/greenproof/greenproof/internal/read/taught"
)

// role says what a test summary in a step's output can be.
type role uint8

const (
	// mayRun is a step that may have run the tests.
	mayRun role = iota
	// showsSaved is a step that prints a file, which an earlier step may have written.
	showsSaved
	// printsText is a step that can only have printed text.
	printsText
)

// intent is what a step's script says about its output.
type intent struct {
	role role
	// replays counts the commands that show a file in which the step saved what it printed.
	replays int
	// excerpts is set when the step shows only part of a file, perhaps without its end.
	excerpts bool
	// losesExit is set when a command that may run tests can fail without failing the step.
	losesExit bool
	// reviews is set for a review bot, which quotes whatever it has read.
	reviews bool
	echoes  echoes
}

// quotes reports whether the step prints other runs' results as its own output.
func (i intent) quotes() bool { return i.reviews || i.role == showsSaved }

// history is what the earlier steps of a job did.
type history struct {
	mayHaveTested bool
	echoes        echoes
	// reviewer is the review bot's action whose own steps may follow, without its version.
	reviewer string
	// depth counts the composite actions' steps that are open, and reviewerDepth those around the reviewer.
	depth, reviewerDepth int
	// marked is set once the runner has marked one of the reviewer's steps.
	marked bool
}

// ofReviewer reports whether the step is one of those that make up a review bot's composite action.
func (h *history) ofReviewer(step evidence.Step, s *script) bool {
	switch {
	case h.reviewer != "" && h.depth > h.reviewerDepth:
		return true
	case step.Action != "" && s.intent.reviews:
		h.reviewer, _, _ = strings.Cut(step.Action, "@")
		h.reviewerDepth, h.marked = h.depth, false
	case step.Action != "" && s.mayTest, s.tests, h.marked && h.depth == h.reviewerDepth:
		h.reviewer = ""
	}
	// An older runner does not mark such steps. They start the action's own files.
	return h.reviewer != "" && (strings.Contains(step.Script, "ACTION_PATH") || strings.Contains(step.Script, "_actions/"+h.reviewer))
}

// nest follows the runner's marks around each step of a composite action.
func (h *history) nest(command string) {
	switch {
	case strings.HasPrefix(command, "start-action "):
		h.depth, h.marked = h.depth+1, true
	case strings.HasPrefix(command, "end-action "):
		h.depth = max(0, h.depth-1)
	}
}

// fetchAction matches GitHub's own actions, which surely run no test.
var fetchAction = lazyre.New(`^actions/(?:checkout|cache(?:/\w+)?|setup-\w+|(?:up|down)load-artifact)@`)

func (h *history) intentOf(step evidence.Step, s *script) intent {
	if h.ofReviewer(step, s) {
		return intent{role: printsText, reviews: true}
	}
	h.mayHaveTested = h.mayHaveTested || s.mayTest
	if step.Action != "" {
		return s.intent
	}
	p := s.intent
	if h.echoes = h.echoes.with(p.echoes); p.role == showsSaved {
		// The file may hold what an earlier step echoed into it.
		p.echoes = h.echoes
	}
	return p
}

// script is what a step's script or action says by itself.
type script struct {
	source  string
	intent  intent
	mayTest bool
	// tests is set when it plainly runs tests, and runners holds those that it starts directly.
	tests   bool
	runners []evidence.Runner
}

// scripts reads each script of a log once, however many jobs share it.
type scripts struct {
	runners []policy.Runner
	known   map[[3]string]*script
	// size counts the bytes of those that were read.
	size int
}

func (s *scripts) of(step evidence.Step) *script {
	const maxKnown = 1000
	key := [3]string{step.Script, step.Shell, step.Action}
	if s.known[key] == nil {
		if s.known == nil || len(s.known) == maxKnown {
			s.known = map[[3]string]*script{}
		}
		s.known[key], s.size = readScript(step, s.runners), s.size+len(step.Script)
	}
	return s.known[key]
}

func readScript(step evidence.Step, runners []policy.Runner) *script {
	if step.Action != "" {
		kind := purpose.Logged(step).Kind()
		s := &script{mayTest: kind != purpose.Chore, tests: kind == purpose.Tests}
		if s.intent.reviews = purpose.Logged(step).Reviews(); s.intent.reviews || fetchAction.MatchString(step.Action) {
			s.intent.role = printsText
		}
		return s
	}
	parsed := taught.Script(runners, purpose.Parse(step.Script, step.Shell))
	s := &script{source: step.Script, intent: intent{role: mayRun, echoes: echoesOf(step.Script, parsed), replays: replaysIn(parsed.Commands)}}
	s.intent.losesExit = parsed.Has(func(c purpose.Command) bool { return c.Mask != shell.Unmasked && !c.IsChore() })
	for _, c := range parsed.Tests() {
		if s.tests = true; c.Runner() != "" {
			s.runners = append(s.runners, c.Runner())
		}
	}

	switch {
	case parsed.Reviews():
		s.intent.role, s.intent.reviews = printsText, true
	case parsed.Opaque || parsed.Has(func(c purpose.Command) bool { return !c.IsChore() && !showsFile(c) }):
		s.mayTest = true
	case parsed.Has(showsFile) && !parsed.Has(fetches):
		s.intent.role = showsSaved
		s.intent.excerpts = parsed.Has(func(c purpose.Command) bool { return words.List("head grep egrep sed awk").Has(programOf(c)) })
	case !parsed.Has(purpose.Command.Delegates):
		s.intent.role = printsText
	}
	return s
}

func programOf(c purpose.Command) string { return strings.ToLower(c.Name()) }

func showsFile(c purpose.Command) bool {
	operands := slices.DeleteFunc(slices.Clone(c.Program), func(arg string) bool {
		return strings.HasPrefix(arg, "-") || strings.Trim(arg, "+0123456789") == ""
	})
	switch programOf(c) {
	case "cat", "zcat", "less", "more":
		return true
	case "tail", "head", "type", "get-content", "gc":
		return len(operands) > 1
	case "grep", "egrep", "sed", "awk", "jq":
		return len(operands) > 2
	case "docker", "docker-compose", "podman", "kubectl":
		return slices.Contains(operands[:min(3, len(operands))], "logs")
	default:
		return false
	}
}

// fetches reports whether the command can print the log of some other run.
func fetches(c purpose.Command) bool { return programOf(c) == "gh" && slices.Contains(c.Args, "run") }

func replaysIn(commands []purpose.Command) (n int) {
	var saved []string
	for _, c := range commands {
		switch {
		case programOf(c) == "tee":
			saved = append(saved, slices.DeleteFunc(slices.Clone(c.Args[1:]), func(arg string) bool { return strings.HasPrefix(arg, "-") })...)
		case showsFile(c) && slices.ContainsFunc(c.Args, func(arg string) bool { return slices.Contains(saved, arg) }):
			n++
		}
	}
	return n
}

// admit adds a step's results to those of the job, as far as they are evidence.
func (h *history) admit(job *evidence.Set, results evidence.Set, p intent) {
	switch {
	case p.role == showsSaved && !h.mayHaveTested:
	case p.role == showsSaved:
		if p.excerpts {
			// The excerpt is cut off, not the run that an earlier step printed.
			results.Executions = slices.DeleteFunc(results.Executions, func(e evidence.Execution) bool {
				return !e.Clean() && !e.Failed() &&
					slices.ContainsFunc(job.Executions, func(earlier evidence.Execution) bool { return earlier.Runner == e.Runner })
			})
			results.TaskRuns = slices.DeleteFunc(results.TaskRuns, func(run evidence.TaskRun) bool {
				return !run.Counted && len(job.TaskRuns) > 0
			})
		}
		join.AddCopies(job, results)
	case p.replays > 0:
		once := evidence.Set{Executions: join.WithoutReplay(results.Executions, p.replays), Coverage: results.Coverage}
		for _, run := range results.TaskRuns {
			join.AddCopies(&once, evidence.Set{TaskRuns: []evidence.TaskRun{run}})
		}
		job.Add(once)
	default:
		job.Take(results)
	}
}
