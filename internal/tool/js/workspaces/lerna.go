package workspaces

import (
	"bytes"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/taskrun"
	"github.com/greenproof/greenproof/internal/read/text"
)

var lernaTool = taskrun.Tool{
	Runners: []evidence.Runner{Lerna},
	Starts:  "l",
	Wakes:   func(line []byte) bool { return text.HasPrefix(line, "lerna ") },
	Follow: func(l *taskrun.Log) taskrun.Follower {
		l.Matters = unlessServing(l)
		return &lerna{Log: l}
	},
}

var (
	lernaHeader  = lazyre.New(`^info Executing command in \d+ packages?: "\S+ run ([^\s"]+)`)
	lernaRan     = lazyre.New(`^info run Ran npm script '(.+)' in '(.+)' in `)
	lernaFooter  = lazyre.New(`^success (?:run Ran npm script '.+'|exec Executed command) in (\d{1,9}) package`)
	lernaExited  = lazyre.New(`^ERR! \S+ run .* exited -?\d+ in '(.+)'$`)
	lernaNothing = lazyre.New(`^success run No packages found with the lifecycle script '(.+)'$`)
	// scriptFailed is how a package manager, behind a package's prefix, says that a script did not end well.
	scriptFailed = lazyre.New(`^(\S+): (?:npm (?:ERR!|error) (?:Lifecycle script|code ELIFECYCLE)|error Command failed with|\W*ELIFECYCLE\b)`)
)

// lerna follows lerna's own way to run scripts, which it used before nx and still does with "useNx": false.
type lerna struct {
	*taskrun.Log
	lernaRun
}

type lernaRun struct {
	script string
	// footer is where the run ended, and total its number of packages. Their names follow.
	footer console.Place
	total  int
	// failed is set when --no-bail went on after a failure. The footer then speaks of success all the same.
	failed bool
}

func (l *lerna) Feed(line []byte, at console.Place) bool {
	if own, ok := bytes.CutPrefix(line, []byte("lerna ")); ok {
		l.ownLine(strings.TrimSpace(string(own[:min(len(own), maxLine)])), at)
	} else if l.InTaskRun() && l.footer.Number == 0 && mayTellFailure(line) {
		if match := scriptFailed.FindSubmatch(line); match != nil {
			l.SetTask(at, taskOf(string(match[1]), l.script, evidence.TaskFailed))
		}
	}
	return false
}

func mayTellFailure(line []byte) bool {
	return bytes.Contains(line, []byte("ELIFECYCLE")) || bytes.Contains(line, []byte("Lifecycle")) || bytes.Contains(line, []byte("Command failed"))
}

func (l *lerna) ownLine(line string, at console.Place) {
	if match := lernaHeader.FindStringSubmatch(line); match != nil {
		l.begin(match[1], at)
	} else if match := lernaNothing.FindStringSubmatch(line); match != nil {
		l.begin(match[1], at)
		l.footer = at
	} else if l.InTaskRun() {
		l.runLine(line, at)
	}
}

func (l *lerna) begin(script string, at console.Place) {
	l.Close()
	l.script, l.TaskRun(at).Targets = script, []string{script}
}

func (l *lerna) runLine(line string, at console.Place) {
	if pkg, ok := strings.CutPrefix(line, "success - "); ok {
		if task := taskOf(pkg, l.script, evidence.TaskUnknown); l.Task(task.ID) == nil {
			l.SetTask(at, task)
		}
	} else if match := lernaRan.FindStringSubmatch(line); match != nil {
		l.enter(taskOf(match[2], l.script, evidence.TaskUnknown), at)
	} else if match := lernaExited.FindStringSubmatch(line); match != nil {
		l.enter(taskOf(match[1], l.script, evidence.TaskFailed), at)
	} else if match := lernaFooter.FindStringSubmatch(line); match != nil {
		l.footer, l.total = at, console.LeadingNumber(match[1])
		l.Leave(at)
	}
	l.failed = l.failed || strings.HasPrefix(line, "ERR! Received non-zero exit code")
}

func (l *lerna) enter(task evidence.Task, at console.Place) {
	l.SetTask(at, task)
	l.Enter(at, "", task)
}

// Close ends the run. One that stopped at a failure has no footer.
func (l *lerna) Close() {
	if l.footer.Number == 0 {
		l.CutOffTasks()
	} else {
		l.end()
	}
	l.lernaRun = lernaRun{}
}

func (l *lerna) end() {
	if !l.failed {
		// The footer knows better than what a script printed.
		for i := range l.TaskRun(l.footer).Tasks {
			l.TaskRun(l.footer).Tasks[i].State = evidence.TaskSucceeded
		}
	}
	run := l.EndTasks(l.footer, evidence.TaskSucceeded)
	unnamed := max(0, l.total-run.Total)
	run.Total, run.Successful = run.Total+unnamed, run.Successful+unnamed
	if l.failed && !hasFailed(run) {
		addFailure(run, "a script failed, and lerna does not say which")
		run.Counted = false
		forgetSuccesses(run)
	}
}
