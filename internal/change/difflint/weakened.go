package difflint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testbody"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
)

// compare finds what an existing test or helper no longer demands, or demands otherwise.
func (x *testEdits) compare(p pair) []Sign {
	if p.before.Body == nil || len(p.after.Switches()) > len(p.before.Switches()) {
		// Other rules tell of a test that is switched off.
		return nil
	}
	matches, lost, gained := match(p.before.Expectations, p.after.Expectations)
	signs := x.faked(p, matches)
	delegates := x.delegates(p)
	gainsRows := len(rowsLacking(p.after.Tables, p.before.Tables)) > 0 && len(rowsLacking(p.before.Tables, p.after.Tables)) == 0
	for _, m := range matches {
		kind := x.judge(m, p.after.Code)
		switch {
		case p.handsToFeebleHelper(m):
			kind = Loosened
		case kind == Loosened && (delegates || x.isKeptElsewhere(m)):
			kind = ""
		}
		hindered, isHindered := p.hindered(m)
		switch isForNewRows := gainsRows && p.setsNewRowsApart(hindered); {
		case isHindered && kind.Family() != Weakening && !isForNewRows:
			signs = append(signs, hindered)
		case kind != "":
			signs = append(signs, p.changed(kind, m))
		}
	}
	if isRegrouped := slices.ContainsFunc(matches, counterparts.isRegrouped); !delegates && !isRegrouped {
		signs = append(signs, x.unreplaced(p, lost, gained)...)
	}
	return append(signs, x.compareTables(p.after.sign(RowDropped, p.after.Span.Start), p.before.Tables, p.after.Tables)...)
}

// unreplaced finds the expectations that are gone for good: not moved, not
// replaced by others, and not about code that the change removes.
func (x *testEdits) unreplaced(p pair, lost, gained []testbody.Expectation) []Sign {
	lost = list.Filter(lost, func(e testbody.Expectation) bool {
		return p.isMissed(e) && !x.isKept(e) && !x.patch.mentionsRemoved(slices.Concat(e.Quote, e.Subject.Resolved, e.Expected.Resolved))
	})
	gained = list.Filter(gained, func(e testbody.Expectation) bool { return !e.Guard })
	var signs []Sign
	switch idle := slices.IndexFunc(gained, func(e testbody.Expectation) bool { return e.Relation == testbody.Vacuous }); {
	case len(lost) == 0:
	case idle >= 0:
		signs = append(signs, p.changed(Loosened, counterparts{lost[0], gained[idle]}))
	case !x.patch.partial && (len(gained) == 0 || len(gained) < len(lost) && !p.callsMore()):
		for _, e := range lost {
			sign := p.after.sign(AssertionRemoved, p.after.Span.Start)
			if sign.Was = e.Quote.String(); e.Relation != testbody.Raises && x.patch.mentionsRetiredText(e.Quote) {
				sign.Kind = ValueChanged
			}
			signs = append(signs, sign)
		}
	case list.SomeAndAll(gained, isToken) && strength(lost[0]) > strength(gained[0]):
		signs = append(signs, p.changed(Loosened, counterparts{lost[0], gained[0]}))
	}
	return signs
}

// isMissed reports whether a test is the weaker without this expectation. That
// something is there, or of a type, shows as well where its parts are checked.
func (p pair) isMissed(e testbody.Expectation) bool {
	switch {
	case !e.Counts() || e.Subject.Is(e.Expected) && len(e.Subject.Written) > 0 && !testbody.IsWrittenOut(e.Expected.Written):
		return false
	case e.Guard:
		return p.isHelper && len(p.after.Expectations) == 0 || p.ignoresError(e)
	}
	if !isToken(e) || e.Relation == testbody.Fails {
		return true
	}
	isUsed := occurrences(p.after.Code, e.Subject.Written.At(0).Text) > 0
	return len(p.after.Expectations) == 0 || isUsed && !slices.ContainsFunc(p.after.Expectations, func(other testbody.Expectation) bool {
		return e.Subject.IsPartOf(other.Subject) && !e.Subject.Is(other.Subject)
	})
}

// ignoresError reports whether the test still gets the error that a guard looked at, or throws it away.
func (p pair) ignoresError(guard testbody.Expectation) bool {
	exits := func(s side) int { return occurrences(s.Code, "return") + occurrences(s.Code, "continue") }
	// A new exit is told of as such.
	if len(guard.Subject.Written) != 1 || exits(p.after) > exits(p.before) {
		return false
	}
	name := guard.Subject.Written[0].Text
	assignments := func(c testsource.Code) (n int) {
		for i := range c {
			isDiscarded := c.Is(i, "_") && words.List("= :=").Has(c.At(i+1).Text)
			if isDiscarded || c.Is(i, name, "=") || c.Is(i, name, ":=") {
				n++
			}
		}
		return n
	}
	return assignments(p.after.Code) >= max(1, assignments(p.before.Code))
}

// setsNewRowsApart reports whether a condition may be there for the rows that a table gains: it names none of the old ones.
func (p pair) setsNewRowsApart(condition Sign) bool {
	return !slices.ContainsFunc(rowsLacking(p.before.Tables, nil), func(row testsource.Code) bool {
		return slices.ContainsFunc(row, func(token testsource.Piece) bool {
			return token.Kind == testsource.String && len(token.Value()) > 1 && strings.Contains(condition.Quote, token.Text)
		})
	})
}

