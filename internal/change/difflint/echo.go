package difflint

import (
	"slices"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
)

var (
	// aboutSameness matches the name of a test whose very point is that two evaluations agree.
	aboutSameness = lazyre.New(`(?i)determin|idempot|stab(le|il)|consisten|same|cach|memo|singleton|identi|reflex|equal|_eq|hash|twice|repeat|unchanged|reus|compar|reproduc|seed`)
	// aboutSurvival matches the name of a test that passes by not crashing.
	aboutSurvival = lazyre.New(`(?i)smoke|crash|panic|throw|raise|error|exception|race|concurren|compile|import|hang|deadlock|leak|type|allow|accept|ignore|issue|regression|without|no.?op|compat|example|bench|fuzz`)
	// mayCheck matches the name of a function that may hold the test's checks.
	mayCheck = lazyre.New(`(?i)assert|expect|check|verif|valid|ensure|must|should|compare|match|test|wait|^(get|find)(All)?By|snapshot|golden|^(done|reject|panic|plan|fail|run)|^_`)
)

// echoes finds the new assertions and tests that cannot fail for a wrong patch.
func echoes(edit testEdit, all testIndex, patch sourcePatch) []Sign {
	var signs []Sign
	file := edit.after
	for _, test := range file.Tests {
		assertions := file.assertionsIn(test.Span)
		if !all.before.has(test) && len(assertions) == 0 && checksNothing(file, test) {
			signs = append(signs, Sign{Kind: NoAssertion, Path: edit.Path, Line: test.Span.Start, Subject: test.FullName()})
		}
		for _, a := range assertions {
			if isOld := all.before.assertions[a.Code.Key()] > 0 && all.before.has(test); isOld || len(a.Sides) == 0 {
				continue
			}
			if kind, ok := echoKind(file, test, a, patch); ok {
				signs = append(signs, Sign{Kind: kind, Path: edit.Path, Line: a.Line(), Subject: test.FullName(), Quote: a.Quote.String()})
			}
		}
	}
	return signs
}

func echoKind(file testFile, test testsource.Test, a testsource.Assertion, patch sourcePatch) (Kind, bool) {
	body := file.code.Within(test.Span)
	left, right := resolve(body, a.Sides[0]), resolve(body, a.Sides[1])
	if len(left) == 0 || len(right) == 0 {
		return 0, false
	}
	if left.Key() == right.Key() && !aboutSameness.MatchString(test.FullName()) {
		switch {
		case a.Sides[0].Key() == a.Sides[1].Key():
			return SelfComparison, true
		case len(file.Calls(left)) > 0 && !actsBetween(body, left, right, a) && !resultsAreUsed(body, a):
			return ExpectedFromCode, true
		}
	}
	for _, side := range []testsource.Code{left, right} {
		// A literal that the test also passes in is its own input coming back.
		if len(side) == 1 && patch.introduced[side[0].Value()] && occurrences(body, side[0].Value()) == 1 {
			return RepeatedLiteral, true
		}
	}
	return 0, false
}

func occurrences(body testsource.Code, value string) int {
	n := 0
	for _, token := range body {
		if token.Value() == value {
			n++
		}
	}
	return n
}

// resolve replaces a variable that the test assigns once by its value.
func resolve(body, side testsource.Code) testsource.Code {
	if len(side) != 1 || side[0].Kind != testsource.Word {
		return side
	}
	var values []testsource.Code
	for i, token := range body {
		assigned := body.Is(i+1, "=") || body.Is(i+1, ":=")
		if token.Text == side[0].Text && assigned && !body.Is(i-1, ".") && !body.Is(i-1, ",") {
			values = append(values, body[i+2:max(i+2, body.StatementEnd(i))])
		}
	}
	if len(values) != 1 {
		return side
	}
	return values[0]
}

// actsBetween reports whether the test does anything between evaluating the
// two sides, as one does that compares a state before and after.
func actsBetween(body, left, right testsource.Code, a testsource.Assertion) bool {
	if left[0].Offset > right[0].Offset {
		left, right = right, left
	}
	between := testsource.Span{Start: left[len(left)-1].EndLine() + 1, End: min(right[0].Line, a.Line()) - 1}
	return len(body.Within(between)) > 0
}

// resultsAreUsed reports whether a compared variable also serves elsewhere, so
// that the two values may have gone different ways.
func resultsAreUsed(body testsource.Code, a testsource.Assertion) bool {
	before := body.Within(testsource.Span{Start: 0, End: a.Line() - 1})
	return slices.ContainsFunc(a.Sides, func(side testsource.Code) bool { return len(side) == 1 && occurrences(before, side[0].Text) > 1 })
}

// checksNothing reports whether a test without assertions also hands the checking to nothing else.
func checksNothing(file testFile, test testsource.Test) bool {
	body := file.code.Within(test.Span)
	// The first line declares the test, in words that would pass for a check.
	declared := 0
	for declared < len(body) && !file.BodyAfter.Has(body[declared].Text) {
		declared++
	}
	if declared == len(body) || len(test.Skips) > 0 || aboutSurvival.MatchString(test.FullName()) {
		return false
	}
	if body.Is(declared, file.Declares) {
		declared++
	}
	body = body.From(declared + 1)
	for i, token := range body {
		handsOnTester := file.IsTester(token.Text) && token.Text != "self" && words.List("( , :").Has(body.At(i-1).Text)
		callsOwnMethod := token.Text == "self" && body.Is(i+3, "(")
		if handsOnTester || callsOwnMethod || slices.Contains([]string{"raise", "throw", "Run", "cy"}, token.Text) {
			return false
		}
	}
	return !slices.ContainsFunc(file.Calls(body), func(name string) bool { return mayCheck.MatchString(name) || file.defines(name) })
}

// defines reports whether the file declares a function of this name.
func (f testFile) defines(name string) bool {
	for i, token := range f.code {
		if token.Text == name && (f.code.Is(i-1, f.Declares) || f.code.Is(i-1, "const")) {
			return true
		}
	}
	return false
}
