package joblog

import (
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/shell"
)

// role says what a test summary in a step's output can be.
type role uint8

const (
	// runs is a step that may have run the tests.
	runs role = iota
	// shows is a step that prints a file, which an earlier step may have written.
	shows
	// talks is a step that can only have printed text.
	talks
)

// purpose is what a step's script says about its output.
type purpose struct {
	role role
	// repeats is set when the step both prints and saves its output, then shows that file.
	repeats bool
	// excerpts is set when the step shows only part of a file, perhaps without its end.
	excerpts bool
	echoes   echoes
}

// history is what the earlier steps of a job did.
type history struct {
	mayHaveTested bool
	echoes        echoes
}

// setupAction matches the actions that prepare or publish, and run nothing.
var setupAction = lazyre.New(`(?i)^actions/|setup|install|cache|checkout|toolchain|login|auth|upload|download`)

// fetchAction matches GitHub's own actions among them, which surely run no test.
var fetchAction = lazyre.New(`^actions/(?:checkout|cache(?:/\w+)?|setup-\w+|(?:up|down)load-artifact)@`)

func (h *history) purposeOf(step evidence.Step, s *script) purpose {
	h.mayHaveTested = h.mayHaveTested || s.mayTest
	if step.Action != "" {
		return s.purpose
	}
	p := s.purpose
	if h.echoes = h.echoes.with(p.echoes); p.role == shows {
		// The file may hold what an earlier step echoed into it.
		p.echoes = h.echoes
	}
	return p
}

// script is what a step's script or action says by itself.
type script struct {
	source  string
	purpose purpose
	mayTest bool
}

// scripts reads each script of a log once, however many jobs share it.
type scripts struct {
	known map[[3]string]*script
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
		s.known[key], s.size = readScript(step), s.size+len(step.Script)
	}
	return s.known[key]
}

func readScript(step evidence.Step) *script {
	if step.Action != "" {
		s := &script{mayTest: !setupAction.MatchString(step.Action)}
		if fetchAction.MatchString(step.Action) {
			s.purpose.role = talks
		}
		return s
	}
	parsed := shell.Parse(step.Script, step.Shell)
	s := &script{source: step.Script, purpose: purpose{role: runs, echoes: echoesOf(step.Script, parsed), repeats: showsOwnOutput(parsed.Commands)}}
	has := func(test func(shell.Command) bool) bool { return slices.ContainsFunc(parsed.Commands, test) }
	switch {
	case parsed.Opaque || has(func(c shell.Command) bool { return !c.PlainlyNoTests() && !showsFile(c) && len(c.Program()) > 0 }):
		s.mayTest = true
	case has(showsFile) && !has(fetches):
		s.purpose.role = shows
		s.purpose.excerpts = has(func(c shell.Command) bool {
			return slices.Contains([]string{"head", "grep", "egrep", "sed", "awk"}, programOf(c))
		})
	case !has(delegates):
		s.purpose.role = talks
	}
	return s
}

func programOf(c shell.Command) string {
	if program := c.Program(); len(program) > 0 {
		return strings.ToLower(path.Base(program[0]))
	}
	return ""
}

func showsFile(c shell.Command) bool {
	operands := slices.DeleteFunc(slices.Clone(c.Program()), func(arg string) bool {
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
func fetches(c shell.Command) bool { return programOf(c) == "gh" && slices.Contains(c.Args, "run") }

// delegates reports whether the command runs a script, which may run tests
// whatever it is called: "npm run build" after a prebuild hook.
func delegates(c shell.Command) bool {
	_, isScript := c.PackageScript()
	return isScript || slices.Contains([]string{"make", "just", "task", "turbo", "nx", "lerna", "pre-commit", "kubectl"}, programOf(c))
}

func showsOwnOutput(commands []shell.Command) bool {
	var saved []string
	for _, c := range commands {
		switch {
		case programOf(c) == "tee":
			saved = append(saved, slices.DeleteFunc(slices.Clone(c.Args[1:]), func(arg string) bool { return strings.HasPrefix(arg, "-") })...)
		case showsFile(c) && slices.ContainsFunc(c.Args, func(arg string) bool { return slices.Contains(saved, arg) }):
			return true
		}
	}
	return false
}

// admit adds a step's results to those of the job, as far as they are evidence.
func (h *history) admit(job *evidence.Set, results evidence.Set, p purpose) {
	switch {
	case p.role == shows && !h.mayHaveTested:
	case p.role == shows:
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
		job.AddCopies(results)
	case p.repeats:
		var once evidence.Set
		for _, e := range results.Executions {
			once.AddCopies(evidence.Set{Executions: []evidence.Execution{e}})
		}
		for _, run := range results.TaskRuns {
			once.AddCopies(evidence.Set{TaskRuns: []evidence.TaskRun{run}})
		}
		job.Add(once)
	default:
		job.Take(results)
	}
}
