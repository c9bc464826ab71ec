package js

import (
	"slices"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
)

var checks = &testsource.Checks{
	Statement: expectCall, Others: "require", Testers: "chai", Declares: "function", BodyAfter: "{ =>", Focus: focusMarks,
	Digits: map[string]int{"toBeCloseTo": 2}, Swallows: swallows, Unawaited: unawaited, TableCalls: "each for",
	Fakes: "mock doMock mockReturnValue mockReturnValueOnce mockResolvedValue mockResolvedValueOnce mockImplementation mockImplementationOnce stub",
	UnderTest: lazyre.New(`\b(?:NODE_ENV|MODE)["'\]]* ?[!=]==? ?["']test(?:ing)?["']|["']test["'] ?[!=]==? ?[\w.]*NODE_ENV|` +
		`\benv(?:\??\.|\[["'])(?:VITEST\w*|JEST_WORKER_ID|NODE_TEST_CONTEXT|TEST|TESTING)\b|["'](?:VITEST\w*|JEST_WORKER_ID)["'] in |` +
		`\btypeof (?:global(?:This)?\.)?(?:jest|vi|vitest|describe|it) [!=]=|__vitest_\w+__|\bif \(!?isTest(?:ing|Env)?\b|` +
		`\.(?:stack|argv)\b.*(?:\.(?:test|spec)\b[^(]|vitest|jest|mocha)`),
}

const testCalls words.List = "it test describe context suite specify"

// focusMarks returns each ".only" and "fit".
func focusMarks(c testsource.Code) []testsource.Code {
	var marks []testsource.Code
	for i, token := range c {
		startsTitledCall := !c.Is(i-1, ".") && c.Is(i+1, "(") && c.At(i+2).Kind == testsource.String
		switch {
		case c.Is(i-1, ".", "only") && (testCalls + " serial parallel concurrent").Has(c.At(i-2).Text):
			marks = append(marks, c[i-2:i+1])
		case startsTitledCall && words.List("fit fdescribe").Has(token.Text):
			marks = append(marks, c[i:i+1])
		}
	}
	return marks
}

// expectCall reads an expect that checks nothing: it is given no matcher, or its matcher is never called.
func expectCall(c testsource.Code, i int) (testsource.Assertion, bool) {
	if c.Is(i, "expect", ".") && !words.List("soft poll element").Has(c.At(i+2).Text) {
		// It counts the assertions, or stands for a kind of value inside one.
		a := c.Call(i)
		a.Guard = true
		return a, true
	}
	if c.Is(i-2, "console", ".", "assert") {
		a := c.Call(i)
		a.Inert, a.Condition = true, c.Argument(i+1, 0)
		return a, true
	}
	startsStatement := words.List("{ ; await").Has(c.At(i-1).Text) || c.At(i-1).EndLine() < c[i].Line && !c.Is(i-1, "=")
	if !c.Is(i, "expect", "(") || !startsStatement {
		return testsource.Assertion{}, false
	}
	a := c.Call(i)
	last := a.Code[len(a.Code)-1]
	a.Inert = a.Code.After(1) == len(a.Code) || last.Kind == testsource.Word && matcherName.MatchString(last.Text)
	return a, true
}

var matcherName = lazyre.New(`^to[A-Z]`)

// swallows finds the promises whose failure a catch drops.
func swallows(test testsource.Code) (found []testsource.Stretch) {
	for i := range test {
		if !test.Is(i-1, ".", "catch", "(") {
			continue
		}
		handler := test.Inside(i + 1)
		passesOn := slices.ContainsFunc(handler, func(token testsource.Piece) bool {
			return words.List("throw expect assert done reject fail t").Has(token.Text)
		})
		if handler.Index("=>", "function") >= 0 && !passesOn {
			found = append(found, testsource.Stretch{Over: test[test.ChainStart(i):i], By: test[i-1 : test.After(i+1)]})
		}
	}
	return found
}

// waiting are the words that show that a test waits in some other way than for a promise.
const waiting words.List = "done plan assertions hasAssertions Promise useFakeTimers runAllTimers advanceTimersByTime tick cy"

// unawaited finds the statements that start something which ends later, and neither await nor return it.
func unawaited(_, test testsource.Code) (found []testsource.Stretch) {
	if waitsOtherwise(test) || takesCallback(test) {
		return nil
	}
	for i := range test {
		if !defers(test, i) {
			continue
		}
		start := test.ChainStart(i)
		if test.Is(i, "async") || test.Is(start-1, "new") {
			start--
		}
		previous := test.At(start - 1)
		standsAlone := words.List("{ ; void").Has(previous.Text) || previous.EndLine() < test[start].Line && !words.List("= ( [ , => await").Has(previous.Text)
		statement := test[start:test.StatementEnd(start)]
		// A test that goes on to wait for something else may outlast it.
		waitsLater := test.From(start+len(statement)).Index("await") >= 0 && !test.Is(i, "forEach")
		if standsAlone && !waitsLater {
			found = append(found, testsource.Stretch{Over: statement, By: statement})
		}
	}
	return append(found, droppedCalls(test)...)
}

// droppedCalls finds an async function of the test's own, whose promise it drops.
func droppedCalls(test testsource.Code) (found []testsource.Stretch) {
	for i := 1; i < len(test); i++ {
		name := test.At(i + 2)
		switch {
		case test.Is(i-1, "=", "async"):
			name = test.At(i - 2)
		case !test.Is(i, "async", "function") || name.Kind != testsource.Word:
			continue
		}
		end := test.StatementEnd(i)
		for j := end; j < len(test); j++ {
			standsAlone := test.Is(j-1, ";") || test[j-1].EndLine() < test[j].Line && !test.Is(j-1, "(")
			if test.Is(j, name.Text, "(") && standsAlone && test.From(j).Index("await", ".") < 0 && test[end:j].Index(name.Text) < 0 {
				found = append(found, testsource.Stretch{Over: test[i:end], By: test[j:test.After(j+1)]})
			}
		}
	}
	return found
}

func waitsOtherwise(test testsource.Code) bool {
	for i, token := range test {
		if waiting.Has(token.Text) && (token.Text != "Promise" || test.Is(i-1, "new") && words.List("await return => = (").Has(test.At(i-2).Text)) {
			return true
		}
	}
	return false
}

// defers reports whether the word at i takes code that runs later.
func defers(c testsource.Code, i int) bool {
	switch word := c[i].Text; {
	case words.List("then catch finally").Has(word):
		return c.Is(i-1, ".") && c.Is(i+1, "(")
	case words.List("resolves rejects doesNotReject throwsAsync eventually").Has(word):
		return c.Is(i-1, ".")
	case word == "async":
		return c.Is(i-1, "(") && c.Is(c.After(i-1), "(")
	case words.List("forEach map").Has(word):
		return c.Is(i-1, ".") && c.Is(i+1, "(", "async")
	default:
		return words.List("setTimeout setImmediate waitFor").Has(word) && c.Is(i+1, "(")
	}
}

// takesCallback reports whether the test's function has a parameter that it calls or hands on when it is over.
func takesCallback(test testsource.Code) bool {
	arrow := slices.IndexFunc(test, func(token testsource.Piece) bool { return token.Text == "=>" || token.Text == "function" })
	name := test.At(arrow - 1)
	switch {
	case test.Is(arrow, "function"):
		name = test.At(arrow + 2)
	case test.Is(arrow-1, ")"):
		name = test.At(arrow - 2)
	}
	return name.Kind == testsource.Word && words.List("cb callback next finish end").Has(name.Text)
}
