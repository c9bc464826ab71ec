package jvm

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/taskrun"
	"github.com/greenproof/greenproof/internal/read/text"
)

var mavenLog = &console.Format{
	Cues: []console.Cue{
		console.Starting(taggedOpenings...), console.Starting(testsBanner), console.Starting(forkDied), console.Ending(buildBegins),
	},
	Turn: console.Early,
	New: func(out *console.Sink) console.Reader {
		return &maven{Builder: taskrun.New(out, Maven), out: out, tests: surefire{out: out}}
	},
}

const buildBegins = "Scanning for projects..."

// taggedOpenings begin the lines that matter outside a build, as under -q or after tail.
var taggedOpenings = []string{
	"[INFO]  " + testsBanner, "[INFO] " + testsRun, "[WARNING] " + testsRun, "[ERROR] " + testsRun,
	"[INFO] Reactor Summary", "[INFO] BUILD ", "[ERROR] Failed to execute goal ", "[ERROR] There was ", "[ERROR] " + forkDied,
}

// mayOpen turns away the lines of other programs that log as Maven does.
func mayOpen(l *console.Line) bool {
	if l.Text[0] != '[' {
		return l.Is(testsBanner) || l.Starts(forkDied)
	}
	const afterInfo = len("[INFO] ")
	if len(l.Text) <= afterInfo || l.Text[1] == 'I' && l.Text[afterInfo] > 'Z' {
		return false
	}
	return slices.ContainsFunc(taggedOpenings, l.Starts)
}

var (
	goalHeading   = lazyre.New(`^--- (\S+?):\S*?:?([\w-]+) (?:\(.*\) )?@ (\S+) ---$`)
	moduleHeading = lazyre.New(`^-+< \S+:(\S+) >-+$`)
	moduleResult  = lazyre.New(`^(.+?) (?:\.+ ?)?(SUCCESS|FAILURE|SKIPPED)(?: \[.*\])?$`)
	failedGoal    = lazyre.New(`^Failed to execute goal (?:(\S+) .*?)?on project ([^\s:]+)`)
)

// maven follows a build and its modules. What their tests print is left to surefire.
type maven struct {
	*taskrun.Builder
	out *console.Sink
	mavenBuild
	tests surefire
	// nested counts the builds that this one has started.
	nested int
	// reported is set from a build's result on, when its errors are told again.
	reported bool
}

type mavenBuild struct {
	// stamped is set when a time or a thread stands before each line's level.
	stamped, inSummary bool
	// module is the artifact of the latest heading. title is its name, until a heading gives the artifact.
	module, title string
	// artifacts finds a module's artifact by its name.
	artifacts map[string]string
}

// cutLevel takes "[INFO] " or its like off a line. Surefire before 2.20 prints none.
func (m *maven) cutLevel(line []byte) (level, message []byte) {
	const longestStamp = 80
	for _, tag := range [...]string{"[INFO]", "[ERROR]", "[WARNING]", "[WARN]"} {
		at := 0
		if m.stamped && m.InTaskRun() {
			at = max(0, bytes.Index(line[:min(len(line), longestStamp)], []byte(tag)))
		}
		if text.HasPrefix(line[at:], tag) {
			return line[at : at+len(tag)], bytes.TrimLeft(line[at+len(tag):], " ")
		}
	}
	return nil, line
}

func (m *maven) Feed(l *console.Line) bool {
	if l.Ends("[INFO] "+buildBegins) && bytes.Count(l.Text, []byte("[INFO]")) == 1 {
		m.begin(l)
		return true
	}
	if m.Idle() && !mayOpen(l) {
		return false
	}
	level, text := m.cutLevel(l.Text)
	message := console.Line{Place: l.Place, Text: text, Gap: l.Gap}
	isResult := level != nil && (message.Is("BUILD SUCCESS") || message.Is("BUILD FAILURE"))
	switch {
	case isResult && m.nested > 0:
		m.nested--
	case m.nested > 0:
	case isResult:
		m.end(&message)
	case level != nil && m.buildLine(&message):
	default:
		return m.tests.read(&message, string(level))
	}
	return true
}

func (m *maven) begin(l *console.Line) {
	if m.InTaskRun() {
		m.nested++
		return
	}
	m.tests.close()
	m.mavenBuild, m.tests = mavenBuild{stamped: !l.Starts("[INFO]"), artifacts: map[string]string{}}, surefire{out: m.out}
	m.reported = false
	m.TaskRun(l.Place)
}

