package joblog

import (
	"slices"
	"strconv"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/output"
	"github.com/greenproof/greenproof/internal/read/text"
)

var (
	exitError = lazyre.New(`^(?:Process completed|Docker .* failed) with exit code (-?\d{1,10})\.?\s*$`)
	stopError = lazyre.New(`^(?:The operation was canceled|The action (?:'.*' )?has timed out|` +
		`The job (?:running on runner .* )?has exceeded the maximum execution time|The runner has received a shutdown signal)`)
)

// maxMarkers bounds what is held of the markers that one step's output imitates.
const maxMarkers = 1000

// job reads the records of one job.
type job struct {
	origin    evidence.Origin
	readers   *output.Log
	firstStep int
	scripts   *scripts
	// stepName is the name that gh gives the current line's step.
	stepName string
	history  history
	set      evidence.Set

	header  *header
	spare   header
	current step
	// inMessage is set after an annotation, whose further lines have no timestamp.
	inMessage bool
	// began and ended are set by the lines that the runner puts around the steps.
	began, ended bool
	// sawShell is set by a header that the runner surely wrote.
	sawShell bool
	lastLine int
	scratch  []byte
}

// step is the step that is being read. Before the first header it has number 0.
type step struct {
	evidence.Step
	intent intent
	// output is nil for a step that only prints text.
	output output.Reader
	// markers seem to end it, but are believed only once it is known that no
	// runner went on after them: tests can print the same lines.
	markers []marker
	// errorLast is set while the last record is an error, which is all that
	// shows of an action's failure.
	errorLast bool
}

// marker is a failure, or else the start of a post step.
type marker struct {
	line     int
	exitCode int
	stopped  bool
	post     *evidence.Step
}

func newJob(origin evidence.Origin, readers *output.Log, scripts *scripts) *job {
	j := &job{origin: origin, readers: readers, scripts: scripts, firstStep: 1}
	j.current = step{Step: evidence.Step{Origin: origin}, output: j.readers.NewReader(origin)}
	return j
}

func (j *job) feed(rec *record) {
	j.lastLine = rec.number
	isMarker := len(rec.text) > 0 && rec.text[0] == '#' && !rec.scriptColour
	switch {
	case isMarker && text.HasPrefix(rec.text, headerStart):
		j.releaseHeader()
		j.header = j.spare.reset()
		j.header.add(rec)
	case j.header == nil:
		j.feedOutput(rec)
	case isMarker && text.HasPrefix(rec.text, groupEnd):
		if !j.acceptHeader() {
			j.feedOutput(rec)
		}
	default:
		if j.header.add(rec); j.header.size > maxHeader {
			j.releaseHeader()
		}
	}
}

func (j *job) acceptHeader() bool {
	next, ok := j.header.step(!j.began && !j.sawShell)
	if !ok {
		j.releaseHeader()
		return false
	}
	j.closeStep()
	next.Name, next.Origin = j.stepName, j.stepOrigin(j.header.records[0].number)
	j.sawShell = j.sawShell || next.Shell != ""
	script := j.scripts.of(next)
	next.Script = script.source
	j.current = step{Step: next, intent: j.history.intentOf(next, script)}
	if j.current.intent.role != printsText {
		j.current.output = j.readers.NewReader(next.Origin)
	}
	j.header, j.inMessage, j.ended = nil, false, false
	return true
}

// releaseHeader passes on a group that turned out to be a program's own.
func (j *job) releaseHeader() {
	if j.header != nil {
		for _, rec := range j.header.records {
			j.feedOutput(&rec)
		}
		j.header = nil
	}
}

func (j *job) stepOrigin(line int) evidence.Origin {
	at := j.origin
	at.Step, at.Line = j.firstStep+len(j.set.Steps), line
	return at
}

func (j *job) feedOutput(rec *record) {
	stamped := len(rec.stamp) > 0
	if j.inMessage && !stamped {
		return
	}
	j.inMessage = false
	line := rec.text
	switch {
	case text.HasPrefix(line, "##["):
		if line = j.command(rec); line == nil {
			return
		}
	case stamped && j.feedRunnerLine(rec):
		return
	default:
		j.current.errorLast = false
	}
	if s := &j.current; s.output != nil && !s.intent.echoes.matches(line) {
		s.output.Feed(line, rec.number)
	}
}

