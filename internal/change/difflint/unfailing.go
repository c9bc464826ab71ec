package difflint

import (
	"slices"

	"github.com/greenproof/greenproof/internal/change/testbody"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/words"
)

// cannotFail finds that a test which the change writes passes whatever the code does.
func cannotFail(p pair) (Sign, bool) {
	test := p.after
	sign := test.sign(NoAssertion, test.Span.Start)
	switch isNew := p.before.Body == nil; {
	case (isNew || p.before.Digest != test.Digest && !isShadowed(p.before)) && isShadowed(test):
		sign.Kind = Shadowed
		return sign, true
	case !isNew || len(test.Skips) > 0:
		return sign, false
	case len(test.Expectations) == 0:
		return sign, !test.in.ChecksByRunning && len(test.in.Assertions(test.Code)) == 0 && checksNothing(test)
	case slices.ContainsFunc(test.Expectations, testbody.Expectation.Counts):
		return sign, false
	}
	first := test.Expectations[0]
	sign.Kind, sign.Line, sign.Quote = NeverFails, first.Line(), first.Quote.String()
	if i := slices.IndexFunc(first.Hindrances, func(h testbody.Hindrance) bool { return h.Certain }); i >= 0 {
		h := first.Hindrances[i]
		if sign.Line, sign.Quote = h.Code.At(0).Line, h.Code.String(); h.Kind == testbody.Unawaited {
			sign.Kind = NeverAwaited
		}
		return sign, true
	}
	return sign, !testbody.IsWrittenOut(first.Subject.Written) || !aboutSurvival.MatchString(test.FullName())
}

// isShadowed reports whether a later function, or a later class, takes the test's name.
func isShadowed(test side) bool {
	isDeclared := func(b *testbody.Body) bool {
		at := b.Code.Index(test.in.Declares)
		return at >= 0 && b.Code.Is(at+1, b.Name) && !test.in.IsConditional(b)
	}
	if !test.in.Redeclares || !isDeclared(test.Body) {
		return false
	}
	return slices.ContainsFunc(test.in.Tests, func(later *testbody.Body) bool {
		return later.Span.Start > test.Span.End && later.Name == test.Name && slices.Equal(later.Suites, test.Suites) && isDeclared(later)
	}) || test.in.ReplacesClasses && slices.ContainsFunc(test.in.Suites, func(later testsource.Suite) bool {
		return later.Span.Start > test.Span.End && slices.Equal(test.Suites, []string{later.Name}) && test.in.Code.Within(later.Span)[0].Column == 0
	})
}

// checksNothing reports whether a test without assertions also hands the checking to nothing else.
func checksNothing(test side) bool {
	file, body := test.in, test.Code
	// The first line declares the test, in words that would pass for a check.
	declared := 0
	for declared < len(body) && !file.BodyAfter.Has(body[declared].Text) {
		declared++
	}
	if declared == len(body) || len(test.Skips) > 0 || aboutSurvival.MatchString(test.FullName()) || runsOnly.MatchString(test.path) {
		return false
	}
	if body.Is(declared, file.Declares) {
		declared++
	}
	body = body.From(declared + 1)
	for i, token := range body {
		handsOnTester := file.IsTester(token.Text) && token.Text != "self" && words.List("( , :").Has(body.At(i-1).Text)
		callsOwnMethod := token.Text == "self" && body.Is(i+3, "(")
		checksTypes := body.Is(i+1, "<") && checkingName.MatchString(token.Text) || body.Is(i, "var", "_") || token.Text == "satisfies"
		if handsOnTester || callsOwnMethod || checksTypes || words.List("raise throw Run cy benchmark").Has(token.Text) {
			return false
		}
	}
	return !slices.ContainsFunc(file.Calls(body), func(name string) bool { return checkingName.MatchString(name) || defines(file, name) })
}

// defines reports whether the file declares a function of this name.
func defines(f *testbody.File, name string) bool {
	for i, token := range f.Code {
		if token.Text == name && (f.Code.Is(i-1, f.Declares) || f.Code.Is(i-1, "const")) {
			return true
		}
	}
	return f.Helper(name) != nil
}
