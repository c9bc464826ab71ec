package joblog

import (
	"slices"
	"strconv"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

var (
	exitError = lazyre.New(`^(?:Process completed|Docker .* failed) with exit code (-?\d{1,10})\.?\s*$`)
	stopError = lazyre.New(`^(?:The operation was canceled|The (?:action|background step) (?:'.*' )?has timed out|` +
		`The job (?:running on runner .* )?has exceeded the maximum execution time|The runner has received a shutdown signal)`)
)

// maxMarkers bounds what is held of the markers that one step's output imitates.
const maxMarkers = 1000

// marker is a failure, or else the start of a post step.
type marker struct {
	line     int
	exitCode int
	stopped  bool
	post     *evidence.Step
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
	if j.group != nil {
		j.closeGroup()
		return
	}
	s := j.current
	var results evidence.Set
	if s.output != nil {
		results = s.output.Close()
	}
	j.explainMasks(&s, results)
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
	index := len(j.set.Steps)
	for _, done := range steps {
		if done.Post {
			done.Origin = j.stepOrigin(done.Origin.Line)
		}
		// Lines before any header are a step only if they end in a failure.
		if done.Origin.Step > 0 || done.Failed {
			j.set.Steps = append(j.set.Steps, done)
		}
	}
	if s.script != nil {
		j.remember(s, index, results)
	}
	j.history.admit(&j.set, results, s.intent)
}

// explainMasks names the secret as a likely cause wherever a step's results are missing or do not add up.
func (j *job) explainMasks(s *step, results evidence.Set) {
	if s.Masked = s.starred && j.masks.Hidden() != ""; !s.Masked {
		return
	}
	explain := func(faults []evidence.Fault) {
		if i := slices.IndexFunc(faults, func(f evidence.Fault) bool { return f.Kind == evidence.Incomplete }); i >= 0 {
			faults[i].Detail += " (perhaps because a secret of several lines masks the log's " + j.masks.Hidden() + ")"
		}
	}
	for _, e := range results.Executions {
		explain(e.Faults)
	}
	for _, run := range results.TaskRuns {
		explain(run.Faults)
	}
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
