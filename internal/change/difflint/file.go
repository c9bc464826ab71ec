package difflint

import (
	"slices"

	"github.com/greenproof/greenproof/internal/change/testsource"
)

// testFile is one version of a test file.
type testFile struct {
	testsource.File
	*testsource.Checks
	code       testsource.Code
	assertions []testsource.Assertion
}

func parseTests(path string, src []byte, grammar testsource.Grammar) testFile {
	code := grammar.Code(src)
	return testFile{File: grammar.Parse(path, src), Checks: grammar.Checks, code: code, assertions: grammar.Checks.Assertions(code)}
}

func (f testFile) assertionsIn(span testsource.Span) []testsource.Assertion {
	byLine := func(a testsource.Assertion, line int) int { return a.Line() - line }
	start, _ := slices.BinarySearchFunc(f.assertions, span.Start, byLine)
	end, _ := slices.BinarySearchFunc(f.assertions, span.End+1, byLine)
	return f.assertions[start:max(start, end)]
}
