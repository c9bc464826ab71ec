package jvm

import (
	"bytes"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/taskrun"
)

var gradleLog = &console.Format{
	Cues: []console.Cue{
		console.Starting(taskHeading), console.Starting(":"), console.Starting("BUILD "), console.Starting(buildFailure),
		console.Digit.Ending(" failed", " skipped"),
	},
	Turn: console.Early,
	New:  func(out *console.Sink) console.Reader { return &gradle{Builder: taskrun.New(out, Gradle), out: out} },
}

const (
	taskHeading  = "> Task :"
	buildFailure = "FAILURE: Build "
)

var (
	taskLine   = lazyre.New(`^(?:> Task )?(:[\pL\w.:@+-]*[\pL\w])(?: (UP-TO-DATE|FROM-CACHE|NO-SOURCE|SKIPPED|FAILED))?$`)
	taskFailed = lazyre.New(`^Execution failed for task '(:[^']+)'`)
	taskStates = map[string]evidence.TaskState{
		"UP-TO-DATE": evidence.TaskCached, "FROM-CACHE": evidence.TaskCached, "NO-SOURCE": evidence.TaskEmpty,
		"SKIPPED": evidence.TaskSkipped, "FAILED": evidence.TaskFailed,
	}
)

// gradle follows a build and its tasks. Gradle prints its errors on another stream than
// its tasks, so in a log the last of either may follow the end of the other.
type gradle struct {
	*taskrun.Builder
	out *console.Sink
	gradleBuild
}

type gradleBuild struct {
	// margin is the indentation of Gradle's own lines. Those of its tests lie deeper.
	margin int
	// sure is set once a line has come that only Gradle prints.
	sure bool
	// result is the line "BUILD ...", and tally the count of tasks that ends the other stream.
	result, tally console.Place
	succeeded     bool

	// current is the task of the latest heading, and blamed that of the latest error.
	current, blamed string
	tests           []*gradleTests
	testsOf         map[string]*gradleTests
}

func (g *gradle) Feed(l *console.Line) bool {
	if g.InTaskRun() && l.Indent > g.margin {
		return g.indented(l)
	}
	switch {
	case l.Starts(taskHeading), l.Starts(":") && !l.Starts("::") && !g.sure:
		return g.heading(l)
	case l.Starts("BUILD SUCCESSFUL"), l.Starts("BUILD FAILED"):
		return g.conclude(l)
	case l.Starts(buildFailure) && (l.Ends("with an exception.") || l.Ends(" failures.")):
		g.open(l)
	case console.IsDigit(l.Text[0]) && l.Has(" completed, ") && completed.Match(l.Text):
		g.open(l)
		g.ownerOfTotals(l).readTotals(l)
	case !g.InTaskRun():
		return false
	case console.IsDigit(l.Text[0]) && l.Has(" actionable task"):
		if g.tally = l.Place; g.result.Seq > 0 {
			g.Close()
		}
	case l.Starts("Execution failed for task "):
		g.blame(l)
	case l.Starts("> Process 'Gradle Test Executor "):
		g.executorDied(l)
	default:
		return g.testLine(l)
	}
	return true
}

// open begins a build unless one is open, at a line that is certainly Gradle's.
func (g *gradle) open(l *console.Line) {
	if g.succeeded {
		g.Close()
	}
	if !g.InTaskRun() {
		g.margin = l.Indent
		g.TaskRun(l.Place)
	}
	// Before version 4 a task's heading was only its path.
	g.sure = g.sure || !l.Starts(":")
}

func (g *gradle) heading(l *console.Line) bool {
	match := taskLine.FindSubmatch(l.Text)
	if match == nil {
		return false
	}
	id, state := string(match[1]), taskStates[string(match[2])]
	late := state == evidence.TaskFailed || g.Task(id) != nil && state == evidence.TaskUnknown
	if ended := g.result.Seq > 0 || g.tally.Seq > 0; ended && !late {
		g.Close()
	}
	g.open(l)
	g.current = console.Keep(id)
	g.setTask(l, g.current, state)
	return g.sure
}

// setTask notes a task. Its heading is printed again whenever its output resumes.
func (g *gradle) setTask(l *console.Line, id string, state evidence.TaskState) {
	if known := g.Task(id); known != nil {
		if state != evidence.TaskUnknown {
			known.State = state
		}
		return
	}
	project, name := splitTask(id)
	g.SetTask(l.Place, evidence.Task{ID: id, Of: project, Does: name, Role: evidence.RoleMayTest, State: state})
	if isTestTask(name) {
		g.testsIn(id, l)
	}
}

// testsIn returns the tests of a task. Those of the task "" were printed without a heading.
func (g *gradle) testsIn(id string, l *console.Line) *gradleTests {
	if g.testsOf[id] == nil {
		t := &gradleTests{namedTests: namedTests{Run: g.out.Begin(Gradle, l.Place)}}
		if t.Task = id; !t.Budget.Take(len(id)+console.MaxText, console.DetailBytes) && id != "" {
			return g.testsIn("", l)
		}
		if g.testsOf == nil {
			g.testsOf = map[string]*gradleTests{}
		}
		g.tests, g.testsOf[id] = append(g.tests, t), t
	}
	return g.testsOf[id]
}

