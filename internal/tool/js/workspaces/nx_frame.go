package workspaces

import (
	"bytes"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/text"
)

// title takes one of nx's titles, of which headers and footers matter.
func (n *nx) title(runner evidence.Runner, title string, at console.Place) {
	succeeded, isSuccess := strings.CutPrefix(title, "Successfully ran ")
	running, isRunning := strings.CutPrefix(title, "Running ")
	ran, isFailure := strings.CutPrefix(title, "Ran ")
	switch {
	case isSuccess:
		n.requestEnds(runner, succeeded, false, at)
	case isFailure:
		n.requestEnds(runner, ran, true, at)
	case isRunning && strings.HasSuffix(title, ":"):
		n.requestBegins(runner, running, at)
	case isRunning && (strings.HasSuffix(title, " failed") || strings.HasSuffix(title, " did not complete")):
		n.requestEnds(runner, running, true, at)
	case title == "No tasks were run" || strings.HasPrefix(title, "No projects with ") && strings.HasSuffix(title, " were run"):
		if len(n.pending) == 0 {
			n.Close()
			n.TaskRun(at).Runner = runner
			n.footer = at
		}
	case n.InTaskRun() && (strings.HasPrefix(title, "Successfully completed running the command") || strings.HasPrefix(title, "Command execution failed")):
		// Nx Cloud ran the tasks on other machines.
		n.pending, n.footer, n.failed = nil, at, n.failed || title[0] == 'C'
	default:
		n.totals(runner, title, at)
	}
}

func (n *nx) requestBegins(runner evidence.Runner, words string, at console.Place) {
	r, ok := parseRequest(words)
	if !ok || len(n.pending) >= maxRequests {
		return
	}
	if n.footer.Number > 0 || slices.Contains(n.pending, r) {
		n.Close()
	}
	n.ask(runner, r, at)
	n.pending, n.headed = append(n.pending, r), true
	n.listsProjects, n.list, n.lastOwn = r.project == "", evidence.TaskUnknown, at.Number
}

// ask adds a request to the run.
func (n *nx) ask(runner evidence.Runner, r request, at console.Place) {
	run := n.TaskRun(at)
	run.Runner = runner
	for target := range strings.SplitSeq(r.targets, ", ") {
		if !slices.Contains(run.Targets, target) && len(run.Targets) < maxRequests {
			run.Targets = append(run.Targets, target)
		}
	}
	// Each project has at least one of the targets.
	if n.planned += r.projects + r.dependencies; r.project != "" {
		n.AddScope(at, r.project)
	}
}

func (n *nx) requestEnds(runner evidence.Runner, words string, failed bool, at console.Place) {
	r, ok := parseRequest(words)
	if !ok {
		return
	}
	if n.footer.Number > 0 {
		n.end()
	}
	if len(n.pending) == 0 {
		n.ask(runner, r, at)
	}
	if i := slices.IndexFunc(n.pending, func(asked request) bool { return asked.isEndedBy(r) }); i >= 0 {
		n.pending = slices.Delete(n.pending, i, i+1)
	}
	n.failed, n.listsProjects, n.list, n.lastOwn = n.failed || failed, false, evidence.TaskUnknown, at.Number
	if len(n.pending) == 0 {
		n.footer = at
		n.Leave(at)
	}
}

// totals takes the one line that the summary style prints: "4 tasks: 3 succeeded, 1 failed".
func (n *nx) totals(runner evidence.Runner, title string, at console.Place) {
	match := nxTotals.FindStringSubmatch(title)
	if match == nil || len(n.pending) > 0 {
		return
	}
	if tally, ok := console.ParseTally(match[2], ","); ok {
		n.Close()
		n.TaskRun(at).Runner = runner
		n.planned, n.successful, n.cached = console.LeadingNumber(match[1]), tally["succeeded"], tally["cached"]
		n.footer, n.lastOwn, n.failed, n.onlyCounts = at, at.Number, n.successful < n.planned, true
	}
}

// bodyGap is how far the next line of a header or footer may lie from the last.
const bodyGap = 12

// body takes a line under a header or a footer.
func (n *nx) body(words []byte, at console.Place) bool {
	if at.Number > n.lastOwn+bodyGap {
		n.lastOwn = 0
		return false
	}
	item, isItem := bytes.CutPrefix(words[:min(len(words), maxLine)], []byte("- "))
	switch {
	case isItem && n.listsProjects:
		n.AddScope(at, string(item))
	case isItem && n.list != evidence.TaskUnknown:
		n.listed(strings.TrimPrefix(string(item), "nx run "), at)
	case text.HasPrefix(words, "Nx read the output from ") && n.footer.Number > 0:
		if match := nxCached.FindSubmatch(words); match != nil {
			n.cached, n.planned = console.LeadingNumber(string(match[1])), max(n.planned, console.LeadingNumber(string(match[2])))
		}
	case bytes.HasSuffix(words, []byte(" failed, including the following:")):
		n.list = evidence.TaskFailed
	case !n.beginsList(words):
		return false
	}
	n.lastOwn = at.Number
	return true
}

func (n *nx) beginsList(words []byte) bool {
	for title, state := range listStates {
		if text.HasPrefix(words, title) {
			n.list = state
			return true
		}
	}
	return false
}

func (n *nx) listed(id string, at console.Place) {
	task, ok := parseTaskID(id, n.list)
	if known := n.Task(task.ID); known != nil {
		task.Command = known.Command
		// nx says "not run" also of a task that it stopped.
		if task.State == evidence.TaskNeverStarted {
			task.State = evidence.TaskInterrupted
		}
	}
	if ok {
		n.SetTask(at, task)
	}
}
