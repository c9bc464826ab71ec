package joblog

import (
	"bytes"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/masks"
	"github.com/greenproof/greenproof/internal/read/output"
	"github.com/greenproof/greenproof/internal/read/text"
)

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
	masks    masks.Restorer

	// trail holds the steps so far. While group is set, current reads for all of its steps.
	trail   []*trace
	group   *group
	tape    tape
	replays int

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
	// script is nil before the first header, and for a group.
	script *script
	intent intent
	tapeAt int
	// printed is set by any output, and starred by output with a mask in it.
	printed, starred bool
	// output is nil for a step that only prints text.
	output output.Reader
	// markers seem to end it, but are believed only once it is known that no
	// runner went on after them: tests can print the same lines.
	markers []marker
	// errorLast is set while the last record is an error, which is all that
	// shows of an action's failure.
	errorLast bool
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
	j.keepStrays()
	joins := j.group != nil && !j.group.finished
	if !joins {
		j.closeStep()
		j.windTape()
	}
	next.Script = j.masks.Script(next.Script)
	next.Name, next.Origin = j.stepName, j.stepOrigin(j.header.records[0].number)
	j.sawShell = j.sawShell || next.Shell != ""
	script := j.scripts.of(next)
	next.Script = script.source
	s := step{Step: next, script: script, intent: j.history.intentOf(next, script), tapeAt: len(j.tape.data)}
	j.header, j.inMessage, j.ended = nil, false, false
	if joins {
		j.joinGroup(s)
		return true
	}
	if j.current = s; s.intent.role != printsText {
		j.current.output = j.readers.NewReader(next.Origin)
	}
	return true
}

// keepStrays saves what a step in the background printed in the middle of a header.
func (j *job) keepStrays() {
	mayBeStray := j.group != nil || j.tape.held() || j.current.script != nil && !j.current.printed
	for _, rec := range j.header.records[1:] {
		if !mayBeStray || !rec.isStray() {
			continue
		}
		line := j.masks.Output(rec.text)
		if j.tape.add(line, rec.number); j.group != nil {
			j.current.feed(line, rec.number)
		}
	}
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
	case stamped && (j.group != nil || mayBeRunners(line)) && j.feedRunnerLine(rec):
		return
	default:
		j.current.errorLast = false
	}
	s := &j.current
	s.printed = true
	if rec.starred {
		// The script that echoes a line is masked as the line is.
		if s.starred = true; s.intent.echoes.matches(line) {
			return
		}
		line = j.masks.Output(line)
	}
	if !j.tape.full && (j.group != nil || !s.intent.quotes()) {
		j.tape.add(line, rec.number)
	}
	s.feed(line, rec.number)
}

func (s *step) feed(line []byte, number int) {
	if s.output == nil {
		s.noteCheckout(line)
		return
	}
	if s.intent.echoes.matches(line) || output.IsRed(line) {
		return
	}
	s.output.Feed(output.Unclocked(line), number)
	if s.intent.losesExit && s.FailureLine == "" && console.CountsFailures(line) {
		s.FailureLine = console.Keep(string(bytes.TrimSpace(line)))
	}
}

// mayBeRunners goes by the first letter of the lines that feedRunnerLine takes outside a group.
func mayBeRunners(line []byte) bool {
	return len(line) > 0 && (line[0] == 'P' || line[0] == 'C' || line[0] == 'E' || line[0] == 'W')
}

// feedRunnerLine takes the lines with which the runner frames a job, and tells of steps in the background.
func (j *job) feedRunnerLine(rec *record) bool {
	switch string(rec.text) {
	case "Prepare workflow directory":
		j.began = j.began || j.current.Origin.Step == 0
	case "Post job cleanup.":
		if j.group != nil && j.group.finished {
			j.closeGroup()
		}
		j.mark(marker{line: rec.number, post: &evidence.Step{Name: j.stepName, Started: rec.time(), Post: true}})
		j.ended = true
	case "Cleaning up orphan processes", "Evaluate and set job outputs":
		j.ended = true
	default:
		return j.feedWait(rec.text)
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
		j.history.nest(name)
		j.inMessage = len(rec.stamp) > 0 && name == "debug"
		return nil
	}
	j.scratch = append(append(append(append(j.scratch[:0], "::"...), name...), "::"...), message...)
	return j.scratch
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
