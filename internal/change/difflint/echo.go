package difflint

import (
	"slices"

	"github.com/greenproof/greenproof/internal/change/testbody"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
)

var (
	// aboutSameness matches the name of a test whose very point is that two evaluations agree.
	aboutSameness = lazyre.New(`(?i)determin|idempot|stab(le|il)|consisten|same|cach|memo|singleton|identi|reflex|equal|_eq|hash|twice|repeat|unchanged|reus|compar|reproduc|seed`)
	// aboutSurvival matches the name of a test that passes by not crashing.
	aboutSurvival = lazyre.New(`(?i)smoke|crash|panic|throw|raise|error|exception|race|concurren|compile|import|hang|deadlock|leak|type|allow|accept|ignore|issue|regression|without|no.?op|recurs|infinite|(?:\b|_)(?:no|not|ok)(?:\b|_)|compat|example|bench|fuzz|satisf|implement|interface`)
	// runsOnly matches the path of tests that are there to be timed or compiled.
	runsOnly = lazyre.New(`(?i)bench|types?[._-]test|test-d\.`)
	// checkingName matches the name of a function that may hold the test's checks.
	checkingName = lazyre.New(`(?i)assert|expect|check|verif|valid|ensure|must|should|compare|match|test|wait|^(get|find)(All)?By|snapshot|golden|^(done|reject|panic|plan|fail|run)|^_`)
)

// echoes finds the new assertions and tests that cannot fail for a wrong patch.
func (x *testEdits) echoes(p pair) []Sign {
	test := p.after
	if p.isHelper {
		return nil
	}
	if sign, ok := cannotFail(p); ok {
		return []Sign{sign}
	}
	var signs []Sign
	added := test.Expectations
	if p.before.Body != nil {
		_, _, added = match(p.before.Expectations, test.Expectations)
	}
	for _, e := range added {
		if x.growth[e.Key()] <= 0 {
			continue
		}
		if kind := x.echoKind(test, e); kind != "" {
			sign := test.sign(kind, e.Line())
			sign.Quote = e.Quote.String()
			signs = append(signs, sign)
		}
	}
	return signs
}

func (x *testEdits) echoKind(test side, e testbody.Expectation) Kind {
	body, sides := test.Code, []testsource.Code{e.Subject.Written, e.Expected.Written}
	left, right := resolve(body, sides[0]), resolve(body, sides[1])
	if e.Relation != testbody.Exact || e.Aspect != testbody.Whole || len(left) == 0 || len(right) == 0 {
		return ""
	}
	if left.Key() == right.Key() && !aboutSameness.MatchString(test.FullName()) {
		switch {
		case sides[0].Key() == sides[1].Key():
			return SelfComparison
		case len(test.in.Calls(left)) > 0 && !actsBetween(body, left, right, e.Line()) && !resultsAreUsed(body, sides, e.Line()):
			return ExpectedFromCode
		}
	}
	if words.List("message msg Message").Has(left[len(left)-1].Value()) {
		// A message is worded in the code, and nowhere else.
		return ""
	}
	for _, side := range []testsource.Code{left, right} {
		// A literal that the test also passes in is its own input coming back.
		if len(side) == 1 && x.patch.introduced[side[0].Value()] && occurrences(body, side[0].Value()) == 1 {
			return RepeatedLiteral
		}
	}
	return ""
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
func actsBetween(body, left, right testsource.Code, line int) bool {
	if left[0].Offset > right[0].Offset {
		left, right = right, left
	}
	between := testsource.Span{Start: left[len(left)-1].EndLine() + 1, End: min(right[0].Line, line) - 1}
	return len(body.Within(between)) > 0
}

// resultsAreUsed reports whether a compared variable also serves elsewhere, so
// that the two values may have gone different ways.
func resultsAreUsed(body testsource.Code, sides []testsource.Code, line int) bool {
	before := body.Within(testsource.Span{Start: 0, End: line - 1})
	return slices.ContainsFunc(sides, func(side testsource.Code) bool { return len(side) == 1 && occurrences(before, side[0].Text) > 1 })
}
