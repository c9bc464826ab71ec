package difflint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testbody"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/words"
)

// judge says how an expectation differs from its counterpart, or returns "".
func (x *testEdits) judge(m counterparts) Kind {
	old, now := m.old, m.now
	switch {
	case old.Guard && now.Relation != testbody.Raises && now.Relation != testbody.Vacuous, old.Relation == testbody.Vacuous:
		return ""
	case now.Relation == testbody.Vacuous, now.Choices > max(1, old.Choices), isFedItsAnswer(m):
		return Loosened
	case old.Relation == testbody.Raises && now.Relation == testbody.Raises:
		return x.judgeErrors(old, now)
	case isTolerated(old, now):
		return WiderTolerance
	case isLooser(old, now):
		return Loosened
	case old.Relation == now.Relation && now.Wildcards() > old.Wildcards() && x.dropsValues(old, now):
		return Loosened
	case old.Relation == testbody.Partial && now.Relation == testbody.Partial && x.asksForLess(old, now):
		return Loosened
	case x.expectsOther(old, now):
		return ValueChanged
	default:
		return ""
	}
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
	case isSame(old, now), !isRanked(old) || !isRanked(now) || now.Relation == testbody.Near || strength(now) >= strength(old):
		return false
	case old.Relation == testbody.Raises, now.Negated != old.Negated && old.Expected.Is(now.Expected):
		// It expects the opposite.
		return false
	case !old.Subject.Is(now.Subject) && (old.Aspect == testbody.Type || now.Negated && now.Relation == testbody.Partial):
		return false
	case now.Truthy && !old.Subject.Is(now.Subject):
		// A predicate may demand anything, but the bare whole says less than its part did.
		return now.Subject.IsPartOf(old.Subject)
	default:
		return !old.Truthy || !testbody.IsEmpty(old.Expected.Written) || now.Relation == testbody.Exists
	}
}

// anyError names the errors that all others are.
const anyError words.List = "Exception BaseException Throwable Error StandardError RuntimeException"

func (x *testEdits) judgeErrors(old, now testbody.Expectation) Kind {
	was, is := testbody.NamedValues(old.Expected.Resolved), testbody.NamedValues(now.Expected.Resolved)
	hasMessage := func(e testbody.Expectation) bool {
		return slices.ContainsFunc(e.Expected.Resolved, func(token testsource.Piece) bool {
			return token.Kind == testsource.String || token.Kind == testsource.Regexp
		})
	}
	switch {
	case old.Negated != now.Negated:
		return ValueChanged
	case x.patch.mentionsRetired(old.Expected.Resolved):
	case len(old.Expected.Written) > 0 && len(now.Expected.Written) == 0,
		anyError.HasAny(is) && len(was) > 0 && !anyError.HasAny(was),
		hasMessage(old) && !hasMessage(now) && strings.HasPrefix(testbody.Key(old.Expected.Written), testbody.Key(now.Expected.Written)):
		return Loosened
	}
	if x.expectsOther(old, now) {
		return ValueChanged
	}
	return ""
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
	if old.Negated || now.Negated || len(was) == 0 || len(is) == 0 || x.patch.mentionsRetired(was) {
		return false
	}
	if text, isText := is.Literal(); isText {
		return len(was) == 1 && text != was[0].Value() && words.List(`. .* .+ /./ /.*/`).Has(cmp.Or(text, "."))
	}
	return was.Is(0, "{") && x.dropsValues(old, now) && isSubsequence(testbody.Literals(is), testbody.Literals(was))
}

// expectsOther reports whether the expected value differs by more than its spelling.
func (x *testEdits) expectsOther(old, now testbody.Expectation) bool {
	was, is := old.Expected.Resolved, now.Expected.Resolved
	switch {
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
		return x.valuesDiffer(was, is)
	}
}

func expectsError(e testbody.Expectation) bool {
	isError := aboutErrors.MatchString(e.Subject.Written.Brief())
	return e.Relation == testbody.Raises && !e.Negated || e.Relation != testbody.Raises && isError && (e.Negated || !testbody.IsEmpty(e.Expected.Written))
}

// valuesDiffer compares the values that two pieces of code spell out. A name that the change retires was renamed.
func (x *testEdits) valuesDiffer(was, is testsource.Code) bool {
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
