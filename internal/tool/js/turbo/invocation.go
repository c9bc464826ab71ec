package turbo

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/read/output"
	"github.com/greenproof/greenproof/internal/read/text"
)

const (
	// maxGuessedTasks bounds the tasks that are known only by a line's shape.
	maxGuessedTasks = 500
	// maxTasks is far above the largest workspaces. Further tasks share one reader.
	maxTasks = 20_000
)

// invocation is one run of turbo as far as the log has shown it.
type invocation struct {
	evidence.TaskRun
	tools     output.Tools
	newOutput func() output.Reader
	tasks     []*task
	byLabel   map[string]*task
	last      *task
	failed    []string
	// certain is set once a line has shown that turbo ran, and ended by its footer.
	certain, ended bool
	// single is set outside a workspace, where a label is just a task's name.
	single bool
	// dry is set when turbo only printed its plan, and stopped after a signal.
	dry, stopped bool
}

// task is one task's part of the log. The task with no label stands for all
// tasks of a log that has neither labels nor groups.
type task struct {
	evidence.Task
	label  string
	output output.Reader
	// opened is the number of its cache line, and last that of its last line.
	opened, last int
	// printed shows that it started, and aborted that its script did not end well.
	printed, aborted bool
	// ungrouped is set when it had a bare label in place of a group.
	ungrouped bool
	results   evidence.Set
}

func (t *task) feed(line []byte, number int) {
	words := trimIndent(line)
	if len(words) > 0 && strings.IndexByte("EW[ne\xe2", words[0]) >= 0 {
		start := words[:min(len(words), 40)]
		switch {
		case bytes.Contains(start, []byte("command ")) && errorLine.Match(words) && words[0] != '[':
			t.aborted = true
		case bytes.Contains(start, []byte("LIFEC")) || text.HasPrefix(start, "npm ") || text.HasPrefix(start, "error C"):
			t.aborted = t.aborted || scriptFailed.Match(words)
		}
	}
	t.printed, t.last = true, number
	t.output.Feed(line, number)
}

func (r *invocation) active() bool { return r.certain && !r.ended }

// sure notes a line that only turbo prints.
func (r *invocation) sure(number int) {
	if !r.certain {
		r.certain, r.Origin.Line = true, number
	}
}

func (r *invocation) isLabel(word []byte) bool {
	if len(word) >= maxLabel {
		return false
	}
	if r.single {
		return isTaskName(word)
	}
	return isLabel(word)
}

// find spares the map while one task goes on printing.
func (r *invocation) find(label []byte) *task {
	if r.last == nil || r.last.label != string(label) {
		r.last = r.byLabel[string(label)]
	}
	return r.last
}

func (r *invocation) task(label []byte) *task {
	if known := r.find(label); known != nil {
		return known
	}
	if len(r.tasks) >= maxTasks && label != nil {
		return r.task(nil)
	}
	t := &task{label: string(label), output: r.newOutput()}
	switch {
	case t.label == "":
	case r.single || !strings.Contains(t.label, ":"):
		t.ID = evidence.RootPackage + "#" + t.label
	default:
		t.ID = strings.Replace(t.label, ":", "#", 1)
	}
	if r.byLabel == nil {
		r.byLabel = map[string]*task{}
	}
	r.tasks, r.byLabel[t.label] = append(r.tasks, t), t
	return t
}

func (r *invocation) opened(t *task, cache cacheLine, number int) {
	r.sure(number)
	if t.opened, t.Hash = number, cache.hash; cache.hit && t.label != "" {
		t.State = evidence.TaskCached
	}
}

func (r *invocation) fail(id string, number int) {
	r.sure(number)
	if !slices.Contains(r.failed, id) && len(r.failed) < maxTasks {
		r.failed = append(r.failed, id)
	}
}

