package golang

import (
	"bytes"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/text"
)

// goPackage is the run of one package's tests, whichever format tells of it.
type goPackage struct {
	*console.Run
	// verbose is set when passed tests are listed too.
	verbose bool
	running goRunningSet
	// active counts the top-level tests that are running and are not paused.
	active int
	// named finds a test in Tests. With -count one has several verdicts.
	named map[string]int
	// subtestRan tells, for each top-level test with subtests, whether one was not skipped.
	subtestRan map[string]bool
	// unnamed counts the top-level tests past the budget.
	unnamed evidence.Counts

	// verdict is the package's own line, if it was seen.
	verdict *goVerdict
	// marked is set by the PASS or FAIL that a test binary prints last.
	marked bool
	// crash is the first line of a panic.
	crash string
}

func isSubtest(name string) bool { return strings.Contains(name, "/") }

// start returns the test's record, or nil if it is not followed.
func (p *goPackage) start(name []byte) *goRunning {
	p.verbose = true
	// A benchmark that passes gets no verdict.
	test := p.running.find(name)
	if test != nil || p.Budget.Running >= console.MaxRunning || text.HasPrefix(name, "Benchmark") || len(name) > console.MaxText {
		return test
	}
	if bytes.IndexByte(name, '/') < 0 {
		p.active++
	} else if above := p.running.find(name[:bytes.LastIndexByte(name, '/')]); above != nil {
		above.parent = true
	}
	p.Budget.Running++
	return p.running.add(name)
}

func (p *goPackage) pause(name []byte, paused bool) {
	test := p.running.find(name)
	if test == nil || test.paused == paused || bytes.IndexByte(name, '/') >= 0 {
		return
	}
	if test.paused = paused; paused {
		p.active--
	} else {
		p.active++
	}
}

// isGoLogLine recognises "db_test.go:14: text".
func isGoLogLine(text []byte) bool {
	file, rest, ok := bytes.Cut(text[:min(len(text), 200)], []byte(".go:"))
	return ok && len(rest) > 0 && console.IsDigit(rest[0]) && bytes.IndexByte(file, ' ') < 0
}

// explain sets a test's place and message from one of its log lines.
func explain(test *evidence.Test, logged string) {
	location, message, _ := strings.Cut(logged+" ", ": ")
	file, number := console.CutLineNumber(location)
	test.Message = console.Keep(strings.TrimSpace(message))
	if strings.HasSuffix(file, "_test.go") {
		test.File, test.Line = console.Keep(file), int32(number)
	}
}

// result takes a test's verdict, and returns the test if it is kept by name.
func (p *goPackage) result(name []byte, outcome evidence.Outcome) *evidence.Test {
	running, slash := p.running.find(name), bytes.IndexByte(name, '/') //nolint:modernize // Cut is slower, and this runs for every test.
	if running != nil {
		p.running.remove(running)
		p.Budget.Running--
		if slash < 0 && !running.paused {
			p.active--
		}
	}
	if slash >= 0 {
		p.subtestResult(name[:slash], outcome, running != nil && running.parent)
	}
	switch {
	case outcome != evidence.Passed:
	case slash >= 0:
		if p.Budget.Take(len(name), console.SubtestBytes) {
			p.PassedSubtests = append(p.PassedSubtests, string(name))
		}
		return nil
	case p.Budget.Spent >= console.PassedBytes:
		p.unnamed.Passed++
		return nil
	}
	test := evidence.Test{Name: string(name), Outcome: outcome}
	switch {
	case running == nil:
	case outcome == evidence.Skipped && len(running.last) > 0:
		explain(&test, string(running.last))
	case outcome == evidence.Failed && len(running.first) > 0:
		explain(&test, string(running.first))
	}
	return p.keepResult(test)
}

