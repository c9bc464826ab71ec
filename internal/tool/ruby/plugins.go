package ruby

import (
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/console"
)

// coverageFailed starts the line with which SimpleCov fails a run after its totals.
const coverageFailed = "SimpleCov failed with exit "

func failCoverage(r *console.Run) {
	r.Fault(evidence.Failure, "SimpleCov found the coverage too low")
}

// maxProcesses bounds the runs that are followed at once.
const maxProcesses = 256

// parallelCues wake a reader for the first and the last line of parallel_tests.
var parallelCues = []console.Cue{console.Digit.Ending("per process"), console.Starting("Took ")}

var parallelStart = lazyre.New(`^(\d+) process(?:es)? for (\d+) (spec|feature)s?, `)

// processes follows parallel_tests, each of whose processes owes a summary.
type processes struct {
	runner evidence.Runner
	// noun is what parallel_tests calls the runner's files.
	noun              string
	started, reported int
}

// feed reports whether the line ends a run of parallel_tests.
func (p *processes) feed(l *console.Line) (ends bool) {
	if !l.Ends(" per process") {
		return p.started > 0 && l.Starts("Took ")
	}
	if match := parallelStart.FindStringSubmatch(l.String()); match != nil && match[3] == p.noun {
		// A process that gets no file is not started.
		p.started, p.reported = min(console.LeadingNumber(match[1]), console.LeadingNumber(match[2])), 0
	}
	return false
}

// settle adds a run for the processes that died. Where none printed a summary, all may have written to files.
func (p *processes) settle(out *console.Sink, at console.Place) (died bool) {
	if died = p.reported > 0 && p.reported < p.started; died {
		r := out.Begin(p.runner, at)
		r.Fault(evidence.Incomplete, "parallel_tests started %d processes, but the log has the totals of %s", p.started, words.Count(p.reported, "run"))
		out.Add(r)
	}
	p.started = 0
	return died
}
