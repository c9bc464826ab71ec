package difflint

import (
	"slices"

	"github.com/greenproof/greenproof/internal/change/testbody"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
)

// counterparts are an expectation and what became of it.
type counterparts struct{ old, now testbody.Expectation }

// isRegrouped reports whether a whole is now checked exactly where a part of it was.
func (m counterparts) isRegrouped() bool {
	return !isReworded(m.old, m.now) && !m.old.Subject.Is(m.now.Subject) && m.now.Subject.IsPartOf(m.old.Subject) && strength(m.now) == exact
}

// match pairs the expectations of a test before and after, and returns those of either side that have no counterpart.
func match(before, after []testbody.Expectation) (matches []counterparts, lost, gained []testbody.Expectation) {
	lost, gained = slices.Clone(before), slices.Clone(after)
	for _, belong := range []func(old, now testbody.Expectation) bool{isVerbatim, isUnchanged, isSame, isBlurred, isReworded, hasSameSubject, hasSameShape} {
		lost = slices.DeleteFunc(lost, func(old testbody.Expectation) bool {
			i := slices.IndexFunc(gained, func(now testbody.Expectation) bool { return belong(old, now) })
			if i >= 0 {
				matches, gained = append(matches, counterparts{old, gained[i]}), slices.Delete(gained, i, i+1)
			}
			return i >= 0
		})
		if len(lost)*len(gained) > maxComparisons {
			return matches, nil, nil
		}
	}
	// A check of a whole may replace those of its parts, and the other way round. The strongest counts.
	var taken []testbody.Expectation
	lost = slices.DeleteFunc(lost, func(old testbody.Expectation) bool {
		heirs := list.Filter(gained, func(now testbody.Expectation) bool { return overlaps(old, now) })
		if len(heirs) > 0 {
			heir := slices.MaxFunc(heirs, func(a, b testbody.Expectation) int { return strength(a) - strength(b) })
			matches, taken = append(matches, counterparts{old, heir}), append(taken, heirs...)
		}
		return len(heirs) > 0
	})
	gained = slices.DeleteFunc(gained, func(now testbody.Expectation) bool {
		return slices.ContainsFunc(taken, func(heir testbody.Expectation) bool { return isUnchanged(heir, now) })
	})
	return matches, lost, gained
}

// maxComparisons bounds the work for one test or table.
const maxComparisons = 1 << 20

func isSame(old, now testbody.Expectation) bool { return old.Key() == now.Key() }

func isVerbatim(old, now testbody.Expectation) bool {
	return isUnchanged(old, now) && slices.EqualFunc(old.Quote, now.Quote, func(a, b testsource.Piece) bool { return a.Text == b.Text })
}

func isUnchanged(old, now testbody.Expectation) bool {
	return isSame(old, now) && len(old.Hindrances) == len(now.Hindrances) && old.Expected.Is(now.Expected)
}

// isReworded reports whether both demand the same of subjects that may be called otherwise.
func isReworded(old, now testbody.Expectation) bool {
	sameDemand := old.Relation == now.Relation && old.Negated == now.Negated && old.Aspect == now.Aspect
	return sameDemand && old.Expected.Is(now.Expected) && (old.Subject.Is(now.Subject) || !old.Truthy && len(old.Expected.Written) > 0)
}

// isBlurred reports whether the same result is checked, but with more of it overlooked.
func isBlurred(old, now testbody.Expectation) bool {
	if now.Blurs <= old.Blurs || old.Subject.Is(now.Subject) && !old.Expected.Is(now.Expected) {
		return false
	}
	has := func(token testsource.Piece) bool {
		isHeld := func(c testsource.Code) bool { return occurrences(c, token.Value()) > 0 }
		return token.Kind == testsource.Punct || words.List("all every").Has(token.Text) || isHeld(now.Quote) || isHeld(now.Subject.Resolved)
	}
	return list.SomeAndAll(old.Subject.Written, has)
}

func hasSameSubject(old, now testbody.Expectation) bool {
	bothRaise := old.Relation == testbody.Raises && now.Relation == testbody.Raises
	return old.Subject.Is(now.Subject) && (len(old.Subject.Written) > 0 || bothRaise) && (old.Aspect == now.Aspect || old.Relation == testbody.Raises)
}

// hasSameShape reports whether two assertions differ only in their literals.
func hasSameShape(old, now testbody.Expectation) bool {
	return old.Relation == now.Relation && slices.EqualFunc(old.Quote, now.Quote, func(a, b testsource.Piece) bool {
		return a.Text == b.Text || a.Kind == b.Kind && a.Kind != testsource.Word && a.Kind != testsource.Punct
	})
}

// overlaps reports whether the subject of one is a part of the other's.
func overlaps(old, now testbody.Expectation) bool {
	return old.Subject.IsPartOf(now.Subject) || now.Subject.IsPartOf(old.Subject)
}

// The strengths of an expectation. The more values it rules out, the stronger it is.
const (
	vacuous = iota
	token
	partial
	near
	exact
)

func strength(e testbody.Expectation) int {
	switch e.Relation {
	case testbody.Vacuous:
		return vacuous
	case testbody.Exists:
		return token
	case testbody.Raises:
		if e.Negated {
			return token
		}
		return exact
	case testbody.AtLeast:
		if limit, ok := testbody.Number(e.Expected.Resolved); ok && limit <= 1 && e.Aspect == testbody.Size {
			return token
		}
		return partial
	case testbody.Partial, testbody.AtMost:
		return partial
	case testbody.Near:
		return near
	default:
		return exactStrength(e)
	}
}

func exactStrength(e testbody.Expectation) int {
	switch {
	case e.Truthy && !testbody.IsEmpty(e.Expected.Written):
		return token
	case e.Aspect != testbody.Whole && !testbody.IsEmpty(e.Expected.Resolved):
		return partial
	default:
		return exact
	}
}

// isToken reports whether the expectation asks for next to nothing: that a plain value is there.
func isToken(e testbody.Expectation) bool {
	return e.Aspect == testbody.Type || strength(e) == token && !e.Subject.Written.Is(len(e.Subject.Written)-1, ")") && (!e.Truthy || len(e.Subject.Written) == 1)
}
