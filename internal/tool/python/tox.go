package python

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/output"
	"github.com/greenproof/greenproof/internal/read/taskrun"
	"github.com/greenproof/greenproof/internal/read/text"
)

var toxTool = taskrun.Tool{
	Runners: []evidence.Runner{Tox},
	// An environment's name hardly ever begins with a capital.
	Starts: "abcdefghijklmnopqrstuvwxyz23 _",
	Wakes: func(line []byte) bool {
		name, _ := cutToxStep(line)
		return name != nil || mayBeToxResult(line) || isToxSummary(line)
	},
	Follow: func(l *taskrun.Log) taskrun.Follower { return &tox{Log: l} },
}

var (
	toxResult = lazyre.New(`^  (\S+): (OK|SKIP|NOT AVAILABLE|(?:IGNORED )?FAIL code -?\d+) ?\((.*) seconds\)$`)
	// tox3Result has "ERROR:" or "SKIPPED:" before the name of an environment that did not succeed.
	tox3Result = lazyre.New(`^(?:(ERROR|SKIPPED|WARNING):)? +(\S+): (.+)$`)
)

// The steps that only tox prints after an environment's name: version 4's behind a colon, and version 3's without.
var (
	toxSteps  = []string{"commands[", "commands_pre[", "install_deps> ", "install_package> ", toxSkipped}
	tox3Steps = []string{"run-test: commands[", "run-test-pre: ", "runtests: commands[", "installdeps: "}
)

const toxSkipped = "skipped because "

// cutToxStep splits "py312: commands[0]> pytest". The name is nil for any other line.
func cutToxStep(line []byte) (name, step []byte) {
	space := text.IndexSpace(line)
	if space < 2 || space+len("commands[") > len(line) {
		return nil, nil
	}
	name, step = line[:space], line[space+1:]
	steps := tox3Steps
	if name[space-1] == ':' {
		name, steps = name[:space-1], toxSteps
		// With -vv, the time and the level come first.
		if console.IsDigit(step[0]) {
			_, step, _ = bytes.Cut(step[:min(len(step), maxOwnLine)], []byte(" W "))
		}
	}
	if !mayBeToxStep(step) {
		return nil, nil
	}
	// The environments that begin with a dot build the package or tox itself.
	if !slices.ContainsFunc(steps, func(start string) bool { return text.HasPrefix(step, start) }) || name[0] == '.' || !output.IsWord(name) {
		return nil, nil
	}
	return name, step
}

// mayBeToxStep goes by the first two letters, as most lines of a log come here.
func mayBeToxStep(step []byte) bool {
	switch string(step[:min(len(step), 2)]) {
	case "co", "in", "ru", "sk":
		return true
	}
	return false
}

func mayBeToxResult(line []byte) bool {
	return line[0] == ' ' && len(line) < maxOwnLine && bytes.HasSuffix(line, []byte(" seconds)"))
}

func isToxSummary(line []byte) bool {
	return line[0] == '_' && line[len(line)-1] == '_' && string(bytes.Trim(line, "_")) == " summary "
}

// tox follows versions 3 and 4. Only the closing list says how each environment ended.
type tox struct {
	*taskrun.Log
	toxRun
}

type toxRun struct {
	current string
	// listing is set under version 3's rule. last is the newest line of the closing list.
	listing bool
	last    console.Place
	// failed is set once the list has a failure that is not ignored.
	failed bool
}

func (t *tox) Feed(line []byte, at console.Place) bool {
	name, step := cutToxStep(line)
	switch {
	case name != nil:
		t.step(string(name), string(step[:min(len(step), maxOwnLine)]), at)
	case t.last.Number > 0 && text.HasPrefix(line, "  congratulations :)"):
		t.end(at, false)
	case t.last.Number > 0 && text.HasPrefix(line, "  evaluation failed :("):
		t.end(at, true)
	case mayBeToxResult(line):
		if match := toxResult.FindSubmatch(line); match != nil {
			t.result(string(match[1]), string(match[2]), bytes.Contains(match[3], []byte("cmd[")), at)
		}
	case isToxSummary(line):
		t.closeList()
		t.listing = true
	case t.listing:
		t.oldResult(string(line[:min(len(line), maxOwnLine)]), at)
	}
	return false
}

func (t *tox) step(name, step string, at console.Place) {
	if t.closeList(); name == t.current {
		return
	}
	task := environment(name, evidence.TaskUnknown)
	if reason, skipped := strings.CutPrefix(step, toxSkipped); skipped {
		task.State, task.Reason = evidence.TaskSkipped, reason
	}
	t.SetTask(at, task)
	t.Enter(at, "", task)
	t.current = name
}

func (t *tox) result(name, result string, ranCommands bool, at console.Place) {
	task, known := environment(name, evidence.TaskFailed), t.Task(name)
	switch result {
	case "OK":
		task.State = evidence.TaskSucceeded
		// With -p, tox hides all that a green environment prints.
		if hidden := known == nil; hidden && ranCommands && t.NamesTests(name) {
			task.Role = evidence.RoleTests
		}
	case "SKIP", "NOT AVAILABLE":
		task.State, task.Reason = evidence.TaskSkipped, cmp.Or(known, &task).Reason
		// tox says the same of the environments that it gave up after a failure.
		if t.failed && task.Reason == "" {
			task.State = evidence.TaskNeverStarted
		}
	}
	t.list(task, strings.HasPrefix(result, "IGNORED"), at)
}

func (t *tox) oldResult(line string, at console.Place) {
	match := tox3Result.FindStringSubmatch(line)
	if match == nil {
		t.closeList()
		return
	}
	task, result := environment(match[2], evidence.TaskFailed), match[3]
	switch {
	case match[1] == "SKIPPED":
		task.State, task.Reason = evidence.TaskSkipped, result
	case result == "commands succeeded" || result == "skipped tests":
		task.State = evidence.TaskSucceeded
	case match[1] == "" && !strings.HasPrefix(result, "ignored"):
		t.closeList()
		return
	}
	t.list(task, strings.HasPrefix(result, "ignored"), at)
}

// list takes an entry of the closing list. Only a chore may fail and be ignored.
func (t *tox) list(task evidence.Task, ignored bool, at console.Place) {
	if ignored && task.Role == evidence.RoleChore {
		task.State = evidence.TaskSkipped
	}
	t.SetTask(at, task)
	t.Leave(at)
	t.last, t.failed = at, t.failed || task.State == evidence.TaskFailed && !ignored
}

// closeList ends a run whose list has no last line, as version 3's has none after a failure.
func (t *tox) closeList() {
	switch {
	case t.last.Number == 0:
		t.listing = false
	case t.listing && t.failed:
		t.end(t.last, true)
	case t.current == "" && !t.listing && !t.failed:
		// Nothing else showed that the list was tox's.
		t.DropTasks()
		t.toxRun = toxRun{}
	default:
		t.CutOffTasks()
		t.toxRun = toxRun{}
	}
}

func (t *tox) end(at console.Place, failed bool) {
	if run := t.EndTasks(at, evidence.TaskInterrupted); failed && run.Complete() && run.Total > 0 {
		run.Faults = append(run.Faults, evidence.Fault{Kind: evidence.Failure, Detail: "tox says that the evaluation failed"})
	}
	t.toxRun = toxRun{}
}

// Close ends a run of version 3 that failed.
func (t *tox) Close() { t.closeList() }
