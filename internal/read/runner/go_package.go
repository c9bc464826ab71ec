package runner

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
)

// goPackage is the run of one package's tests, whichever format tells of it.
type goPackage struct {
	*run
	// verbose is set when passed tests are listed too.
	verbose bool
	// running holds the tests that began and have no verdict yet.
	running map[string]*goRunning
	// spare is the record of the test that ended last, for the next one to reuse.
	spare *goRunning
	// active counts the top-level tests among them that are not paused.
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

type goRunning struct {
	paused, parent bool
	// first and last are its log lines: a failure's cause and a skip's reason.
	first, last []byte
}

func newGoPackage(r *run) *goPackage {
	return &goPackage{run: r, running: map[string]*goRunning{}, named: map[string]int{}, subtestRan: map[string]bool{}}
}

func isSubtest(name string) bool { return strings.Contains(name, "/") }

func (p *goPackage) start(name string) {
	p.verbose = true
	// A benchmark that passes gets no verdict.
	if p.running[name] != nil || p.budget.running >= maxRunning || strings.HasPrefix(name, "Benchmark") || len(name) > maxText {
		return
	}
	test := p.spare
	if p.spare = nil; test == nil {
		test = new(goRunning)
	}
	*test = goRunning{first: test.first[:0], last: test.last[:0]}
	p.running[name] = test
	p.budget.running++
	parent, _, ok := cutLast(name, "/")
	if !ok {
		p.active++
	} else if above := p.running[parent]; above != nil {
		above.parent = true
	}
}

func (p *goPackage) pause(name []byte, paused bool) {
	test := p.running[string(name)]
	if test == nil || test.paused == paused || bytes.IndexByte(name, '/') >= 0 {
		return
	}
	if test.paused = paused; paused {
		p.active--
	} else {
		p.active++
	}
}

// log takes a line that t.Log, t.Skip or t.Error printed.
func (t *goRunning) log(text []byte) {
	text = text[:min(len(text), maxText)]
	if len(t.first) == 0 {
		t.first = append(t.first, text...)
	}
	t.last = append(t.last[:0], text...)
}

// isGoLogLine recognises "db_test.go:14: text".
func isGoLogLine(text []byte) bool {
	file, rest, ok := bytes.Cut(text[:min(len(text), 200)], []byte(".go:"))
	return ok && len(rest) > 0 && isDigit(rest[0]) && bytes.IndexByte(file, ' ') < 0
}

// explain sets a test's place and message from one of its log lines.
func explain(test *evidence.Test, logged string) {
	location, message, _ := strings.Cut(logged+" ", ": ")
	file, number := cutLineNumber(location)
	test.Message = keep(strings.TrimSpace(message))
	if strings.HasSuffix(file, "_test.go") {
		test.File, test.Line = keep(file), int32(number)
	}
}

// result takes a test's verdict, and returns the test if it is kept by name.
func (p *goPackage) result(name string, outcome evidence.Outcome) *evidence.Test {
	test := evidence.Test{Name: name, Outcome: outcome}
	running := p.running[name]
	top, _, sub := strings.Cut(name, "/")
	if running != nil {
		delete(p.running, name)
		p.budget.running--
		p.spare = running
		if !sub && !running.paused {
			p.active--
		}
		if outcome == evidence.Skipped && len(running.last) > 0 {
			explain(&test, string(running.last))
		} else if outcome == evidence.Failed && len(running.first) > 0 {
			explain(&test, string(running.first))
		}
	}
	if !sub {
		return p.keepResult(test)
	}
	p.Subtests.Record(outcome)
	ran, known := p.subtestRan[top]
	if !ran && (known || p.budget.take(len(top), detailBytes)) {
		p.subtestRan[strings.Clone(top)] = outcome != evidence.Skipped && (running == nil || !running.parent || outcome.Bad())
	}
	if outcome == evidence.Passed {
		if p.budget.take(len(name), subtestBytes) {
			p.PassedSubtests = append(p.PassedSubtests, strings.Clone(name))
		}
		return nil
	}
	return p.keepResult(test)
}

func (p *goPackage) keepResult(test evidence.Test) *evidence.Test {
	if test.Outcome == evidence.Passed && p.budget.spent >= passedBytes {
		p.unnamed.Passed++
		return nil
	}
	if i, again := p.named[test.Name]; again {
		if p.Tests[i].Outcome != evidence.Failed && test.Outcome != evidence.Skipped {
			test.Name = p.Tests[i].Name
			p.Tests[i] = test
		}
		return &p.Tests[i]
	}
	if !p.addTest(test) {
		if !isSubtest(test.Name) {
			p.unnamed.Record(test.Outcome)
		}
		return nil
	}
	kept := &p.Tests[len(p.Tests)-1]
	p.named[kept.Name] = len(p.Tests) - 1
	return kept
}

// note takes a line that the test binary printed outside any test's log.
func (p *goPackage) note(text []byte) {
	if p.crash == "" && (hasPrefix(text, "panic: ") || hasPrefix(text, "fatal error: ")) {
		p.crash = keep(string(text))
	}
}

func (p *goPackage) finish(out *sink) {
	p.count()
	if p.verdict == nil {
		p.fault(evidence.Incomplete, "go test started and never printed the package's result")
	} else {
		p.conclude(*p.verdict)
	}
	if len(p.running) > 0 && !p.marked {
		p.fault(evidence.Incomplete, "%s began and never ended", slices.Min(slices.Collect(maps.Keys(p.running))))
	}
	p.AllTests = p.verbose && p.unnamed.Total() == 0 && len(p.Faults) == 0 && len(p.running) == 0 && p.Counts.Errors == 0
	p.budget.running -= len(p.running)
	p.running, p.named, p.subtestRan, p.spare = nil, nil, nil, nil
	out.add(p.run)
}

func (p *goPackage) count() {
	p.Counts = p.unnamed
	for _, test := range p.Tests {
		// A parent fails or is idle for its subtests' reason.
		top, _, sub := strings.Cut(test.Name, "/")
		if i, ok := p.named[top]; sub && ok && p.Tests[i].Message == "" {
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
	p.end(verdict.at)
	p.Package, p.Replayed = verdict.path, verdict.cached
	p.NoTestFiles, p.Filtered = verdict.noFiles, verdict.noneSelected
	switch {
	case verdict.unbuilt != "":
		p.Counts.Errors++
		p.fault(evidence.Failure, "the tests of %s did not start: %s", p.Package, verdict.unbuilt)
	case !verdict.failed:
		p.Uncounted = !p.verbose && !verdict.noFiles && !verdict.noneSelected
	case p.crash != "" && !p.marked:
		p.fault(evidence.Incomplete, "the tests of %s stopped early: %s", p.Package, p.crash)
		fallthrough
	default:
		p.Uncounted = !p.verbose && p.Counts.Failed > 0
		if p.Counts.Failed == 0 {
			p.fault(evidence.Failure, "%s failed outside its tests", p.Package)
		}
	}
}
