package workspaces

import (
	"bytes"
	"path"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/taskrun"
	"github.com/greenproof/greenproof/internal/read/text"
)

var pnpmTool = taskrun.Tool{
	Runners: []evidence.Runner{PNPM},
	Starts:  "SE[\xe2",
	Wakes:   func(line []byte) bool { return isScope(line) || isPNPMError(line) },
	Follow: func(l *taskrun.Log) taskrun.Follower {
		// Installing and building look just the same.
		l.Matters = func(run evidence.TaskRun, tested bool) bool { return tested || concernsTests(l, run) }
		return &pnpm{Log: l}
	},
}

var (
	pnpmGroup    = lazyre.New(`^::group::(\S+?)(?:@[^\s@/]*)? ?: (\S+) (.+)$`)
	pnpmFailed   = lazyre.New("(?:ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL|ERROR)\\W* (\\S+)@\\S* (\\S+): `")
	pnpmFailedIn = lazyre.New(`"pnpm recursive run" failed in (.+)`)
	pnpmNoScript = lazyre.New(`None of the (?:selected )?packages has a "(.+)" script`)
)

func isScope(line []byte) bool {
	return text.HasPrefix(line, "Scope: ") && bytes.HasSuffix(bytes.TrimSpace(line), []byte(" projects"))
}

func isPNPMError(line []byte) bool {
	const code, longestLead = "ERR_PNPM_RECURSIVE_", len("Error: ")
	if line[0] == '[' {
		return text.HasPrefix(line, "["+code) || text.HasPrefix(line, testFailed)
	}
	return bytes.Contains(line[:min(len(line), longestLead+len(code))], []byte(code))
}

// testFailed is all that version 12 says of which script failed, when it runs one at a time.
const testFailed = "[ELIFECYCLE] Test failed."

// killed follows the "Failed" of a script that version 12 stopped because another had failed.
const killed = "[ELIFECYCLE] Command failed with signal SIGTERM"

// pnpm follows `pnpm -r`. It prints no footer, so a run is whole when each script that began has ended.
type pnpm struct {
	*taskrun.Log
	pnpmRun
}

type pnpmRun struct {
	// scoped is set from the run's first line on, fresh until the next, and last is its latest.
	scoped, fresh bool
	last          console.Place
	// running gives the task of each prefix, such as "packages/api test".
	running    map[string]prefixed
	lastFailed string
	// serial is the task that prints without a prefix, and serialDir its folder.
	serial, serialDir string
	groups            int
	// failed is set by pnpm's error, and testsFailed when that was of a test script.
	failed, testsFailed bool
}

type prefixed struct {
	id string
	// early is set for a script such as pretest, whose end is not the task's.
	early bool
}

func (p *pnpm) Feed(line []byte, at console.Place) bool {
	fresh := p.fresh
	p.fresh = false
	switch {
	case isScope(line) && p.groups == 0:
		p.Close()
		p.Leave(at)
		p.scoped, p.fresh, p.last = true, true, at
	case p.scoped && line[0] != ' ' && p.prefixedLine(line, at):
		return true
	case text.HasPrefix(line, killed):
		if task := p.Task(p.lastFailed); task != nil {
			task.State = evidence.TaskInterrupted
		}
	case isPNPMError(line) || p.failed && at.Number <= p.last.Number+bodyGap:
		p.errorLine(line[:min(len(line), maxLine)], at)
	case fresh || p.serial != "":
		p.serialLine(line, at)
	}
	return false
}

// prefixedLine takes "packages/api test$ vitest run" and "packages/api test: text".
func (p *pnpm) prefixedLine(line []byte, at console.Place) bool {
	dir, rest, _ := bytes.Cut(line, []byte(" "))
	script, rest, _ := bytes.Cut(rest, []byte(" "))
	if len(script) < 2 || len(dir)+len(script) > maxLine {
		return false
	}
	prefix, mark := line[:len(dir)+len(script)], script[len(script)-1]
	if mark == '$' && len(rest) > 0 {
		return p.start(string(prefix), line[len(prefix):], at)
	}
	known, ok := p.running[string(prefix)]
	if !ok || mark != ':' {
		return false
	}
	if task := p.Task(known.id); task != nil && task.State != evidence.TaskFailed {
		// A script may print "Done" itself, and go on.
		switch task.State, p.last = evidence.TaskUnknown, at; {
		case string(rest) == "Failed":
			task.State, p.lastFailed = evidence.TaskFailed, task.ID
		case string(rest) == "Done" && !known.early:
			task.State = evidence.TaskSucceeded
		}
	}
	return p.Pass(prefix, rest, at)
}

