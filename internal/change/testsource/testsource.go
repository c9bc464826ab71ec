// Package testsource is the toolkit with which a language reads test files
// without running them: which tests they hold and on what lines, what they
// import, what they assert, and what switches them off.
package testsource

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

// File is what a source file says about its tests.
type File struct {
	// Tests and Suites are in the order of the source.
	Tests  []Test
	Suites []Suite
	// Imports are as written. Taking a name from a module gives both the module and the name in it.
	Imports []string
	// Exports is set for a module that others import, as they do shared tests.
	Exports bool
	// Skips switch the whole file off.
	Skips []Condition
	// Helpers may skip tests in any file.
	Helpers []Helper
}

// Span is a range of lines, counted from 1, with both ends included.
type Span struct{ Start, End int }

// Contains reports whether the line lies in the span.
func (s Span) Contains(line int) bool { return s.Start <= line && line <= s.End }

// Suite is a describe block, a test class or a module.
type Suite struct {
	Name string
	Span Span
	// Skips are a describe block's switches, which also hold for tests that are defined elsewhere.
	Skips []Condition
}

// Test is one test as it is written.
type Test struct {
	// Name is the function's name or the title. Suites are those around it,
	// outermost first; for a subtest they are its parents.
	Name   string
	Suites []string
	// Titles are other names that a runner may print for it, such as a display name.
	// In one of them, "%s" stands for any text.
	Titles []string
	// Span includes decorators and attributes.
	Span Span
	// Skips are the switches that bear on it, its file's and its suites' first.
	Skips []Condition
	// Waivers excuse it without a skip of the whole test: expected failures, skips of some of its cases, and code that hides it.
	Waivers []Condition
	// Tags are the marks by which a runner can be told to choose it or leave it out.
	Tags []string
	// Framework is set when only the runner of this name collects a test of its kind.
	Framework string
	// Parametrized is set when it may stand for several tests of a run.
	Parametrized bool
	// Digest is equal for tests that differ only in name, layout and comments.
	Digest uint64
}

// FullName joins the suites and the name with " > ".
func (t Test) FullName() string { return strings.Join(append(slices.Clip(t.Suites), t.Name), " > ") }

var placeholder = lazyre.New(`%[sdifjop#$]|\$\{[^}]*\}|\$[\w.]+`)

// Switches returns its skips and its waivers.
func (t Test) Switches() []Condition { return slices.Concat(t.Skips, t.Waivers) }

// With returns the test with more skips and waivers.
func (t Test) With(conditions ...Condition) Test {
	own := Scope{Skips: t.Skips, Waivers: t.Waivers}.With(conditions...)
	t.Skips, t.Waivers = own.Skips, own.Waivers
	return t
}

// Matches reports whether a runner's name for a test, without its suites, may
// be this test. Parameters and the placeholders in a title are allowed for.
func (t Test) Matches(name string) bool {
	if rest, ok := strings.CutPrefix(name, t.Name); ok && (rest == "" || rest[0] == '[') {
		return true
	}
	isTitle := func(title string) bool { return title == name || fillsIn(strings.Split(title, "%s"), name) }
	return slices.ContainsFunc(t.Titles, isTitle) || t.Parametrized && fillsIn(placeholder.Split(t.Name, -1), name)
}

// fillsIn reports whether a name is the parts in their order, with any text between them.
func fillsIn(parts []string, name string) bool {
	rest, ok := strings.CutPrefix(name, parts[0])
	for _, part := range parts[1:] {
		if ok {
			_, rest, ok = strings.Cut(rest, part)
		}
	}
	return ok && len(parts) > 1 && strings.HasSuffix(name, parts[len(parts)-1])
}

// Condition is a switch in the source that skips tests.
type Condition struct {
	Line int
	// Text puts it into words: "skipped unless RUN_DB_INTEGRATION is 1".
	Text string
	// Always is set when nothing turns the tests back on.
	Always bool
	// InBody is set when the test itself decides, which it may do for each parameter anew.
	InBody bool
	// Fails is set for an expected failure, and Partial when it bears on only some of a test's cases.
	Fails, Partial bool
	// Hides is set for code that keeps the test from being declared, so that no runner reports a skip.
	Hides bool
	// Constraint is the expression that a build evaluates, for a switch that keeps a file from being compiled.
	Constraint string
	// Path is set when it lies in another file than its test.
	Path string
}

// Grammar is how one language's source is read.
type Grammar struct {
	Syntax
	// Parse accepts any input, and returns what it could make out.
	Parse func(path string, src []byte) File
	// Indents is set where indentation is code. It returns that of each statement.
	Indents func(Code) []int
	// Inherits reports whether a suite may have tests that the source does not spell out.
	Inherits func(source, suite string) bool
	// Checks is nil for a language whose assertions are not read.
	Checks *Checks
}

// SameCode reports whether two versions of a file differ only in layout and comments.
func (g Grammar) SameCode(before, after []byte) bool {
	a, b := g.Code(before), g.Code(after)
	return g.Parse != nil && a.digest(-1) == b.digest(-1) && (g.Indents == nil || slices.Equal(g.Indents(a), g.Indents(b)))
}

// Scope is what the suites around a test hand down to it.
type Scope struct {
	Suites       []string
	Skips        []Condition
	Waivers      []Condition
	Tags         []string
	Framework    string
	Parametrized bool
}

// Enter returns the scope inside a suite.
func (s Scope) Enter(suite string) Scope {
	s.Suites = append(slices.Clip(s.Suites), suite)
	return s
}

// With adds skips and waivers.
func (s Scope) With(conditions ...Condition) Scope {
	for _, condition := range conditions {
		kind := &s.Skips
		if condition.Fails || condition.Partial || condition.Hides {
			kind = &s.Waivers
		}
		if len(*kind) < MaxNesting {
			*kind = append(slices.Clip(*kind), condition)
		}
	}
	return s
}

// Tagged adds tags.
func (s Scope) Tagged(tags ...string) Scope {
	s.Tags = slices.Concat(s.Tags, tags[:min(len(tags), MaxNesting-len(s.Tags))])
	return s
}

// WithBody adds the skips that a test's own body holds.
func (s Scope) WithBody(skips []Condition) Scope {
	for i := range skips {
		skips[i].InBody = true
	}
	return s.With(skips...)
}

// Test makes a test of its source, in which the token at index nameAt names it.
func (s Scope) Test(name string, source Code, nameAt int) Test {
	return Test{
		Name: name, Suites: s.Suites, Span: source.Span(), Skips: s.Skips, Waivers: s.Waivers, Tags: s.Tags, Framework: s.Framework,
		Parametrized: s.Parametrized, Digest: source.digest(nameAt),
	}
}
