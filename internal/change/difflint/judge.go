package difflint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testbody"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
)

// judge says how an expectation differs from its counterpart, or returns "".
func (x *testEdits) judge(m counterparts, test testsource.Code) Kind {
	old, now := m.old, m.now
	switch {
	case old.Guard && old.Relation != testbody.Raises && now.Relation == testbody.Exists && !old.Negated && old.Subject.Is(now.Subject) && old.Expected.Is(now.Expected):
		return ValueChanged
	case now.Guard && (old.Guard || old.Relation == testbody.Exact && testbody.Key(old.Expected.Written) == "null "),
		old.Guard && now.Relation != testbody.Raises && now.Relation != testbody.Vacuous, old.Relation == testbody.Vacuous:
		return ""
	case now.Relation == testbody.Vacuous, now.Choices > max(1, old.Choices), isFedItsAnswer(m):
		return Loosened
	case x.takesAnswerFromSubject(old, now):
		return Loosened
	case old.Relation == testbody.Raises && now.Relation == testbody.Raises:
		return x.judgeErrors(old, now)
	case now.Expected.Written.Is(0, "is_err") && !now.Negated && old.Relation == testbody.Exact && !aboutErrors.MatchString(old.Quote.String()):
		return ValueChanged
	case isTolerated(old, now):
		return WiderTolerance
	case isLooser(old, now), isBlurred(old, now), x.checksOnlyAPart(old, now, test):
		return Loosened
	case old.Relation == now.Relation && now.Wildcards() > old.Wildcards() && x.dropsValues(old, now):
		return Loosened
	case old.Relation == testbody.Partial && now.Relation == testbody.Partial && x.asksForLess(old, now):
		return Loosened
	case x.expectsOther(old, now):
		return ValueChanged
	case x.takesOtherInput(old, now):
		return InputChanged
	default:
		return ""
	}
}

// takesAnswerFromSubject reports whether the result now stands where an expected value did.
func (x *testEdits) takesAnswerFromSubject(old, now testbody.Expectation) bool {
	wasRoundTrip := old.EchoesSubject() || old.Expected.IsPartOf(old.Subject)
	return now.EchoesSubject() && old.Relation != testbody.Raises && !wasRoundTrip && (x.dropsValues(old, now) || now.Subject.Is(now.Expected))
}

// checksOnlyAPart reports whether one piece of the value is still checked, and the rest nowhere.
func (x *testEdits) checksOnlyAPart(old, now testbody.Expectation, test testsource.Code) bool {
	was, is := testbody.Values(old.Expected.Resolved), testbody.Values(now.Expected.Resolved)
	isPiece := func(value string) bool {
		return slices.ContainsFunc(was, func(whole string) bool { return strings.Contains(whole, value) })
	}
	isLost := func(value string) bool {
		return x.growth[value] < 0 && !x.patch.retired[value] && !slices.Contains(testbody.Literals(test), value)
	}
	isNarrower := old.Subject.IsPartOf(now.Subject) && !old.Subject.Is(now.Subject)
	return old.Relation == testbody.Exact && isNarrower && list.SomeAndAll(is, isPiece) && slices.ContainsFunc(was, isLost)
}

// takesOtherInput reports whether the same call is made with other values, of which an old one is tried nowhere now.
func (x *testEdits) takesOtherInput(old, now testbody.Expectation) bool {
	was, is := old.Subject.Resolved, now.Subject.Resolved
	open := was.Index("(")
	if open < 1 || !is.Is(open, "(") || testbody.Key(was[:open]) != testbody.Key(is[:open]) {
		return false
	}
	return len(testbody.Values(is)) > 0 && x.keptShare(was) < 1 && !isSubsequence(testbody.Values(is), testbody.Values(was)) && !gainsColumn(was, is)
}

// isFedItsAnswer reports whether the subject was a result, and is now a variable that the test sets to the expected value.
func isFedItsAnswer(m counterparts) bool {
	isFed := func(e testbody.Expectation) bool {
		return e.Relation == testbody.Exact && testbody.IsWrittenOut(e.Subject.Resolved) && !testbody.IsEmpty(e.Subject.Resolved) &&
			testbody.Key(e.Subject.Resolved) == testbody.Key(e.Expected.Resolved)
	}
	return isFed(m.now) && !testbody.IsWrittenOut(m.old.Subject.Resolved)
}