func (p *pnpm) start(prefix string, command []byte, at console.Place) bool {
	if len(p.running) >= maxProjects {
		return false
	}
	dir, stage, _ := strings.Cut(slash.From(prefix), " ")
	script, early := p.scriptOf(stage)
	task := evidence.Task{ID: dir + ":" + script, Does: script}
	// pnpm shortens a long folder to ".../api".
	if !strings.HasPrefix(dir, "...") {
		task.Dir = dir
	}
	if known := p.Task(task.ID); known != nil {
		task.Command = known.Command
	}
	if script == stage {
		noteCommand(&task, command)
	}
	if p.SetTask(at, task); p.running == nil {
		p.running = map[string]prefixed{}
	}
	p.running[prefix], p.last = prefixed{task.ID, early}, at
	p.ask(script, at)
	p.Enter(at, prefix, task)
	return true
}

// scriptOf returns the script that a stage such as pretest belongs to, and whether it comes before that.
func (p *pnpm) scriptOf(stage string) (script string, early bool) {
	if script, ok := strings.CutPrefix(stage, "pre"); ok && p.NamesTests(script) {
		return script, true
	}
	if script, ok := strings.CutPrefix(stage, "post"); ok && p.NamesTests(script) {
		return script, false
	}
	return stage, false
}

func (p *pnpm) ask(script string, at console.Place) {
	if run := p.TaskRun(at); run.Targets == nil {
		run.Targets = []string{script}
	}
}

// serialLine takes the lines of scripts that run one at a time. Nothing marks the end of
// such a script, so that only the results which it printed are evidence.
func (p *pnpm) serialLine(line []byte, at console.Place) {
	switch {
	case text.HasPrefix(line, "::endgroup::") && p.groups > 0:
		if p.groups--; p.groups == 0 {
			p.last = at
			p.Leave(at)
		}
	case text.HasPrefix(line, "::group::") && p.groups > 0:
		p.groups++
	case text.HasPrefix(line, "::group::"):
		if match := pnpmGroup.FindSubmatch(line[:min(len(line), maxLine)]); match != nil {
			p.groups = 1
			p.startSerial(string(match[1]), string(match[2]), slash.From(string(match[3])), at)
		}
	case p.groups == 0:
		if b, ok := ParseBanner(line); ok && b.Dir != "" && b.Dir != p.serialDir {
			p.serialDir = b.Dir
			p.startSerial(b.Package, b.Script, "", at)
		}
	}
}

func (p *pnpm) startSerial(pkg, stage, dir string, at console.Place) {
	script, _ := p.scriptOf(stage)
	task := taskOf(pkg, script, evidence.TaskSucceeded)
	task.Role, task.Dir = evidence.RoleMayTest, dir
	p.SetTask(at, task)
	p.ask(script, at)
	// Without a group, what follows the last script may be any command's.
	if p.serial = task.ID; p.groups == 0 {
		task.Of = ""
	}
	p.Enter(at, "", task)
}

func (p *pnpm) errorLine(line []byte, at console.Place) {
	if text.HasPrefix(line, testFailed) {
		if p.testsFailed = true; p.groups > 0 {
			p.fail(evidence.Task{ID: p.serial}, at)
		}
		return
	}
	if isPNPMError(line) {
		p.failed, p.last, p.groups = true, at, 0
		p.Leave(at)
	}
	if match := pnpmNoScript.FindSubmatch(line); match != nil {
		p.ask(string(match[1]), at)
		p.failed = false
	} else if match := pnpmFailed.FindSubmatch(line); match != nil && p.running == nil {
		script, _ := p.scriptOf(string(match[2]))
		p.fail(taskOf(string(match[1]), script, evidence.TaskFailed), at)
	} else if match := pnpmFailedIn.FindSubmatch(line); match != nil && p.testsFailed && !hasFailed(p.TaskRun(at)) {
		p.ask("test", at)
		if dir := slash.From(string(match[1])); evidence.IsAbs(dir) {
			p.fail(evidence.Task{ID: path.Base(dir) + ":test", Does: "test"}, at)
		}
	}
}

func (p *pnpm) fail(task evidence.Task, at console.Place) {
	if known := p.Task(task.ID); known != nil {
		task = *known
	}
	task.State, p.last = evidence.TaskFailed, at
	p.SetTask(at, task)
}

// Close ends the run.
func (p *pnpm) Close() {
	if p.InTaskRun() {
		if task := p.Task(p.serial); task != nil && p.groups > 0 && task.State != evidence.TaskFailed {
			task.State = evidence.TaskInterrupted
		}
		if run := p.EndTasks(p.last, evidence.TaskInterrupted); p.failed && !hasFailed(run) {
			addFailure(run, "a script failed")
			run.Counted = false
		}
	}
	p.pnpmRun = pnpmRun{}
}