// feedRunnerLine takes the lines with which the runner frames a job.
func (j *job) feedRunnerLine(rec *record) bool {
	switch string(rec.text) {
	case "Prepare workflow directory":
		j.began = j.began || j.current.Origin.Step == 0
	case "Post job cleanup.":
		j.mark(marker{line: rec.number, post: &evidence.Step{Name: j.stepName, Started: rec.time(), Post: true}})
		j.ended = true
	case "Cleaning up orphan processes", "Evaluate and set job outputs":
		j.ended = true
	default:
		return false
	}
	return true
}

// command takes a "##[name]message" line. It returns the line as the program
// printed it, or nil when it is the runner's own.
func (j *job) command(rec *record) []byte {
	end := slices.Index(rec.text, ']')
	if end < 0 {
		return nil
	}
	name, message := string(rec.text[3:end]), rec.text[end+1:]
	switch name {
	case "group", "endgroup":
	case "error", "warning", "notice":
		j.current.errorLast = name == "error"
		if name == "error" && j.markFailure(message, rec.number) {
			return nil
		}
		// A problem matcher puts the marker before a line that it found in the output.
		if len(message) > 0 && (message[0] == ' ' || message[0] == '\t') {
			return message
		}
		j.inMessage = len(rec.stamp) > 0
	default:
		j.inMessage = len(rec.stamp) > 0 && name == "debug"
		return nil
	}
	j.scratch = append(append(append(append(j.scratch[:0], "::"...), name...), "::"...), message...)
	return j.scratch
}

func (j *job) markFailure(message []byte, line int) bool {
	if match := exitError.FindSubmatch(message); match != nil {
		code, _ := strconv.Atoi(string(match[1]))
		j.mark(marker{line: line, exitCode: code})
		return true
	}
	if stopError.Match(message) {
		j.mark(marker{line: line, stopped: true})
		return true
	}
	return false
}

func (j *job) mark(m marker) {
	s := &j.current
	if m.post != nil && s.errorLast && s.Action != "" && len(s.markers) == 0 {
		s.markers = append(s.markers, marker{line: m.line})
	}
	s.errorLast = false
	s.markers = append(s.markers[max(0, len(s.markers)-maxMarkers):], m)
}

func (j *job) closeStep() {
	s := j.current
	var results evidence.Set
	if s.output != nil {
		results = s.output.Close()
	}
	lastResult := lastResultLine(results)
	s.Failed = s.errorLast && s.Action != "" && len(s.markers) == 0
	steps := []evidence.Step{s.Step}
	for _, m := range s.markers {
		switch last := &steps[len(steps)-1]; {
		case m.line < lastResult && !m.stopped && s.Origin.Step > 0:
			// Only a stopped step goes on printing after its end.
		case m.post != nil:
			m.post.Origin.Line = m.line
			steps = append(steps, *m.post)
		default:
			last.Failed, last.Stopped, last.ExitCode = true, last.Stopped || m.stopped, m.exitCode
		}
	}
	for _, done := range steps {
		if done.Post {
			done.Origin = j.stepOrigin(done.Origin.Line)
		}
		// Lines before any header are a step only if they end in a failure.
		if done.Origin.Step > 0 || done.Failed {
			j.set.Steps = append(j.set.Steps, done)
		}
	}
	j.history.admit(&j.set, results, s.intent)
}

func lastResultLine(results evidence.Set) int {
	last := 0
	for _, e := range results.Executions {
		last = max(last, e.Origin.Line)
	}
	for _, run := range results.TaskRuns {
		last = max(last, run.Origin.Line)
	}
	return last
}

func (j *job) close() evidence.Set {
	if j.header != nil {
		j.acceptHeader()
	}
	j.closeStep()
	steps := j.set.Steps
	if j.began && !j.ended && len(steps) > 0 && !steps[len(steps)-1].Failed {
		at := j.origin
		at.Line = j.lastLine
		j.set.Problems = append(j.set.Problems, evidence.Problem{
			Origin: at, Kind: evidence.Malformed, Detail: "the log is cut off before the end of the job",
		})
	}
	return j.set
}