// feedFooter takes a line without its indentation.
func (r *invocation) feedFooter(line []byte, number int) bool {
	mayBeKey := line[0] == 'T' || line[0] == 'C' || line[0] == 'S' || line[0] == 'F'
	if !mayBeKey || !r.certain && !text.HasPrefix(line, "Tasks: ") {
		return false
	}
	key, value, _ := bytes.Cut(line, []byte(":    "))
	switch {
	case text.HasPrefix(line, "Tasks: "):
		match := tasksLine.FindSubmatch(bytes.TrimSpace(line))
		if match == nil {
			return false
		}
		r.certain, r.ended, r.Counted, r.Origin.Line = true, true, true, number
		r.Successful, r.Total = atoi(match[1]), atoi(match[2])
	case r.active() && text.HasPrefix(line, "Shutting down Turborepo"):
		r.stopped = true
	case r.active() && len(r.tasks) == 0 && text.HasPrefix(line, "Tasks to Run"):
		r.dry, r.ended = true, true
	case !r.Counted || number > r.Origin.Line+footerLines:
		return false
	case cachedLine.Match(bytes.TrimSpace(line)):
		r.Cached = atoi(cachedLine.FindSubmatch(bytes.TrimSpace(line))[1])
	case string(key) == "Summary":
		name := path.Base(slash.From(string(bytes.TrimSpace(value))))
		r.SummaryID = strings.TrimSuffix(name, ".json")
	case string(key) == "Failed":
		for _, id := range splitList(value) {
			r.fail(id, number)
		}
	default:
		return string(key) == "Time"
	}
	return true
}

// footerLines allows for standard error being mixed into the footer.
const footerLines = 12

// atoi reads digits that a pattern has matched.
func atoi(digits []byte) int {
	n, _ := strconv.Atoi(string(digits))
	return n
}

func (r *invocation) close() evidence.Set {
	for _, t := range r.tasks {
		t.results = t.output.Close()
	}
	r.tasks = slices.DeleteFunc(r.tasks, func(t *task) bool { return !r.isReal(t) })
	r.settle()
	var set evidence.Set
	for _, t := range r.tasks {
		set.Add(r.resultsOf(t))
	}
	if !r.certain || r.dry || r.onlyServes() && len(set.Executions) == 0 {
		return set
	}
	switch {
	case !r.Counted:
		r.Total, r.Successful, r.Cached = 0, 0, 0
		addFault(&r.TaskRun, evidence.Incomplete, "turbo's output ends without its count of tasks")
	case r.stopped:
		addFault(&r.TaskRun, evidence.Incomplete, "turbo was stopped by a signal")
	}
	set.TaskRuns = append(set.TaskRuns, r.TaskRun)
	return set
}

// isReal decides on a task whose cache line was not seen.
func (r *invocation) isReal(t *task) bool {
	hasResults := len(t.results.Executions) > 0
	switch {
	case t.opened > 0 || slices.Contains(r.failed, t.ID):
		return true
	case hasResults:
		return r.certain || r.tools.NamesTests(t.Name())
	default:
		return r.certain && r.tools.NamesTests(t.Name()) && strings.HasPrefix(t.ID, "@")
	}
}

// onlyServes reports whether it started servers, which run until they are killed.
func (r *invocation) onlyServes() bool {
	return len(r.Targets) > 0 && !slices.ContainsFunc(r.Targets, func(target string) bool {
		name := target[strings.IndexByte(target, '#')+1:]
		first, _, _ := strings.Cut(name, ":")
		return !slices.Contains([]string{"dev", "start", "serve", "preview", "storybook", "watch"}, first)
	})
}

// resultsOf returns what ran inside a task, marked as the task's.
func (r *invocation) resultsOf(t *task) evidence.Set {
	set := t.results
	replayed := t.State == evidence.TaskCached || r.Counted && r.Total > 0 && r.Cached == r.Total
	for i := range set.Executions {
		e := &set.Executions[i]
		e.Replayed = e.Replayed || replayed
		// What another task runner did inside a task is that task's work.
		if !strings.Contains(e.Task, "#") {
			e.Task = cmp.Or(t.ID, e.Task)
		}
		switch {
		case t.label == "" && r.Total != 1 && !r.tools.NamesItsPackage(e.Runner):
			// Where tasks share one stream, the nearest banner may be another's.
			e.Package = ""
		case e.Package == "" && t.Package() != evidence.RootPackage:
			e.Package = t.Package()
		}
	}
	// A turbo that a task started is part of that task, unless the task hid its failure.
	set.TaskRuns = slices.DeleteFunc(set.TaskRuns, evidence.TaskRun.Complete)
	return set
}
