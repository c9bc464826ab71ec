package testbody

import (
	"slices"

	"github.com/greenproof/greenproof/internal/kit/list"
)

func (f *File) readFakes() {
	for i, token := range f.Code {
		if f.Fakes.Has(token.Text) && (f.Code.Is(i+1, "(") || f.Code.Is(i+1, ".")) {
			f.fakes = append(f.fakes, f.Code[f.Code.ChainStart(i):f.Code.StatementEnd(i)])
		}
	}
}

// bearsOn reports whether the code lies in the test, or outside every test.
func (f *File) bearsOn(c Code, test *Body) bool {
	return test.Span.Contains(c[0].Line) || f.testAt[c[0].Line] == nil
}

// FakesFor returns the statements that put a fake in the place of some function while the test runs.
func (f *File) FakesFor(test *Body) []Code {
	return list.Filter(f.fakes, func(fake Code) bool { return f.bearsOn(fake, test) })
}

// Replacement returns the function of this name that the file writes for the test, if it calls no other.
func (f *File) Replacement(name string, test *Body) Code {
	written := list.Filter(f.assignments[name], func(value Code) bool {
		return f.bearsOn(value, test) && value.Index("lambda", "=>", "function", "func") >= 0
	})
	declaration := test.Code.From(test.Code.Index(f.Declares))
	isFixture := slices.Contains(texts(declaration.Inside(declaration.Index("("))), name) && f.Indented
	if helper := f.Helper(name); helper != nil && !isFixture {
		written = append(written, helper.Code)
	}
	callsOther := func(c Code) bool {
		return slices.ContainsFunc(f.Calls(c), func(call string) bool { return call != "func" && call != "function" })
	}
	if len(written) == 0 || callsOther(written[0]) {
		return nil
	}
	return f.Code.Within(written[0].Span())
}
