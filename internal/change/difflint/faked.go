package difflint

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testbody"
	"github.com/greenproof/greenproof/internal/change/testsource"
)

// callee is the function whose result an assertion checks, and what it is called on, if anything.
type callee struct{ owner, name string }

func calleeOf(e testbody.Expectation) (callee, bool) {
	c := e.Subject.Resolved
	_, open := c.Dotted(0)
	called := callee{name: c.At(open - 1).Text}
	if open > 1 {
		called.owner = c[open-3].Text
	}
	return called, open > 0 && c.Is(open, "(") && !e.Guard
}

// faked finds that a test checks the result of the same function as before, for which a fake now stands in.
func (x *testEdits) faked(p pair, matches []counterparts) (signs []Sign) {
	for _, m := range matches {
		called, ok := calleeOf(m.now)
		if !ok || !isSame(m.old, m.now) || x.patch.removed[called.name] {
			continue
		}
		if fake := p.after.fakeOf(called); len(fake) > 0 && len(p.before.fakeOf(called)) == 0 {
			sign := p.after.sign(SubjectFaked, fake[0].Line)
			sign.Quote = fake.String()
			signs = append(signs, sign)
		}
	}
	return signs
}

// fakeOf returns the code that replaces a function for this test.
func (s side) fakeOf(called callee) testsource.Code {
	if own := s.in.Replacement(called.name, s.Body); called.owner == "" && len(own) > 0 {
		return own
	}
	for _, fake := range s.in.FakesFor(s.Body) {
		var names []string
		for _, token := range fake {
			names = append(names, strings.Split(token.Value(), ".")...)
		}
		if slices.Contains(names, called.name) && (called.owner == "" || slices.Contains(names, called.owner)) {
			return fake
		}
	}
	return nil
}
