package native

import (
	"cmp"
	"slices"
	"sync"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/read/console"
)

var frameworks = sync.OnceValue(func() *console.Table { return console.NewTable([]*console.Format{googleLog, catchLog, doctestLog}) })

// program is one test of CTest or one target of Bazel. It counts once. The tests
// inside it, where its output shows them, are its subtests.
type program struct {
	evidence.Test
	output *console.Stream
	inside []evidence.Execution
}

// read takes a line that the program printed.
func (p *program) read(host *console.Run, text []byte, number int) {
	if p.output == nil {
		const streamBytes = 800
		if !host.Budget.Take(streamBytes, console.DetailBytes) {
			return
		}
		p.output = frameworks().NewStream(host.Origin, host.Budget)
	}
	p.output.Feed(text, number)
}

// readLine is read for a line without a prefix, whose indentation the host's stream has taken off.
func (p *program) readLine(host *console.Run, l *console.Line) {
	if l.Indent > 0 {
		p.read(host, append([]byte{' '}, l.Text...), l.Number)
	} else {
		p.read(host, l.Text, l.Number)
	}
}

// endOutput notes that the program has printed all of one try, or of one shard.
func (p *program) endOutput() {
	if p.output != nil {
		p.inside, p.output = append(p.inside, p.output.Close()...), nil
	}
}

// addTo names the program in the host's run, and adds what its exit code does not tell.
func (p *program) addTo(host *console.Run) {
	if p.endOutput(); p.Flaky {
		p.inside = nil
	}
	var counts evidence.Counts
	var tests []evidence.Test
	for _, run := range p.inside {
		if run.Runner == Doctest {
			// It is often started for one test, and then calls all others skipped.
			run.Counts.Skipped = 0
		}
		counts, tests = counts.Plus(run.Counts), append(tests, run.Tests...)
		p.doubt(host, run)
	}
	if i := slices.IndexFunc(tests, func(test evidence.Test) bool { return test.Outcome == p.Outcome }); i >= 0 && counts.Total() == 1 {
		p.Message = cmp.Or(tests[i].Message, p.Message)
	}
	if p.Outcome == evidence.Passed && len(p.inside) > 0 && counts.Executed() == 0 && list.All(p.inside, evidence.Execution.Clean) {
		p.ranNothing(host, tests)
		return
	}
	host.AddTest(p.Test)
	if counts.Total() > 1 {
		host.Subtests, host.Tests = host.Subtests.Plus(counts), append(host.Tests, tests...)
	}
}

// doubt notes a run that failed or ended early in a program that exited with 0.
func (p *program) doubt(host *console.Run, run evidence.Execution) {
	switch {
	case p.Outcome != evidence.Passed || run.Clean():
	case run.Failed():
		host.Fault(evidence.Failure, "%s counts as passed, but %s reports a failure in it", p.Name, run.Runner)
	default:
		host.Fault(evidence.Incomplete, "%s counts as passed, but %s", p.Name, run.Faults[0].Detail)
	}
}

// ranNothing makes a skip of a program that passed because it skipped, or did not find, each of its tests.
func (p *program) ranNothing(host *console.Run, tests []evidence.Test) {
	p.Outcome, p.Message = evidence.Skipped, "it ran no test"
	if len(tests) > 0 {
		p.Message = tests[0].Message
	}
	if host.AddTest(p.Test); host.Counts.Passed > 0 {
		host.Counts.Passed--
		host.Counts.Skipped++
	}
}
