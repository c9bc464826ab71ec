package testbody

import (
	"slices"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
)

const storing words.List = "append push add Add"

// catchers returns what takes the failure of the assertion at a place in the block, and lets the test go on.
func (w flow) catchers(b *block, at int) []Hindrance {
	names := texts(b.head)
	if w.Suppressors.HasAny(names) {
		return []Hindrance{{Swallowed, b.head, w.Failures.HasAny(names)}}
	}
	expectsFailure := slices.ContainsFunc(w.body.Expectations, func(e Expectation) bool {
		takesFailures := len(e.Expected.Written) == 0 || (w.Failures + " AssertionError").HasAny(NamedValues(e.Expected.Written))
		runsBlock := b.kind == scope || takesFailures && holds(e.Subject.Written, at)
		return e.Relation == Raises && !e.Guard && holds(b.head, e.Code[0].Offset) && runsBlock
	})
	if expectsFailure || slices.ContainsFunc(names, func(name string) bool { return slices.Contains(w.swallowers, name) }) {
		return []Hindrance{{Swallowed, b.head, false}}
	}
	if (*b.branches)[0] != b {
		return nil
	}
	for _, other := range *b.branches {
		switch {
		case other.kind == handler && !w.passesOn(other):
			return []Hindrance{{Swallowed, other.head, w.takesFailures(other) && !w.checks(other.body)}}
		case other.head.Is(0, "finally") && other.body.Is(0, "return"):
			return []Hindrance{{Swallowed, other.head, true}}
		}
	}
	return nil
}

func texts(c Code) []string {
	return list.Map(c, func(token testsource.Piece) string { return token.Text })
}

func (f *File) takesFailures(handler *block) bool {
	caught := texts(handler.head[1:])
	return f.Failures == "" || len(caught) < 2 || f.Failures.HasAny(caught)
}

// passesOn reports whether a handler fails, looks at what it caught, or stores something that the test reads later.
func (w flow) passesOn(handler *block) bool {
	body := handler.body
	later := texts(w.body.Code.From(w.indexOf(body.At(len(body)-1).Offset) + 1 - w.indexOf(w.body.Code[0].Offset)))
	for i := 0; i < len(body); i = body.After(i) {
		isStored := body.Is(i+1, "=") || body.Is(i+1, "+=") || body.Is(i+1, ".") && storing.Has(body.At(i+2).Text)
		if isStored && slices.Contains(later, body[i].Text) {
			return true
		}
	}
	caught := list.Filter(handler.head[1:], func(token testsource.Piece) bool { return token.Kind == testsource.Word })
	namesError := len(caught) > 0 && slices.Contains(texts(body), caught[len(caught)-1].Text)
	return failing.HasAny(texts(body)) || w.checks(body) && (namesError || !w.takesFailures(handler)) ||
		slices.ContainsFunc(w.body.Expectations, func(e Expectation) bool {
			return holds(body, e.Code[0].Offset) && (e.Relation == Fails || IsWrittenOut(e.Subject.Written) && e.Relation != Vacuous)
		})
}

// findSwallowers finds the helpers that catch a failed assertion, keep nothing of it and never fail themselves.
func (f *File) findSwallowers(parent *block, assertions []testsource.Assertion) {
	for _, b := range parent.children {
		f.findSwallowers(b, assertions)
		if b.kind != handler || !f.takesFailures(b) || b.body.Index("return", "=") >= 0 {
			continue
		}
		if helper := f.helperAt[b.head[0].Line]; helper != nil && !f.flowOf(helper, assertions).checks(helper.Code) {
			f.swallowers = append(f.swallowers, helper.Name)
		}
	}
}