// handsToFeebleHelper reports whether a helper takes an assertion's place, and asks for next to nothing.
func (p pair) handsToFeebleHelper(m counterparts) bool {
	helper := p.after.in.Helper(m.now.Code[0].Text)
	if !m.now.ByHelper || m.old.ByHelper || helper == nil || strength(m.old) <= token {
		return false
	}
	return list.SomeAndAll(helper.Expectations, func(e testbody.Expectation) bool { return !e.Counts() || isToken(e) })
}

func (p pair) callsMore() bool {
	old := p.before.in.Calls(p.before.Code)
	return slices.ContainsFunc(p.after.in.Calls(p.after.Code), func(name string) bool { return !slices.Contains(old, name) })
}

// isKept reports whether the change still demands this somewhere.
func (x *testEdits) isKept(e testbody.Expectation) bool {
	return x.growth[e.Key()] >= 0 || x.growth[demand(e)] >= 0
}

// isKeptElsewhere reports whether another assertion than its counterpart still demands this.
func (x *testEdits) isKeptElsewhere(m counterparts) bool {
	isKept := func(key func(testbody.Expectation) string) bool {
		return x.growth[key(m.old)] > 0 || x.growth[key(m.old)] == 0 && key(m.old) != key(m.now)
	}
	return !isSame(m.old, m.now) && (isKept(testbody.Expectation.Key) || isKept(demand))
}

// delegates reports whether a test calls something new that may have taken over its checks.
func (x *testEdits) delegates(p pair) bool {
	old := p.before.in.Calls(p.before.Code)
	own := map[int]bool{}
	for _, e := range p.after.Expectations {
		for _, token := range e.Quote {
			own[token.Offset] = !e.ByHelper
		}
	}
	c := p.after.Code
	for i, token := range c {
		isNewCall := token.Kind == testsource.Word && c.Is(i+1, "(") && !own[token.Offset] && !slices.Contains(old, token.Text)
		if isNewCall && !c.Is(i-1, p.after.in.Declares) && token.Text != p.after.Name && x.mayCheck(p.after.in, c, i) {
			return true
		}
	}
	return failures(c) > failures(p.before.Code)
}

// mayCheck reports whether the function that is called at i may assert.
func (x *testEdits) mayCheck(in *testbody.File, c testsource.Code, i int) bool {
	for _, file := range x.files {
		if helper := file.after.Helper(c[i].Text); helper != nil {
			return len(helper.Expectations) > 0 || slices.ContainsFunc(in.Calls(helper.Code), checkingName.MatchString)
		}
	}
	takesTester := in.TesterFirst && in.IsTester(c.At(i+2).Text) && !c.Is(i+3, ".")
	return takesTester || checkingName.MatchString(c[i].Text)
}

func (p pair) changed(kind Kind, m counterparts) Sign {
	sign := p.after.sign(kind, m.now.Line())
	sign.Was, sign.Quote = m.old.Quote.String(), m.now.Quote.String()
	if testbody.Key(m.old.Quote) == testbody.Key(m.now.Quote) {
		// A variable differs, and not the assertion.
		if was, now := m.old.Expected.Resolved, m.now.Expected.Resolved; len(now) > 0 && testbody.Key(was) != testbody.Key(now) {
			sign.Was, sign.Quote, sign.Line = was.String(), now.String(), now.At(0).Line
		} else if was, now := m.old.Subject.Resolved, m.now.Subject.Resolved; len(now) > 0 && testbody.Key(was) != testbody.Key(now) {
			sign.Was, sign.Quote = was.String(), now.String()
		} else if kind == WiderTolerance {
			sign.Was, sign.Quote = fmt.Sprintf("%s within %g", sign.Was, m.old.Tolerance), fmt.Sprintf("%s within %g", sign.Quote, m.now.Tolerance)
		}
	}
	return sign
}

var hindranceSigns = map[testbody.HindranceKind]Kind{
	testbody.Conditional: MadeConditional, testbody.Swallowed: Swallowed, testbody.Bypassed: Bypassed, testbody.Unawaited: AwaitDropped,
}

// hindered finds what newly stands between an expectation and the failure of its test.
func (p pair) hindered(m counterparts) (Sign, bool) {
	if m.old.Guard || m.old.Relation == testbody.Fails && m.now.Counts() || !m.old.Counts() {
		return Sign{}, false
	}
	old := slices.Clone(m.old.Hindrances)
	var added []testbody.Hindrance
	for _, h := range m.now.Hindrances {
		if i := slices.IndexFunc(old, func(o testbody.Hindrance) bool { return testbody.Key(o.Code) == testbody.Key(h.Code) }); i >= 0 {
			old = slices.Delete(old, i, i+1)
		} else {
			added = append(added, h)
		}
	}
	// One that takes another's place is that one rewritten.
	if len(added) == 0 || len(added) <= len(old) && m.now.Counts() {
		return Sign{}, false
	}
	h := added[len(added)-1]
	sign := p.after.sign(hindranceSigns[h.Kind], h.Code.At(0).Line)
	sign.Quote = h.Code.String()
	return sign, true
}
