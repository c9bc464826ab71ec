package joblog

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/read/text"
)

// A background step, and each step of a parallel group, prints its header and
// lets the job go on. Its output then mixes with that of later steps, until the
// runner prints that it waits for the step, and how the step ended.

var (
	waitStart = lazyre.New(`^(?:Waiting for (?:all )?background step\(s\) to complete|Cancelling background step\(s\)): (.+)`)
	waitEnd   = lazyre.New(`^Finished (?:waiting for (?:all )?|cancelling )background step\(s\)\.\s*$`)
	verdictOf = lazyre.New(`^  (.+): (Succeeded|SucceededWithIssues|Failed|Canceled|Skipped|Abandoned|Unknown)\s*$`)
)

// maxReplays bounds how often one job's tape is read again.
const maxReplays = 50

// trace is what is remembered of a step after the next one has begun.
type trace struct {
	// index is its place among the job's steps, and tapeAt that of its output on the tape.
	index, tapeAt int
	script        *script
	intent        intent
	silent        bool
	// running is set while it may be at work in the background, and its output is on the tape.
	running bool
	// shared is set once it has been part of a group.
	shared bool
	// results counts those that a group gave it, and wentWrong is set when one of them is not clean.
	results   int
	wentWrong bool
}

// group is steps whose output is read as one.
type group struct {
	members []*trace
	// waited holds the steps that had begun when the wait did.
	waited   []*trace
	failures []failure
	verdicts []verdict
	// finished is set between the end of a wait and the start of another.
	finished, cancelling bool
}

// failure is an error that ended one of a group's steps.
type failure struct {
	marker
	// under is the step whose header it followed, if it came before the wait.
	under *trace
}

// verdict is the runner's word on a step that it waited for.
type verdict struct {
	name            string
	failed, stopped bool
}

// remember notes the step that has just been closed.
func (j *job) remember(s step, index int, results evidence.Set) {
	cutOff := slices.ContainsFunc(results.Executions, func(e evidence.Execution) bool { return e.HasFault(evidence.Incomplete) })
	noResult := len(results.Executions)+len(results.TaskRuns) == 0
	unfinished := !s.printed || cutOff || noResult && s.script.tests
	j.trail = append(j.trail, &trace{
		index: index, tapeAt: s.tapeAt, script: s.script, intent: s.intent, silent: !s.printed,
		running: s.intent.role == mayRun && unfinished && !j.set.Steps[index].Failed,
	})
}

// windTape keeps the tape only while some step needs it.
func (j *job) windTape() {
	if j.tape.full || j.replays > maxReplays {
		for _, t := range j.trail {
			t.running = false
		}
	}
	switch {
	case slices.ContainsFunc(j.trail, runsTests):
		j.tape.limit = testTape
	case slices.ContainsFunc(j.trail, isRunning):
		j.tape.limit = max(j.tape.limit, scriptTape)
	default:
		j.tape.reset()
	}
}

func isRunning(t *trace) bool { return t.running }
func runsTests(t *trace) bool { return t.running && t.script.tests }

// feedWait takes the runner's lines about background steps.
func (j *job) feedWait(line []byte) bool {
	g := j.group
	switch {
	case text.HasPrefix(line, "Waiting for ") || text.HasPrefix(line, "Cancelling "):
		match := waitStart.FindSubmatch(line)
		if match == nil || g == nil && j.current.script == nil && len(j.trail) == 0 {
			return false
		}
		if g == nil {
			j.openGroup(1 + bytes.Count(match[1], []byte(", ")))
		}
		j.group.finished, j.group.cancelling = false, line[0] == 'C'
	case g == nil:
		return false
	case text.HasPrefix(line, "Finished ") && waitEnd.Match(line):
		g.finished = true
	case g.finished && len(g.verdicts) < maxJobSteps:
		match := verdictOf.FindSubmatch(line)
		if match == nil {
			return false
		}
		stopped := string(match[2]) == "Canceled" && !g.cancelling || string(match[2]) == "Abandoned"
		g.verdicts = append(g.verdicts, verdict{name: string(match[1]), failed: stopped || string(match[2]) == "Failed", stopped: stopped})
	default:
		return false
	}
	return true
}

