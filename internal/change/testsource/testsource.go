// Package testsource reads test files without running them: which tests they
// hold and on what lines, what they import, and what switches them off.
// It knows Python, JavaScript and TypeScript, Go and Rust.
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
	// Imports are as written: "./db.js", "app.db", "..models". Python's
	// "from app import db" gives both "app" and "app.db".
	Imports []string
	// Exports is set for a JavaScript module that others import, as they do shared tests.
	Exports bool
	// Skips switch the whole file off.
	Skips []Condition
}

// Span is a range of lines, counted from 1, with both ends included.
type Span struct{ Start, End int }

// Contains reports whether the line lies in the span.
func (s Span) Contains(line int) bool { return s.Start <= line && line <= s.End }

// Suite is a describe block, a test class or a Rust module.
type Suite struct {
	Name string
	Span Span
	// Skips are a describe block's switches, which also hold for tests that are defined elsewhere.
	Skips []Condition
}

// Test is one test as it is written.
type Test struct {
	// Name is the function's name or the title. Suites are those around it,
	// outermost first; for a Go subtest they are its parents.
	Name   string
	Suites []string
	// Span includes decorators and attributes.
	Span Span
	// Skips are the switches that bear on it, its file's and its suites' first.
	Skips []Condition
	// Parametrized is set when it may stand for several tests of a run.
	Parametrized bool
	// Digest is equal for tests that differ only in name, layout and comments.
	Digest uint64
}

// FullName joins the suites and the name with " > ".
func (t Test) FullName() string { return strings.Join(append(slices.Clip(t.Suites), t.Name), " > ") }

var placeholder = lazyre.New(`%[sdifjop#$]|\$\{[^}]*\}|\$[\w.]+`)

// Matches reports whether a runner's name for a test, without its suites, may
// be this test. Parameters and the placeholders in a title are allowed for.
func (t Test) Matches(name string) bool {
	if rest, ok := strings.CutPrefix(name, t.Name); ok && (rest == "" || rest[0] == '[') {
		return true
	}
	if !t.Parametrized {
		return false
	}
	parts := placeholder.Split(t.Name, -1)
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
}

// Parse reads a file in the language that its path tells. It accepts any
// input, and returns what it could make out.
func Parse(path string, src []byte) File {
	language := LanguageOf(path)
	switch language {
	case Python:
		return parsePython(newCode(language, src))
	case JavaScript:
		return parseJavaScript(newCode(language, src))
	case Go:
		return parseGo(path, src)
	case Rust:
		return parseRust(newCode(language, src))
	default:
		return File{}
	}
}

// SameCode reports whether two versions of a file differ only in layout and comments.
func SameCode(path string, before, after []byte) bool {
	language := LanguageOf(path)
	a, b := newCode(language, before), newCode(language, after)
	if language == Unknown || a.digest(-1) != b.digest(-1) {
		return false
	}
	// Indentation is code in Python.
	return language != Python ||
		slices.EqualFunc(pythonLines(a), pythonLines(b), func(x, y code) bool { return x[0].Column == y[0].Column })
}

// scope is what the suites around a test hand down to it.
type scope struct {
	suites       []string
	skips        []Condition
	parametrized bool
}

func (s scope) enter(suite string) scope {
	s.suites = append(slices.Clip(s.suites), suite)
	return s
}

func (s scope) with(skips ...Condition) scope {
	s.skips = slices.Concat(s.skips, skips[:min(len(skips), maxNesting-len(s.skips))])
	return s
}

// withBody adds the skips that a test's own body holds.
func (s scope) withBody(skips []Condition) scope {
	for i := range skips {
		skips[i].InBody = true
	}
	return s.with(skips...)
}

// test makes a test of its source, in which the token at index nameAt names it.
func (s scope) test(name string, source code, nameAt int) Test {
	return Test{
		Name: name, Suites: s.suites, Span: source.span(), Skips: s.skips,
		Parametrized: s.parametrized, Digest: source.digest(nameAt),
	}
}