func (p *goPackage) subtestResult(top []byte, outcome evidence.Outcome, isParent bool) {
	p.Subtests.Record(outcome)
	if ran, known := p.subtestRan[string(top)]; ran || !known && !p.Budget.Take(len(top), console.DetailBytes) {
		return
	}
	if p.subtestRan == nil {
		p.subtestRan = map[string]bool{}
	}
	p.subtestRan[string(top)] = outcome != evidence.Skipped && (!isParent || outcome.Bad())
}

func (p *goPackage) keepResult(test evidence.Test) *evidence.Test {
	if i, again := p.named[test.Name]; again {
		if p.Tests[i].Outcome != evidence.Failed && test.Outcome != evidence.Skipped {
			test.Name = p.Tests[i].Name
			p.Tests[i] = test
		}
		return &p.Tests[i]
	}
	if !p.AddTest(test) {
		if !isSubtest(test.Name) {
			p.unnamed.Record(test.Outcome)
		}
		return nil
	}
	if p.named == nil {
		p.named = map[string]int{}
	}
	kept := &p.Tests[len(p.Tests)-1]
	p.named[kept.Name] = len(p.Tests) - 1
	return kept
}

// note takes a line that the test binary printed outside any test's log.
func (p *goPackage) note(text []byte) {
	if p.crash == "" && (bytes.HasPrefix(text, []byte("panic: ")) || bytes.HasPrefix(text, []byte("fatal error: "))) {
		p.crash = console.Keep(string(text))
	}
}

func (p *goPackage) finish(out *console.Sink) {
	p.count()
	if p.verdict == nil {
		p.Fault(evidence.Incomplete, "go test started and never printed the package's result")
	} else {
		p.conclude(*p.verdict)
	}
	if p.running.size() > 0 && !p.marked {
		p.Fault(evidence.Incomplete, "%s began and never ended", p.running.firstName())
	}
	p.AllTests = p.verbose && p.unnamed.Total() == 0 && len(p.Faults) == 0 && p.running.size() == 0 && p.Counts.Errors == 0
	p.Budget.Running -= p.running.size()
	p.running, p.named, p.subtestRan = goRunningSet{}, nil, nil
	out.Add(p.Run)
}

func (p *goPackage) count() {
	p.Counts = p.unnamed
	for _, test := range p.Tests {
		// A parent fails or is idle for its subtests' reason.
		top, _, sub := strings.Cut(test.Name, "/")
		if !sub {
			continue
		}
		if i, ok := p.named[top]; ok && p.Tests[i].Message == "" {
			parent := &p.Tests[i]
			idle := parent.Outcome == evidence.Passed && !p.subtestRan[top]
			if idle || parent.Outcome == test.Outcome {
				parent.Outcome, parent.Message, parent.File, parent.Line = test.Outcome, test.Message, test.File, test.Line
			}
		}
	}
	for _, test := range p.Tests {
		if !isSubtest(test.Name) {
			p.Counts.Record(test.Outcome)
			if test.Flaky {
				p.Counts.Flaky++
			}
		}
	}
}

func (p *goPackage) conclude(verdict goVerdict) {
	p.End(verdict.at)
	p.Package, p.Replayed = verdict.path, verdict.cached
	p.NoTestFiles, p.Filtered = verdict.noFiles, verdict.noneSelected
	switch {
	case verdict.unbuilt != "":
		p.Counts.Errors++
		p.Fault(evidence.Failure, "the tests of %s did not start: %s", p.Package, verdict.unbuilt)
	case !verdict.failed:
		p.Uncounted = !p.verbose && !verdict.noFiles && !verdict.noneSelected
	case p.crash != "" && !p.marked:
		p.Fault(evidence.Incomplete, "the tests of %s stopped early: %s", p.Package, p.crash)
		fallthrough
	default:
		p.Uncounted = !p.verbose && p.Counts.Failed > 0
		if p.Counts.Failed == 0 {
			p.Fault(evidence.Failure, "%s failed outside its tests", p.Package)
		}
	}
}
