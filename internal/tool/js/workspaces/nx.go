package workspaces

import (
	"bytes"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/taskrun"
	"github.com/greenproof/greenproof/internal/read/text"
)

var nxTool = taskrun.Tool{
	Runners: []evidence.Runner{Nx, Lerna},
	Starts:  " >:NLl\xe2",
	Wakes: func(line []byte) bool {
		switch line[0] {
		case 'l':
			return text.HasPrefix(line, lernaStart)
		case ' ', 'N', 'L':
			runner, _ := cutNxTitle(line)
			return runner != ""
		}
		runner, _ := cutNxTitle(line)
		return runner != "" || bytes.Contains(line[:min(len(line), len("::group::⏹️ > nx run "))], []byte(" nx run "))
	},
	Follow: func(l *taskrun.Log) taskrun.Follower {
		l.Matters = unlessServing(l)
		return &nx{Log: l}
	},
}

const (
	lernaStart = "lerna notice cli "
	// maxProjects bounds the projects that are told apart, and maxRequests the commands that run at once.
	maxProjects, maxRequests = 10_000, 100
)

// nx follows nx, and lerna, which runs its tasks through nx. Commands that run inside
// one another or side by side make one run, which ends when each has had its footer.
type nx struct {
	*taskrun.Log
	// lerna is set once lerna has started, whose headings are barer.
	lerna bool
	nxRun
}

type nxRun struct {
	// pending holds the requests that have had a header and no footer, and planned counts the tasks of all.
	pending []request
	planned int
	headed  bool
	// footer is where the run ended. The lines below it still say how.
	footer console.Place
	failed bool
	// cached is the footer's number of cache hits, and successful that of a footer which only counts.
	cached, successful int
	onlyCounts         bool

	// listsProjects is set under a header.
	listsProjects bool
	// list is the state of the tasks that a footer is listing, and lastOwn the last line of a header or footer.
	list    evidence.TaskState
	lastOwn int

	// section is the task of the last heading. silent is set until it prints, and afterBanner after npm's banner.
	section             evidence.Task
	silent, afterBanner bool
	groups              int
	// testing holds the projects whose prefix has been given to a test task.
	testing map[string]bool
}

func (n *nx) Feed(line []byte, at console.Place) bool {
	if runner, title := cutNxTitle(line); runner != "" {
		n.title(runner, string(title[:min(len(title), maxLine)]), at)
		return false
	}
	words := bytes.TrimSpace(line)
	if len(words) == 0 || n.lastOwn > 0 && n.body(words, at) || n.heading(line, words, at) {
		return false
	}
	if n.lerna = n.lerna || text.HasPrefix(line, lernaStart); !n.InTaskRun() || n.footer.Number > 0 {
		return false
	}
	n.silent = false
	if space := bytes.IndexByte(line, ' '); n.groups == 0 {
		if space < 0 {
			space = len(line)
		}
		if space > 1 && line[space-1] == ':' && n.Pass(line[:space-1], line[min(space+1, len(line)):], at) {
			return true
		}
	}
	n.sectionLine(line, at)
	return false
}

// sectionLine takes a line of a task's own.
func (n *nx) sectionLine(line []byte, at console.Place) {
	afterBanner := n.afterBanner
	n.afterBanner = false
	switch {
	case text.HasPrefix(line, "::group::") && n.groups > 0:
		n.groups++
	case text.HasPrefix(line, "::endgroup::") && n.groups > 0:
		if n.groups--; n.groups == 0 {
			n.Leave(at)
		}
	case !text.HasPrefix(line, "> "):
	case afterBanner:
		noteCommand(n.Task(n.section.ID), line)
	default:
		b, ok := ParseBanner(line)
		n.afterBanner = ok && b.Package == n.section.Of && b.Script == n.section.Does
	}
}

func (n *nx) heading(line, words []byte, at console.Place) bool {
	// A terminal's list of tasks is indented, but a heading over output never is.
	if mayBeOne := line[0] == '>' || line[0] == ':' || words[0] >= 0x80; !mayBeOne {
		return false
	}
	h, ok := parseHeading(words, false)
	if !ok && n.lerna && line[0] != ' ' {
		// npm prints "> test:unit" for a package without a name.
		h, ok = parseHeading(words, true)
		ok = ok && (!n.NamesTests(h.task.Of) || h.task.Of[0] == '@' || n.InTaskRun() && slices.Contains(n.TaskRun(at).Scope, h.task.Of))
	}
	if !ok {
		return false
	}
	if n.footer.Number > 0 {
		// A footer that only counts is followed by the tasks that failed.
		if h.alone && n.failed {
			n.SetTask(at, h.task)
			return true
		}
		n.end()
	}
	if !n.InTaskRun() && n.lerna {
		n.TaskRun(at).Runner = Lerna
	}
	n.lastOwn = 0
	n.SetTask(at, h.task)
	if !h.alone {
		n.enter(h, at)
	}
	return true
}

func (n *nx) enter(h heading, at console.Place) {
	// Tests always print, so a heading straight after theirs shows that tasks run at once.
	if n.silent && n.NamesTests(n.section.Does) {
		n.Mix(at)
	}
	streams := h.task.State == evidence.TaskUnknown && !h.grouped
	n.section, n.silent, n.groups = h.task, streams, 0
	if n.Enter(at, "", h.task); h.grouped {
		n.groups = 1
	}
	// All the tasks of a project have one prefix.
	if isTest := n.NamesTests(h.task.Does); streams && (isTest || !n.testing[h.task.Of]) {
		if n.Enter(at, h.task.Of, h.task); n.testing == nil {
			n.testing = map[string]bool{}
		}
		if isTest && len(n.testing) < maxProjects {
			n.testing[h.task.Of] = true
		}
	}
}

// Close ends the run, unless it lacks its footer.
func (n *nx) Close() {
	switch {
	case n.footer.Number > 0:
		n.end()
	case !n.InTaskRun():
	case !n.headed && len(n.TaskRun(n.footer).Tasks) > 1 && !hasFailed(n.TaskRun(n.footer)):
		// An agent prints the tasks that it is given, and the run that they belong to is another job's.
		n.DropTasks()
	default:
		n.CutOffTasks()
	}
	n.nxRun = nxRun{}
}

func (n *nx) end() {
	run := n.EndTasks(n.footer, evidence.TaskSucceeded)
	if n.failed && run.Complete() && !n.onlyCounts {
		// The list of what failed is cut off, so no task's success is known.
		addFailure(run, "the run failed")
		run.Counted = false
		forgetSuccesses(run)
	}
	// The tasks that a footer does not list have succeeded, though the log may not name them.
	unnamed := max(0, n.planned-run.Total)
	run.Total += unnamed
	if run.Successful += unnamed; n.onlyCounts {
		run.Successful = min(n.successful, run.Successful)
	}
	run.Cached = min(run.Successful, max(run.Cached, n.cached))
	n.nxRun = nxRun{}
}
