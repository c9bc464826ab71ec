package taskrun

import (
	"cmp"
	"math/bits"
	"slices"
	"sort"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/output"
)

// Tool is a task runner that prints its own lines between those of its tasks.
//
// Its lines do not cut the output apart. They may come through another pipe than a
// test runner's, a little early or late, so they only say whose the results are.
type Tool struct {
	// Runners are the names that its runs may have, the usual one first.
	Runners []evidence.Runner
	// Wakes finds the first of its lines. It is asked of every line that begins
	// with one of the bytes of Starts, or of all if that is empty.
	Starts string
	Wakes  func(line []byte) bool
	Follow func(*Log) Follower
}

// Follower reads a Tool's lines in the output of one command.
type Follower interface {
	// Feed takes each line that is not blank, without space at its end. It reports whether it gave the line to Log.Pass.
	Feed(line []byte, at console.Place) bool
	// Close ends the run that is open, unless that was cut off.
	Close()
}

// Splitter returns what output.Marks needs to follow the tools.
func Splitter(known output.Tools, tools ...Tool) func() output.Splitter {
	starts := new([256]uint8)
	for i, tool := range tools {
		for b := range starts {
			if tool.Starts == "" || slices.Contains([]byte(tool.Starts), byte(b)) {
				starts[b] |= 1 << i
			}
		}
	}
	return func() output.Splitter { return &splitter{known: known, tools: tools, starts: starts} }
}

type splitter struct {
	known output.Tools
	tools []Tool
	// starts has, for a line's first byte, a bit for each tool that it may wake.
	starts *[256]uint8
	budget console.Budget
}

func (s *splitter) Split(origin evidence.Origin, rest output.Reader, newTask func() output.Reader) output.Reader {
	return &watcher{splitter: s, origin: origin, rest: rest, newTask: newTask}
}

func (s *splitter) Release(set evidence.Set) {
	var freed console.Budget
	for _, run := range set.TaskRuns {
		if slices.ContainsFunc(s.tools, func(tool Tool) bool { return slices.Contains(tool.Runners, run.Runner) }) {
			for _, pkg := range run.Scope {
				freed.Take(len(pkg), console.DetailBytes)
			}
			for _, task := range run.Tasks {
				freed.Take(sizeOf(task), console.DetailBytes)
			}
		}
	}
	s.budget.Spent = max(0, s.budget.Spent-freed.Spent)
}

// watcher is the output of one command.
type watcher struct {
	*splitter
	origin  evidence.Origin
	rest    output.Reader
	newTask func() output.Reader
	// logs holds the tools that woke, and awake has their bits.
	logs  []*Log
	awake uint8
}

func (w *watcher) Feed(line []byte, number int) {
	if len(line) == 0 || w.starts[line[0]]|w.awake == 0 || !w.follow(line, number) {
		w.rest.Feed(line, number)
	}
}

func (w *watcher) follow(line []byte, number int) bool {
	for line[len(line)-1] == ' ' {
		if line = line[:len(line)-1]; len(line) == 0 {
			return false
		}
	}
	for asleep := w.starts[line[0]] &^ w.awake; asleep != 0; asleep &= asleep - 1 {
		if i := bits.TrailingZeros8(asleep); w.tools[i].Wakes(line) {
			w.wake(i)
		}
	}
	for _, l := range w.logs {
		if l.follower.Feed(line, console.Place{Number: number}) {
			return true
		}
	}
	return false
}

func (w *watcher) wake(i int) {
	tool := &w.tools[i]
	l := &Log{Builder: &Builder{origin: w.origin, runner: tool.Runners[0], budget: &w.budget}, Tools: w.known, newTask: w.newTask}
	l.follower = tool.Follow(l)
	w.logs, w.awake = append(w.logs, l), w.awake|1<<i
}

func (w *watcher) Close() evidence.Set {
	set := w.rest.Close()
	// The tool that woke last is the inner one, and knows best whose a result is.
	for _, l := range slices.Backward(w.logs) {
		l.closeInto(&set)
	}
	if len(w.logs) > 0 {
		slices.SortStableFunc(set.Executions, func(a, b evidence.Execution) int { return a.Origin.Line - b.Origin.Line })
	}
	return set
}