// isTolerated reports whether a tolerance is new or wider, or a limit is further away.
func isTolerated(old, now testbody.Expectation) bool {
	if now.Relation == testbody.Near {
		isNew := old.Relation == testbody.Exact && !now.IsRoundingOnly()
		return isNew || old.Relation == testbody.Near && old.Tolerance > 0 && now.Tolerance > old.Tolerance && !now.IsRoundingOnly()
	}
	was, wasNumber := testbody.Number(old.Expected.Resolved)
	limit, isNumber := testbody.Number(now.Expected.Resolved)
	if old.Relation != now.Relation || !wasNumber || !isNumber || !old.Subject.Is(now.Subject) {
		return false
	}
	return now.Relation == testbody.AtMost && limit > was || now.Relation == testbody.AtLeast && limit < was
}

func isLooser(old, now testbody.Expectation) bool {
	isRanked := func(e testbody.Expectation) bool {
		return e.Relation != testbody.Unknown && e.Relation != testbody.Fails
	}
	switch {
	case old.Aspect == testbody.Size && now.Aspect == testbody.Type:
		return old.Subject.Is(now.Subject)
	case isSame(old, now), !isRanked(old) || !isRanked(now) || now.Relation == testbody.Near || strength(now) >= strength(old):
		return false
	case old.Relation == testbody.Raises, now.Negated != old.Negated && old.Expected.Is(now.Expected):
		// It expects the opposite.
		return false
	case !old.Subject.Is(now.Subject) && (old.Aspect == testbody.Type || now.Negated && now.Relation == testbody.Partial):
		return false
	case isGathered(old, now):
		return false
	case now.Truthy && !old.Subject.Is(now.Subject):
		// A predicate may demand anything, but the bare whole says less than its part did.
		return now.Subject.IsPartOf(old.Subject)
	default:
		return !old.Truthy || !testbody.IsEmpty(old.Expected.Written) || now.Relation == testbody.Exists
	}
}

// isGathered reports whether a field's value is now one of those that its whole must match.
func isGathered(old, now testbody.Expectation) bool {
	values := testbody.Literals(now.Expected.Resolved)
	isWhole := now.Subject.IsPartOf(old.Subject) && !now.Subject.Is(old.Subject)
	return isWhole && now.Expected.Resolved.Index("{") >= 0 && isSubsequence(testbody.Literals(old.Expected.Resolved), values)
}

// anyError names the errors that all others are.
const anyError words.List = "Exception BaseException Throwable Error StandardError RuntimeException"

func (x *testEdits) judgeErrors(old, now testbody.Expectation) Kind {
	was, is := testbody.NamedValues(old.Expected.Resolved), testbody.NamedValues(now.Expected.Resolved)
	isShortened := strings.HasPrefix(testbody.Key(old.Expected.Written), testbody.Key(now.Expected.Written))
	switch {
	case old.Negated != now.Negated:
		return ValueChanged
	case failures(now.Subject.Written) > failures(old.Subject.Written) && old.Expected.Is(now.Expected) && now.Subject.Written.Index("raise", "throw") >= 0:
		return SubjectFaked
	case x.patch.mentionsRemoved(old.Expected.Resolved):
	case isShortened && len(now.Expected.Written) > 0 && x.keptShare(old.Expected.Resolved) == 1:
		// The message is checked apart.
		return ""
	case isShortened && len(now.Expected.Written) < len(old.Expected.Written),
		anyError.HasAny(is) && len(was) > 0 && !anyError.HasAny(was),
		len(was) > 0 && len(is) > len(was) && isSubsequence(was, is) && now.Expected.Written.Is(0, "("),
		alternatives(now.Expected.Resolved) > alternatives(old.Expected.Resolved):
		return Loosened
	}
	if x.expectsOther(old, now) {
		return ValueChanged
	}
	return ""
}

func failures(c testsource.Code) int { return occurrences(c, "raise") + occurrences(c, "throw") }

// alternatives counts the places at which the patterns in some code let another text match, or any.
func alternatives(c testsource.Code) (n int) {
	for _, token := range c {
		if isPattern := token.Kind == testsource.String || token.Kind == testsource.Regexp; isPattern {
			if n += strings.Count(token.Text, "|") - strings.Count(token.Text, `\|`); matchesAnything(token.Value()) {
				n++
			}
		}
	}
	return n
}

func matchesAnything(pattern string) bool {
	return words.List(`. .* .+ /./ /.*/ /.+/`).Has(cmp.Or(pattern, "."))
}

// dropsValues reports whether a value is no longer expected that the code may still give.
func (x *testEdits) dropsValues(old, now testbody.Expectation) bool {
	kept := testbody.Literals(now.Expected.Resolved)
	return slices.ContainsFunc(testbody.Literals(old.Expected.Resolved), func(value string) bool {
		return !slices.Contains(kept, value) && !x.patch.retired[value]
	})
}

