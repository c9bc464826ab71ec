package junit

import (
	"errors"
	"fmt"
	"io"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/tally"
)

// maxPackages bounds the executions that one report becomes.
const maxPackages = 50_000

// role is what an open element means to the parser.
type role uint8

const (
	// roleWrapper is an unknown element, whose children still count.
	roleWrapper role = iota
	roleSuite
	roleCase
	// roleResult is the failure or skip whose message is being gathered.
	roleResult
	roleProperties
	// roleOutput holds text, in which nothing counts.
	roleOutput
)

// parser turns the scanner's tokens into tests.
type parser struct {
	scanner *scanner
	roles   []role
	// suites and cases are the open ones. The first suite stands for the document.
	suites []suite
	cases  []testCase
	// result is the latest one, which is open while inResult is set.
	result   Result
	inResult bool

	// file is the report's name.
	file    string
	writers Writers
	// writer has no Runner until it is recognised.
	writer                    Writer
	fineClock, errorsAreNoise bool

	places   placeCache
	budget   tally.Budget
	tests    *tally.Tally
	packages []packageSuite
}

// packageSuite is a suite that is an execution of its own.
type packageSuite struct {
	runner evidence.Runner
	path   string
	tests  *tally.Tally
}

func newParser(r io.Reader, writers Writers) *parser {
	p := &parser{scanner: newScanner(r), writers: writers, writer: Writer{Dialect: new(Dialect)}}
	p.tests = tally.New(&p.budget)
	p.suites = []suite{{tests: p.tests}}
	return p
}

func (p *parser) parse() error {
	for empty := true; ; {
		next, err := p.scanner.next()
		switch {
		case err == io.EOF && empty: //nolint:errorlint // A wrapped EOF is a failed read.
			return errors.New("the report is empty")
		case err == io.EOF: //nolint:errorlint // As above.
			return nil
		case err != nil:
			return err
		case next == comment:
			p.noteComment()
		case next == endTag:
			p.end()
		case len(p.roles) == 0 && !isRoot(p.scanner.tag.localName()):
			return fmt.Errorf("the root element is <%.40s>, not JUnit's <testsuites> or <testsuite>", p.scanner.tag.name)
		default:
			empty = false
			p.roles = append(p.roles, p.start(&p.scanner.tag))
		}
	}
}

func (p *parser) start(t *Tag) role {
	name := t.localName()
	if len(p.roles) > 0 {
		switch p.roles[len(p.roles)-1] {
		case roleOutput, roleResult:
			return roleOutput
		case roleProperties:
			p.noteProperty(t)
			return roleOutput
		default:
		}
	}
	switch string(name) {
	case "testcase":
		p.startCase(t)
		return roleCase
	case "testsuite", "testsuites", "testrun":
		p.startSuite(t)
		return roleSuite
	case "failure":
		return p.startResult(t, evidence.Failed)
	case "error":
		return p.startResult(t, evidence.Errored)
	case "skipped", "ignored", "aborted":
		return p.startResult(t, evidence.Skipped)
	case "flakyFailure", "flakyError":
		p.noteAttempt(false)
	case "rerunFailure", "rerunError":
		p.noteAttempt(true)
	case "properties":
		return roleProperties
	case "system-out", "system-err":
	default:
		return roleWrapper
	}
	return roleOutput
}

func (p *parser) end() {
	last := len(p.roles) - 1
	ended := p.roles[last]
	p.roles = p.roles[:last]
	switch ended {
	case roleSuite:
		p.endSuite()
	case roleCase:
		p.endCase()
	case roleResult:
		p.endResult()
	default:
	}
}

// abandon keeps the failures of the elements that a broken report left open.
func (p *parser) abandon() {
	if p.inResult {
		p.endResult()
	}
	for _, open := range p.cases {
		if open.settle(); open.Outcome.Bad() {
			p.suite().tests.Add(open.Test)
		}
	}
}

// suite is the innermost open suite.
func (p *parser) suite() *suite { return &p.suites[len(p.suites)-1] }

// testCase is the case that the parser is in, or nil when it is directly in a suite.
func (p *parser) testCase() *testCase {
	if last := len(p.cases) - 1; last >= 0 && p.cases[last].depth == len(p.suites) {
		return &p.cases[last]
	}
	return nil
}

func (p *parser) executions() []evidence.Execution {
	var runs []evidence.Execution
	for _, pkg := range p.packages {
		run := pkg.tests.Execution()
		run.Runner, run.Package, run.AllFiles = pkg.runner, pkg.path, false
		run.NoTestFiles = run.Counts.Total() == 0 && run.Clean()
		runs = append(runs, run)
	}
	run := p.tests.Execution()
	if (len(runs) > 0 || p.suites[0].holdsLint) && run.Counts.Total() == 0 && run.Clean() {
		return runs
	}
	run.Runner = p.writer.Runner
	// Other writers leave out a file that did not load, or name the file of an inherited test.
	run.AllFiles = run.AllFiles && p.writer.ListsFiles
	if p.writer.Finish != nil {
		p.writer.Finish(&run)
	}
	return append(runs, run)
}