func (m *maven) buildLine(l *console.Line) bool {
	switch {
	case l.Starts("Failed to execute goal "):
		m.goalFailed(l)
	case l.Starts("Reactor Summary"):
		m.TaskRun(l.Place)
		m.inSummary = true
	case !m.InTaskRun():
		return false
	case m.inSummary:
		m.summarise(l)
	case l.Starts("--- ") && l.Ends(" ---"):
		if match := goalHeading.FindSubmatch(l.Text); match != nil {
			m.enter(string(match[3]))
			m.tests.startGoal(string(match[1]), string(match[2]), m.module)
		}
	case l.Starts("-") && l.Has("-< "):
		if match := moduleHeading.FindSubmatch(l.Text); match != nil {
			m.module, m.title = console.Keep(string(match[1])), ""
			m.tests.startGoal("", "", m.module)
		}
	case l.Starts("Building ") && !l.Has(": /") && !l.Has(`:\`):
		m.name(l.After("Building "))
	case l.Starts("Using the ") && l.Has("Builder implementation"):
		m.tests.parallel = !l.Ends(" of 1")
	case l.Starts("Skipping plugin execution (cached): "):
		if l.Ends("surefire:test") || l.Ends("failsafe:integration-test") {
			m.tests.replay(l, m.module)
		}
	default:
		return false
	}
	return true
}

// name reads "Demo Core 1.0.0 [2/4]". Before Maven 3.5 only the next goal tells the artifact.
func (m *maven) name(heading string) {
	if before, _, numbered := console.CutLast(heading, " ["); numbered {
		heading = strings.TrimSpace(before)
	}
	if m.title = console.Keep(heading); m.module != "" && m.artifacts["@"+m.module] == "" {
		m.enter(m.module)
	}
}

func (m *maven) enter(artifact string) {
	const mostModules = 10_000
	if artifact != m.module {
		m.module = console.Keep(artifact)
	}
	if m.title != "" && len(m.artifacts) < mostModules && m.artifacts != nil {
		withoutVersion, _, _ := console.CutLast(m.title, " ")
		m.artifacts[m.title], m.artifacts[withoutVersion], m.artifacts["@"+m.module] = m.module, m.module, m.module
	}
	m.title = ""
}

// moduleStates leaves a skipped module to the build's result.
var moduleStates = map[string]evidence.TaskState{"SUCCESS": evidence.TaskSucceeded, "FAILURE": evidence.TaskFailed}

func (m *maven) summarise(l *console.Line) {
	match := moduleResult.FindSubmatch(l.Text)
	if match == nil {
		return
	}
	title, state := string(match[1]), moduleStates[string(match[2])]
	module := cmp.Or(m.artifacts[title], title)
	// Modules may share a name, and the worse result must stay.
	if known := m.Task(module); known == nil || known.State.Successful() {
		m.setModule(l.Place, module, state)
	}
}

func (m *maven) setModule(at console.Place, module string, state evidence.TaskState) {
	m.SetTask(at, evidence.Task{ID: module, Of: module, Does: "test", Role: evidence.RoleMayTest, State: state})
}

func (m *maven) end(l *console.Line) {
	succeeded := l.Is("BUILD SUCCESS")
	m.tests.endBuild(succeeded)
	only, skipped := evidence.TaskFailed, evidence.TaskNeverStarted
	if succeeded {
		// A goal that works on the whole build runs in the first module, and skips the rest.
		only, skipped = evidence.TaskSucceeded, evidence.TaskEmpty
	}
	if !m.inSummary && m.module != "" {
		m.setModule(l.Place, m.module, only)
	}
	endBuild(m.Builder, l.Place, succeeded, skipped)
	m.mavenBuild, m.reported = mavenBuild{}, true
}

// goalFailed reads the error that follows a build's result. Under -q it is all that a build prints of itself.
func (m *maven) goalFailed(l *console.Line) {
	match := failedGoal.FindSubmatch(l.Text)
	if match == nil {
		return
	}
	module := string(match[2])
	m.tests.blame(module)
	m.tests.readDeath(l)
	if !m.reported && !m.InTaskRun() {
		m.setModule(l.Place, module, evidence.TaskFailed)
		m.EndTasks(l.Place, evidence.TaskFailed)
	}
}

func (m *maven) Idle() bool { return !m.InTaskRun() && m.tests.open == nil }

func (m *maven) Close() {
	m.tests.close()
	if m.InTaskRun() && m.module != "" && !m.inSummary && !m.tests.parallel {
		m.setModule(console.Place{}, m.module, evidence.TaskInterrupted)
	}
}