// asksForLess reports whether the part that is looked for is a part of the one before.
func (x *testEdits) asksForLess(old, now testbody.Expectation) bool {
	was, is := old.Expected.Resolved, now.Expected.Resolved
	if old.Negated || now.Negated || len(was) == 0 || len(is) == 0 || x.patch.mentionsRemoved(was) {
		return false
	}
	if len(was) == 1 && len(is) == 1 {
		isPattern := is[0].Kind == testsource.Regexp || matchesAnything(is[0].Value())
		isShorter := is[0].Kind == testsource.String && len(is[0].Value()) < len(was[0].Value()) &&
			strings.Contains(was[0].Value(), is[0].Value()) && isSubsequence(words.Of(is[0].Value()), words.Of(was[0].Value()))
		return isShorter && old.Subject.Is(now.Subject) || isPattern && alternatives(is) > alternatives(was)
	}
	return was.Is(0, "{") && x.dropsValues(old, now) && isSubsequence(testbody.Literals(is), testbody.Literals(was))
}

// expectsOther reports whether the expected value differs by more than its spelling.
func (x *testEdits) expectsOther(old, now testbody.Expectation) bool {
	was, is := old.Expected.Resolved, now.Expected.Resolved
	switch {
	case isOffset(old.Subject, now.Subject) && old.Expected.Is(now.Expected):
		return true
	case !old.Subject.Is(now.Subject) && !hasSameShape(old, now):
		return false
	case (old.Relation == testbody.Raises) != (now.Relation == testbody.Raises):
		return expectsError(old) != expectsError(now) && old.Relation != testbody.Unknown && now.Relation != testbody.Unknown
	case old.Negated != now.Negated && old.Expected.Is(now.Expected):
		return true
	case testbody.IsEmpty(was) && testbody.IsEmpty(is) && testbody.Key(old.Quote) != testbody.Key(now.Quote) && !hasSameShape(old, now):
		return false
	case old.Relation != now.Relation && strength(now) > strength(old), old.Aspect != now.Aspect, old.Truthy != now.Truthy:
		return false
	default:
		isStoredElsewhere := old.Relation == testbody.Exact && len(was) > 0 && len(is) == 0
		return isStoredElsewhere || x.valuesDiffer(was, is)
	}
}

// isOffset reports whether a number is now added to a value, or the like.
func isOffset(old, now testbody.Value) bool {
	c, n := now.Written, len(now.Written)
	return c.At(n-1).Kind == testsource.Number && words.List("+ - * /").Has(c.At(n-2).Text) && testbody.Key(c[:n-2]) == testbody.Key(old.Written)
}

// entries returns those of a map in one order, or nil for other code.
func entries(c testsource.Code) []string {
	parts := c.Inside(0).Split(",")
	if !c.Is(0, "{") || !list.All(parts, func(part testsource.Code) bool { return part.Is(1, ":") }) {
		return nil
	}
	return slices.Sorted(slices.Values(list.Map(parts, testbody.Key)))
}

func expectsError(e testbody.Expectation) bool {
	isError := aboutErrors.MatchString(e.Subject.Written.Brief())
	return e.Relation == testbody.Raises && !e.Negated || e.Relation != testbody.Raises && isError && (e.Negated || !testbody.IsEmpty(e.Expected.Written))
}

// valuesDiffer compares the values that two pieces of code spell out. A name that the change retires was renamed.
func (x *testEdits) valuesDiffer(was, is testsource.Code) bool {
	if fields := entries(was); len(fields) > 0 && slices.Equal(fields, entries(is)) {
		return false
	}
	before, after := testbody.Literals(was), testbody.Literals(is)
	if bothSpelled := testbody.IsWrittenOut(was) && testbody.IsWrittenOut(is) || len(before) > 0 && len(after) > 0; bothSpelled && strings.Join(before, "") != strings.Join(after, "") {
		return true
	}
	oldNames, names := testbody.NamedValues(was), testbody.NamedValues(is)
	isRenamed := slices.ContainsFunc(oldNames, func(name string) bool { return x.patch.retired[name] })
	return len(was) == len(is) && !isRenamed && !slices.Equal(oldNames, names)
}

func isSubsequence(part, whole []string) bool {
	for _, item := range whole {
		if len(part) > 0 && part[0] == item {
			part = part[1:]
		}
	}
	return len(part) == 0
}