// These bound the prefixes that have a reader of their own, and the turns of all tasks.
const (
	maxLanes = 5000
	maxTurns = 50_000
)

// Log is what a Follower tells of one tool's output.
type Log struct {
	*Builder
	output.Tools
	// Matters, if it is set, picks the runs that are evidence. tested says that a test runner ran in one.
	Matters func(run evidence.TaskRun, tested bool) bool

	follower Follower
	newTask  func() output.Reader
	// bare is the lines without a prefix.
	bare     lane
	lanes    []*lane
	byPrefix map[string]*lane
	turns    int
	// mixed holds the first lines of the runs in which tasks printed at once, without prefixes.
	mixed map[int]bool
}

// lane is the lines behind one prefix, which tasks take in turns.
type lane struct {
	reader output.Reader
	turns  []turn
}

type turn struct {
	// line is where it begins, and run where its run does. Between runs, it has no task.
	line, run int
	task      *evidence.Task
}

// Enter gives the lines that follow to a task of the open run. They have this prefix, or none if it is "".
func (l *Log) Enter(at console.Place, prefix string, task evidence.Task) {
	into := &l.bare
	if prefix != "" {
		if into = l.byPrefix[prefix]; into == nil && len(l.lanes) < maxLanes {
			if into = new(lane); l.byPrefix == nil {
				l.byPrefix = map[string]*lane{}
			}
			l.lanes, l.byPrefix[console.Keep(prefix)] = append(l.lanes, into), into
		}
	}
	if into != nil && l.turns < maxTurns {
		l.turns++
		into.turns = append(into.turns, turn{line: at.Number, run: l.TaskRun(at).Origin.Line, task: &task})
	} else if into != nil {
		into.leave(at)
	}
}

// Leave says that the lines without a prefix are no task's from here on.
func (l *Log) Leave(at console.Place) { l.bare.leave(at) }

func (l *lane) leave(at console.Place) {
	if n := len(l.turns); n > 0 && l.turns[n-1].task != nil {
		l.turns = append(l.turns, turn{line: at.Number})
	}
}

// Mix says that the open run's tasks print at once, so that a line without a prefix may be any one's.
func (l *Log) Mix(at console.Place) {
	if l.mixed == nil {
		l.mixed = map[int]bool{}
	}
	if l.turns < maxTurns {
		l.mixed[l.TaskRun(at).Origin.Line] = true
	}
}

// Pass gives the text behind a prefix to that prefix's reader. It reports false if no task entered with it.
func (l *Log) Pass(prefix, text []byte, at console.Place) bool {
	into := l.byPrefix[string(prefix)]
	if into == nil {
		return false
	}
	if into.reader == nil {
		into.reader = l.newTask()
	}
	into.reader.Feed(text, at.Number)
	return true
}

func (l *Log) closeInto(set *evidence.Set) {
	l.follower.Close()
	tested := map[string]bool{}
	l.attribute(set.Executions, &l.bare, tested)
	for _, lane := range l.lanes {
		if lane.reader != nil {
			results := lane.reader.Close()
			l.attribute(results.Executions, lane, tested)
			set.Add(results)
		}
	}
	for _, run := range l.TaskRuns() {
		if l.Matters == nil || l.Matters(run, slices.ContainsFunc(run.Tasks, func(task evidence.Task) bool { return tested[task.ID] })) {
			set.TaskRuns = append(set.TaskRuns, run)
		}
	}
}

func (l *Log) attribute(executions []evidence.Execution, in *lane, tested map[string]bool) {
	for i := range executions {
		e := &executions[i]
		next := sort.Search(len(in.turns), func(i int) bool { return in.turns[i].line > e.Origin.Line })
		if next == 0 || in.turns[next-1].task == nil {
			continue
		}
		turn := in.turns[next-1]
		replayed := turn.task.State == evidence.TaskCached
		tested[turn.task.ID] = true
		if in == &l.bare && l.mixed[turn.run] && !replayed {
			// The nearest banner may be another task's too.
			if !l.NamesItsPackage(e.Runner) {
				e.Package = ""
			}
			continue
		}
		e.Task, e.Replayed = cmp.Or(e.Task, turn.task.ID), e.Replayed || replayed
		e.Package, e.Dir = cmp.Or(e.Package, turn.task.Of), cmp.Or(e.Dir, turn.task.Dir)
	}
}
