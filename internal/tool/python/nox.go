package python

import (
	"bytes"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/taskrun"
)

var noxTool = taskrun.Tool{
	Runners: []evidence.Runner{Nox},
	Starts:  "n",
	Wakes:   func(line []byte) bool { return noxText(line) != "" },
	Follow:  func(l *taskrun.Log) taskrun.Follower { return &nox{Log: l} },
}

var (
	noxEnd    = lazyre.New(`^Session (.+?) (was successful|failed|aborted|skipped|raised exception|interrupted)(?:: (.*?)|[ .].*)?\.?$`)
	noxListed = lazyre.New(`^\* (.+?): (success|failed|aborted|skipped)(?: \((.*)\))?`)
	noxRan    = lazyre.New(`^Ran (?:multiple|\d+) sessions`)
)

var noxStates = map[string]evidence.TaskState{
	"was successful": evidence.TaskSucceeded, "success": evidence.TaskSucceeded, "skipped": evidence.TaskSkipped,
	"failed": evidence.TaskFailed, "aborted": evidence.TaskFailed, "raised exception": evidence.TaskFailed,
	"interrupted": evidence.TaskInterrupted,
}

// noxText returns what nox says in a line, or "". With --add-timestamp the time comes first.
func noxText(line []byte) string {
	said, ok := bytes.CutPrefix(line, []byte("nox > "))
	if !ok {
		return ""
	}
	if len(said) > 0 && said[0] == '[' {
		_, said, _ = bytes.Cut(said, []byte("] "))
	}
	return string(bytes.TrimSpace(said[:min(len(said), maxOwnLine)]))
}

// nox follows nox. It lists its sessions at the end only if they were several,
// so a run is whole when each session that began has ended.
type nox struct {
	*taskrun.Log
	last   console.Place
	listed bool
}

func (n *nox) Feed(line []byte, at console.Place) bool {
	said := noxText(line)
	if name, ok := strings.CutPrefix(said, "Running session "); ok {
		// One run has each session once.
		if n.listed || n.Task(name) != nil {
			n.Close()
		}
		task := environment(name, evidence.TaskUnknown)
		n.SetTask(at, task)
		n.Enter(at, "", task)
		n.last = at
		return false
	}
	switch {
	case said == "":
	case n.listed:
		n.ended(noxListed.FindStringSubmatch(said), at)
	case noxRan.MatchString(said):
		n.listed = true
	default:
		n.ended(noxEnd.FindStringSubmatch(said), at)
	}
	return false
}

// ended takes a match of a session's name, its outcome and perhaps a reason.
func (n *nox) ended(match []string, at console.Place) {
	if match == nil {
		return
	}
	task := environment(match[1], noxStates[match[2]])
	if task.Reason = match[3]; strings.HasPrefix(task.Reason, "Prerequisite session") {
		task.State = evidence.TaskNeverStarted
	}
	if known := n.Task(task.ID); known == nil || known.State == evidence.TaskUnknown {
		n.SetTask(at, task)
	}
	n.last = at
}

// Close ends the run.
func (n *nox) Close() {
	if n.InTaskRun() {
		n.EndTasks(n.last, evidence.TaskInterrupted)
	}
	n.listed = false
}