// openGroup reads again, as one stream, what was printed since the first step that may still be running.
func (j *job) openGroup(named int) {
	j.closeStep()
	j.windTape()
	g := &group{waited: slices.Clone(j.trail)}
	again, from := len(j.trail), len(j.tape.data)
	if i := slices.IndexFunc(j.trail, isRunning); i >= 0 {
		again, from = i, j.trail[i].tapeAt
		j.replays++
	}
	g.members = slices.Clone(j.trail[min(again, max(0, len(j.trail)-named)):])
	j.takeBack(g, list.Filter(j.trail[again:], func(t *trace) bool { return !t.intent.quotes() }))

	j.group, j.current = g, step{Step: evidence.Step{Origin: j.origin}, intent: intent{role: printsText}}
	for _, t := range g.members {
		j.share(t)
	}
	j.current.output = j.readers.NewSharedReader(j.origin)
	j.tape.play(from, j.current.feed)
}

// takeBack removes the results and the failures of steps, which may be others'.
func (j *job) takeBack(g *group, steps []*trace) {
	numbers := map[int]bool{}
	for _, t := range steps {
		s := &j.set.Steps[t.index]
		if numbers[s.Origin.Step], t.results, t.wentWrong = true, 0, false; s.Failed && !t.shared {
			g.failures = append(g.failures, failure{marker{exitCode: s.ExitCode, stopped: s.Stopped}, t})
			s.Failed, s.ExitCode, s.Stopped = false, 0, false
		}
	}
	results := evidence.Set{Executions: j.set.Executions, TaskRuns: j.set.TaskRuns}
	j.readers.Release(results.Without(func(at evidence.Origin) bool { return !numbers[at.Step] }))
	results = results.Without(func(at evidence.Origin) bool { return numbers[at.Step] })
	j.set.Executions, j.set.TaskRuns = results.Executions, results.TaskRuns
}

// share lets the group's output be whatever one more step's can be.
func (j *job) share(t *trace) {
	all := &j.current.intent
	all.role, all.replays = min(all.role, t.intent.role), all.replays+t.intent.replays
	all.losesExit = all.losesExit || t.intent.losesExit
	all.echoes = all.echoes.with(t.intent.echoes)
}

// joinGroup takes a step that begins during a wait: a composite action's own, or one that waited for a free slot.
func (j *job) joinGroup(s step) {
	t := &trace{index: len(j.set.Steps), tapeAt: len(j.tape.data), script: s.script, intent: s.intent, silent: true, running: s.intent.role == mayRun}
	j.set.Steps, j.trail, j.group.members = append(j.set.Steps, s.Step), append(j.trail, t), append(j.group.members, t)
	j.share(t)
}

// closeGroup gives each result and each failure to the step whose it most likely is.
func (j *job) closeGroup() {
	g, s := j.group, j.current
	j.group, j.current = nil, step{Step: evidence.Step{Origin: j.origin}}
	results := s.output.Close()
	j.explainMasks(&s, results)
	for _, m := range s.markers {
		if m.post == nil {
			g.failures = append(g.failures, failure{marker: m})
		}
	}
	b := blame{group: g, steps: j.set.Steps}
	named := b.identify()
	b.failNamed(named)
	if s.intent.role != printsText {
		b.deal(results)
		j.history.admit(&j.set, results, s.intent)
	}
	b.failOthers(named)

	running := list.Filter(g.members, isRunning)
	besideTests, allEnded := false, len(g.verdicts) >= len(running)
	for _, t := range g.members {
		step := &j.set.Steps[t.index]
		besideTests = besideTests || runsTests(t)
		step.Concurrent, step.Masked = step.Concurrent || t.running || besideTests, step.Masked || s.Masked
		if t.intent.losesExit && t.results == 0 {
			step.FailureLine = cmp.Or(step.FailureLine, s.FailureLine)
		}
		ended := allEnded || slices.Contains(named, t) || step.Failed || t.results > 0 && !t.wentWrong
		t.shared, t.running = true, t.running && !ended
	}
	// A later wait reads all of this group's output again, or none.
	if slices.ContainsFunc(running, isRunning) {
		running[0].running = true
	}
}
