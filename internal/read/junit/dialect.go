package junit

import (
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/tally"
)

// Dialect is what one writer of reports does in its own way. Every field may be left out.
type Dialect struct {
	// Recognises looks for the writer's mark on a suite at depth 1 or 2.
	Recognises func(suite *Tag, name string, depth int) bool
	// Wrote looks for it on the first case of a suite.
	Wrote func(testCase *Tag) bool

	// These are asked of every report, because what they look for speaks for itself.

	// Comment gets the comments in the root, Property each property, and FirstCase
	// the first case of each suite that names no file.
	Comment   func(text []byte) Remark
	Property  func(property *Tag) Remark
	FirstCase func(suite string, testCase *Tag) Remark
	// Skip tells what is merely written as a skip, or hides its reason.
	Skip func(Result) (Skip, bool)
	// NoClass is a class name that says nothing.
	NoClass string

	// The rest holds once the writer has been recognised.

	// DeclaresMore is set when an honest header can exceed the cases: by subtests
	// and teardown errors, assertions, nested classes or hidden skips.
	DeclaresMore bool
	// RootDeclaresAll is set when inner headers also count tests that were left out.
	RootDeclaresAll bool
	// ListsFiles is set when each file that was collected has a suite.
	ListsFiles bool
	// ListsUnrun is set when a test that never ran looks like a pass in no time.
	ListsUnrun bool
	// FlatSuites is set when the suites around a case are no part of its name.
	FlatSuites bool
	// LinesFromZero is set when a file's first line is line 0.
	LinesFromZero bool
	// Locate finds a case's place.
	Locate func(class, file string) Place
	// FileOf finds the file of a case that has only a name. With it, names are never split.
	FileOf func(name string) string
	// Unnamed is the fault that a passed case without a name stands for.
	Unnamed string
	// Message finds a result's message where it is not in the usual place.
	Message func(Result) string
	// Harmless reports whether a <failure> or <error> leaves its test passed.
	Harmless func(Result) bool
	// Revise corrects the cases of a finished suite that only looked like passes.
	Revise func(Suite)
	// Finish completes the execution.
	Finish func(*evidence.Execution)
}

// Named recognises a writer by the default name of its outermost suite.
func Named(names ...string) func(*Tag, string, int) bool {
	return func(_ *Tag, name string, depth int) bool { return depth == 1 && slices.Contains(names, name) }
}

// Remark is what a dialect makes of a comment, a property or a case.
type Remark struct {
	// Own is set when it shows that the report is the dialect's.
	Own bool
	// Package is set when the suite is a package, and so an execution of its own, as in a log.
	Package bool
	// Failures and Errors add to what the suite declares.
	Failures, Errors int
	// ErrorsAreNoise is set when the errors that the root declares are no results.
	ErrorsAreNoise bool
	// Reason is why the case is skipped.
	Reason string
}

// Result is a <failure>, <error> or <skipped>.
type Result struct {
	Outcome       evidence.Outcome
	Message, Type string
	text          []byte
}

// Text is what the element holds.
func (r Result) Text() string { return unescape(r.text) }

// Skip is what a <skipped> really stands for.
type Skip struct {
	Outcome evidence.Outcome
	// MayFail is set when the case's failures do not count either.
	MayFail bool
	// Reason replaces the element's message, if HasReason is set.
	Reason    string
	HasReason bool
}

// Suite is a finished suite, whose tests a dialect may revise in place.
type Suite struct {
	*tally.Tally
	Name string
	// First is the index in Tests of the suite's first test, and Untimed holds those of its passes in no time.
	First   int
	Untimed []int
	// Declared is the header's number of tests, and Listed the number of cases.
	Declared, Listed int
	// ZeroTime is set when the suite took no time. FineClock is set when the
	// report has a time so precise that 0 cannot be a rounded one.
	ZeroTime, FineClock bool
}

// Writer is a runner with its dialect.
type Writer struct {
	Runner evidence.Runner
	*Dialect
}

// Writers is all that is known of the tools that write reports.
type Writers struct {
	All []Writer
	// FileSuites holds the extensions of the files that a suite or class may be named after.
	FileSuites words.List
	Linters    []Linter
}

func (p *parser) recognise(t *Tag, name string, depth int) {
	for _, w := range p.writers.All {
		if p.writer.Runner == "" && depth <= 2 && w.Recognises != nil && w.Recognises(t, name, depth) {
			p.writer = w
		}
	}
}

func (p *parser) noteComment() {
	for _, w := range p.writers.All {
		if w.Comment != nil && len(p.roles) == 1 && p.roles[0] == roleSuite {
			p.heed(w, w.Comment(p.scanner.comment))
		}
	}
}

func (p *parser) noteProperty(t *Tag) {
	for _, w := range p.writers.All {
		if w.Property != nil {
			p.heed(w, w.Property(t))
		}
	}
}

func (p *parser) noteFirstCase(t *Tag) {
	for _, w := range p.writers.All {
		if p.writer.Runner == "" && w.Wrote != nil && w.Wrote(t) {
			p.writer = w
		}
		if s := p.suite(); w.FirstCase != nil && s.file == "" {
			p.heed(w, w.FirstCase(s.name, t))
		}
	}
}

func (p *parser) heed(w Writer, remark Remark) {
	s := p.suite()
	s.header.failures += remark.Failures
	s.header.errors += remark.Errors
	p.errorsAreNoise = p.errorsAreNoise || remark.ErrorsAreNoise && len(p.suites) > 2
	if c := p.testCase(); c != nil && remark.Reason != "" {
		c.reason = tally.FirstLine(remark.Reason)
	}
	untouched := s.tests == p.tests && s.seen.cases == 0 && len(p.cases) == 0
	if remark.Package && untouched && s.name != "" && len(p.packages) < maxPackages {
		s.tests, s.first, remark.Own = tally.New(&p.budget), 0, true
		p.packages = append(p.packages, packageSuite{w.Runner, s.name, s.tests})
	}
	if remark.Own {
		p.writer = w
	}
}

func (p *parser) skipOf(r Result) Skip {
	for _, w := range p.writers.All {
		if w.Skip == nil {
			continue
		}
		if skip, ok := w.Skip(r); ok {
			return skip
		}
	}
	return Skip{Outcome: evidence.Skipped}
}
