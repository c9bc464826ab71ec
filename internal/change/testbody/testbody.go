// Package testbody reads what tests demand: the expectation behind each
// assertion, whichever library spells it, what may keep it from counting, and
// the rows of the tables that a test goes through.
package testbody

import (
	"cmp"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

// Code is a run of tokens.
type Code = testsource.Code

// File is one version of a file that holds tests or their helpers.
type File struct {
	*testsource.Checks
	Code   Code
	Suites []testsource.Suite
	// Tests are in the order of the source. Helpers are the named functions outside them.
	Tests, Helpers []*Body
	// Tables are those that are written outside every test.
	Tables []Table

	root *block
	// swallowers are the helpers that run what they are given, and drop its failure.
	swallowers       []string
	testAt, helperAt map[int]*Body
	// assignments holds the values that each name is given, and shared those given outside every body.
	assignments, shared map[string][]Code
	fakes               []Code
	mentions            map[string]int
}

// Body is a test or a helper. What its subtests hold is theirs.
type Body struct {
	testsource.Test
	Code         Code
	Expectations []Expectation
	Tables       []Table
}

// Read accepts any code, and returns what it could make out.
func Read(source testsource.File, c Code, checks *testsource.Checks) *File {
	f := &File{Checks: checks, Code: c, Suites: source.Suites, mentions: map[string]int{}}
	for _, token := range f.Code {
		f.mentions[token.Text]++
	}
	f.root, f.assignments = outline(f.Code, f.Indented), assignments(f.Code)
	for _, test := range source.Tests {
		f.Tests = append(f.Tests, &Body{Test: test, Code: f.Code.Within(test.Span)})
	}
	f.testAt = byLine(f.Tests)
	f.findHelpers(f.root)
	f.helperAt = byLine(f.Helpers)
	f.findShared()
	f.readExpectations()
	f.readTables()
	f.readFakes()
	return f
}

// Bodies returns the tests and the helpers.
func (f *File) Bodies() []*Body { return slices.Concat(f.Tests, f.Helpers) }

// Helper returns the helper of this name, or nil.
func (f *File) Helper(name string) *Body {
	if i := slices.IndexFunc(f.Helpers, func(b *Body) bool { return b.Name == name }); i >= 0 {
		return f.Helpers[i]
	}
	return nil
}

// IsConditional reports whether the body is declared only if something holds.
func (f *File) IsConditional(b *Body) bool {
	return slices.ContainsFunc(f.root.around(b.Code[0].Offset), func(outer *block) bool { return outer.kind != plain })
}

func (f *File) findHelpers(parent *block) {
	for _, b := range parent.children {
		span := testsource.Span{Start: b.head.At(0).Line, End: b.body.Span().End}
		overlaps := func(test *Body) bool { return test.Span.Start <= span.End && span.Start <= test.Span.End }
		switch name := b.functionName(f.Declares); {
		case f.testAt[span.Start] != nil:
		case name == "" || slices.ContainsFunc(f.Tests, overlaps):
			f.findHelpers(b)
		default:
			f.Helpers = append(f.Helpers, &Body{Test: testsource.Test{Name: name, Span: span}, Code: f.Code.Within(span)})
		}
	}
}

// byLine gives each line the innermost of the bodies that hold it.
func byLine(bodies []*Body) map[int]*Body {
	at := map[int]*Body{}
	for _, b := range bodies {
		for line := b.Span.Start; line <= b.Span.End; line++ {
			at[line] = b
		}
	}
	return at
}

func (f *File) bodyAt(line int) *Body { return cmp.Or(f.helperAt[line], f.testAt[line]) }

func (f *File) readExpectations() {
	assertions := f.Assertions(f.Code)
	assertions = append(assertions, f.helperCalls(assertions)...)
	slices.SortStableFunc(assertions, func(a, b testsource.Assertion) int { return a.Code[0].Offset - b.Code[0].Offset })
	for _, a := range assertions {
		if owner := f.bodyAt(a.Line()); owner != nil {
			owner.Expectations = append(owner.Expectations, f.expectations(a, owner)...)
		}
	}
	f.findSwallowers(f.root, assertions)
	f.findHindrances(assertions)
}

// checkingName matches the name of a helper that plainly checks, wherever it is declared.
var checkingName = lazyre.New(`^_?(?:check|verify|expect|Check|Verify|Expect)(?:[A-Z_]|$)`)

// comparingName matches one that does so if it is handed the tester.
var comparingName = lazyre.New(`^(?:is|has|no|not|eq|equals?|ok|same|want|require|ensure|compare)(?:[A-Z]|$)`)

// helperCalls returns the statements that leave the checking to a helper.
func (f *File) helperCalls(assertions []testsource.Assertion) []testsource.Assertion {
	asserts, known := map[string]bool{}, map[int]bool{}
	for _, a := range assertions {
		known[a.Code[0].Offset] = true
		if helper := f.helperAt[a.Line()]; helper != nil && !a.Guard {
			asserts[helper.Name] = true
		}
	}
	var calls []testsource.Assertion
	for i, token := range f.Code {
		if token.Kind != testsource.Word || !f.Code.Is(i+1, "(") || known[token.Offset] {
			continue
		}
		takesTester := f.TesterFirst && f.IsTester(f.Code.At(i+2).Text) && f.Code.Is(i+3, ",")
		isNamedSo := checkingName.MatchString(token.Text) || takesTester && comparingName.MatchString(token.Text)
		checks := asserts[token.Text] || isNamedSo && f.Helper(token.Text) == nil
		if call := f.Code.Cut(i, f.Code.After(i+1)); checks && f.startsStatement(i) && !f.Code.Is(i+len(call), "{") {
			calls = append(calls, testsource.Assertion{Code: call, Quote: call, ByHelper: true})
		}
	}
	return calls
}

// startsStatement reports whether nothing takes the result of the call at i.
func (f *File) startsStatement(i int) bool {
	c := f.Code
	if (c.Is(i-1, ".") || c.Is(i-1, "->")) && f.IsOwn(c.At(i-2).Text) {
		i -= 2
	}
	if c.Is(i-1, "await") {
		i--
	}
	previous := c.At(i - 1)
	return previous.Text == "{" || previous.Text == ";" || previous.EndLine() < c[i].Line && !continuing.Has(previous.Text)
}

// Key is equal for code that differs only in layout, quotes and the punctuation that formatters move.
func Key(c Code) string {
	var key strings.Builder
	for _, token := range c {
		switch {
		case token.Kind == testsource.String:
			key.WriteString(`"` + strings.ReplaceAll(token.Value(), "\r\n", "\n") + " ")
		case !unimportant.Has(token.Text):
			key.WriteString(plainConstant(token.Text) + " ")
		}
	}
	return key.String()
}

// holds reports whether the place lies within the code.
func holds(c Code, offset int) bool {
	return len(c) > 0 && c[0].Offset <= offset && offset <= c[len(c)-1].Offset
}