// ownerOfTotals finds the task whose failures have no totals yet, which need not be the latest to print.
func (g *gradle) ownerOfTotals(l *console.Line) *gradleTests {
	const mostAtOnce = 64
	awaits := func(t *gradleTests) bool { return t != nil && t.failures > 0 && !t.totalled }
	current := g.testsOf[g.current]
	if recent := g.tests[max(0, len(g.tests)-mostAtOnce):]; !awaits(current) && slices.ContainsFunc(recent, awaits) {
		return recent[slices.IndexFunc(recent, awaits)]
	}
	if current != nil {
		return current
	}
	if unnamed := g.testsOf[""]; unnamed != nil && unnamed.totalled {
		delete(g.testsOf, "")
	}
	return g.testsIn("", l)
}

// blame reads an error's first line. Under -q no other line names the task.
func (g *gradle) blame(l *console.Line) {
	match := taskFailed.FindSubmatch(l.Text)
	if match == nil {
		return
	}
	g.blamed = console.Keep(string(match[1]))
	if unnamed := g.testsOf[""]; unnamed != nil && len(g.tests) == 1 {
		unnamed.Task, g.testsOf = g.blamed, map[string]*gradleTests{g.blamed: unnamed}
	}
	g.setTask(l, g.blamed, evidence.TaskFailed)
}

func (g *gradle) executorDied(l *console.Line) {
	g.testsIn(g.blamed, l).Fault(evidence.Incomplete, "the JVM that ran the tests exited or crashed before their end")
}

func (g *gradle) indented(l *console.Line) bool {
	if g.blamed != "" && l.Starts("> Process 'Gradle Test Executor ") {
		g.executorDied(l)
		return true
	}
	t := g.testsOf[g.current]
	if t == nil {
		return false
	}
	project, _ := splitTask(g.current)
	compiled := g.Task(strings.TrimSuffix(project, ":")+":testClasses") != nil
	return t.takeMessage(l, l.Text) || compiled && t.readLogger(l, l.Indent-g.margin)
}

func (g *gradle) testLine(l *console.Line) bool {
	isEvent := l.Ends(" PASSED") || l.Ends(" FAILED") || l.Ends(" SKIPPED")
	if t := g.testsOf[g.current]; t != nil {
		return isEvent && t.readEvent(l) || t.readProgress(l)
	}
	// A task runs tests whatever it is called, if it prints them.
	return isEvent && g.current != "" && bytes.Contains(l.Text, []byte(" > ")) && g.testsIn(g.current, l).readEvent(l)
}

func (g *gradle) conclude(l *console.Line) bool {
	// Ant ends with the same words, and no time.
	timed := l.Has(" in ")
	if bare := l.Is("BUILD SUCCESSFUL") || l.Is("BUILD FAILED"); !timed && (!bare || !g.InTaskRun()) {
		return false
	}
	if g.result.Seq > 0 {
		g.Close()
	}
	g.open(l)
	if g.result, g.succeeded = l.Place, l.Starts("BUILD SUCCESSFUL"); g.succeeded || g.tally.Seq > 0 {
		g.Close()
	}
	return timed
}

func (g *gradle) Idle() bool { return !g.InTaskRun() }

// Close ends the open build.
func (g *gradle) Close() {
	end := g.result
	if end.Seq == 0 {
		end = g.tally
	}
	switch {
	case !g.InTaskRun():
	case !g.sure:
		g.DropTasks()
	case end.Seq == 0:
		if task := g.Task(g.current); task != nil && task.State == evidence.TaskUnknown {
			task.State = evidence.TaskInterrupted
		}
		g.reportTests()
		g.CutOffTasks()
	default:
		g.reportTests()
		g.noteUnstarted(end)
		endBuild(g.Builder, end, g.succeeded, evidence.TaskSucceeded)
	}
	g.gradleBuild = gradleBuild{}
}

func (g *gradle) reportTests() {
	for _, t := range g.tests {
		task := g.Task(t.Task)
		if task == nil {
			task = &evidence.Task{State: evidence.TaskFailed}
		}
		projectHas := func(name string) bool { return g.Task(strings.TrimSuffix(task.Of, ":")+":"+name) != nil }
		if !t.printed() && onlyNamedLikeTests(task.Does, projectHas) {
			continue
		}
		if task.Role, t.Package = evidence.RoleTests, task.Of; t.settle(task.State) {
			g.out.Add(t.Run)
		}
	}
}

// noteUnstarted names the tests that a failed build compiled, or tried to, and did not start. Gradle leaves them out.
func (g *gradle) noteUnstarted(at console.Place) {
	if g.succeeded {
		return
	}
	for _, task := range slices.Clone(g.TaskRun(at).Tasks) {
		compiles := slices.Contains([]string{"compileTestJava", "compileTestKotlin", "compileTestGroovy", "compileTestScala"}, task.Does)
		if id := strings.TrimSuffix(task.Of, ":") + ":test"; compiles && !task.State.LeftOut() && g.Task(id) == nil {
			g.SetTask(at, evidence.Task{ID: id, Of: task.Of, Does: "test", Role: evidence.RoleTests, State: evidence.TaskNeverStarted})
		}
	}
}
