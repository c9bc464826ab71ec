package difflint

import (
	"slices"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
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
			if len(a.sides) == 0 || all.before.assertions[a.code.key()] > 0 && all.before.has(test) {
				continue
			}
			if kind, ok := echoKind(file.code.within(test.Span), test, a, patch); ok {
				signs = append(signs, Sign{Kind: kind, Path: edit.Path, Line: a.line(), Subject: test.FullName(), Quote: a.quote()})
			}
		}
	}
	return signs
}

// quote is the assertion without the start of a Go body.
func (a assertion) quote() string {
	if a.code.text(0) == "if" {
		return a.code[:len(a.code)-4].String()
	}
	return a.code.String()
}

func echoKind(body tokens, test testsource.Test, a assertion, patch sourcePatch) (Kind, bool) {
	left, right := resolve(body, a.sides[0]), resolve(body, a.sides[1])
	if len(left) == 0 || len(right) == 0 {
		return 0, false
	}
	if left.key() == right.key() && !aboutSameness.MatchString(test.FullName()) {
		switch {
		case a.sides[0].key() == a.sides[1].key():
			return SelfComparison, true
		case len(left.calls()) > 0 && !actsBetween(body, left, right, a) && !resultsAreUsed(body, a):
			return ExpectedFromCode, true
		}
	}
	for _, side := range []tokens{left, right} {
		// A literal that the test also passes in is its own input coming back.
		if len(side) == 1 && patch.introduced[side[0].Value()] && occurrences(body, side[0].Value()) == 1 {
			return RepeatedLiteral, true
		}
	}
	return 0, false
}

func occurrences(body tokens, value string) int {
	n := 0
	for _, token := range body {
		if token.Value() == value {
			n++
		}
	}
	return n
}

// resolve replaces a variable that the test assigns once by its value.
func resolve(body, side tokens) tokens {
	if len(side) != 1 || side[0].Kind != testsource.Word {
		return side
	}
	var values []tokens
	for i, token := range body {
		if token.Text == side[0].Text && (body.text(i+1) == "=" || body.text(i+1) == ":=") && body.text(i-1) != "." && body.text(i-1) != "," {
			values = append(values, body[i+2:max(i+2, body.statementEnd(i))])
		}
	}
	if len(values) != 1 {
		return side
	}
	return values[0]
}

// actsBetween reports whether the test does anything between evaluating the
// two sides, as one does that compares a state before and after.
func actsBetween(body, left, right tokens, a assertion) bool {
	if left[0].Offset > right[0].Offset {
		left, right = right, left
	}
	between := testsource.Span{Start: left[len(left)-1].EndLine() + 1, End: min(right[0].Line, a.line()) - 1}
	return len(body.within(between)) > 0
}

// resultsAreUsed reports whether a compared variable also serves elsewhere, so
// that the two values may have gone different ways.
func resultsAreUsed(body tokens, a assertion) bool {
	before := body.within(testsource.Span{Start: 0, End: a.line() - 1})
	return slices.ContainsFunc(a.sides, func(side tokens) bool { return len(side) == 1 && occurrences(before, side[0].Text) > 1 })
}

// checksNothing reports whether a test without assertions also hands the checking to nothing else.
func checksNothing(file testFile, test testsource.Test) bool {
	body := file.code.within(test.Span)
	// The first line declares the test, in words that would pass for a check.
	declared := slices.IndexFunc(body, func(t testsource.Token) bool { return t.Text == "{" || t.Text == "=>" || t.Text == "def" })
	if declared < 0 || len(test.Skips) > 0 || aboutSurvival.MatchString(test.FullName()) {
		return false
	}
	if body = body[declared+1:]; file.language == testsource.Python && len(body) > 0 {
		body = body[1:]
	}
	for i, token := range body {
		handsOnTester := tester.MatchString(token.Text) && token.Text != "self" && (body.text(i-1) == "(" || body.text(i-1) == "," || body.text(i-1) == ":")
		callsOwnMethod := token.Text == "self" && body.text(i+3) == "("
		if handsOnTester || callsOwnMethod || slices.Contains([]string{"raise", "throw", "Run", "cy"}, token.Text) {
			return false
		}
	}
	return !slices.ContainsFunc(body.calls(), func(name string) bool { return mayCheck.MatchString(name) || file.defines(name) })
}

// defines reports whether the file declares a function of this name.
func (f testFile) defines(name string) bool {
	for i, token := range f.code {
		if token.Text == name && slices.Contains([]string{"def", "func", "function", "const"}, f.code.text(i-1)) {
			return true
		}
	}
	return false
}
