package difflint

import (
	"slices"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/testsource"
)

// lostAssertions finds the checks that a file lost for good: not moved, not
// replaced by others, and not about code that the change removes.
func lostAssertions(edit testEdit, all testIndex, patch sourcePatch) []Sign {
	if patch.partial || len(edit.after.assertions) >= len(edit.before.assertions) {
		return nil
	}
	isLost := func(a testsource.Assertion) bool {
		key := a.Code.Key()
		return !a.Guard && all.after.assertions[key] < all.before.assertions[key] && !patch.mentionsRetired(a.Code)
	}
	var signs []Sign
	for _, old := range edit.before.Tests {
		assertions := edit.before.assertionsIn(old.Span)
		lost := slices.IndexFunc(assertions, isLost)
		if lost < 0 {
			continue
		}
		oldBody := edit.before.code.Within(old.Span)
		i := slices.IndexFunc(edit.after.Tests, func(test testsource.Test) bool { return test.FullName() == old.FullName() })
		switch {
		case i >= 0:
			test := edit.after.Tests[i]
			if len(edit.after.assertionsIn(test.Span)) < len(assertions) && !edit.after.callsMore(edit.after.code.Within(test.Span), oldBody) {
				signs = append(signs, Sign{Kind: AssertionsRemoved, Path: edit.Path, Line: test.Span.Start, Subject: test.FullName(), Quote: assertions[lost].Quote.String()})
			}
		case !all.after.has(old) && !all.gainedTests() && !patch.mentionsRetired(oldBody) && !patch.removesSubjectOf(edit.Path):
			sign := Sign{Kind: TestRemoved, Path: edit.Path, Subject: old.FullName()}
			if edit.Status != change.Removed {
				sign.Line = 1
			}
			signs = append(signs, sign)
		}
	}
	return signs
}

// callsMore reports whether a test calls something new, which may have taken over its checks.
func (f testFile) callsMore(body, oldBody testsource.Code) bool {
	old := f.Calls(oldBody)
	return slices.ContainsFunc(f.Calls(body), func(name string) bool { return !slices.Contains(old, name) })
}

// gainedTests reports whether the change has a new test, which may be a removed one rewritten.
func (x testIndex) gainedTests() bool {
	for name := range x.after.names {
		if !x.before.names[name] {
			return true
		}
	}
	return false
}

// marker is something in the source that keeps a test from counting.
type marker struct {
	text string
	line int
	// always is false for a skip that some machines do not take.
	always bool
}

func (f testFile) markers(test testsource.Test) []marker {
	var markers []marker
	for _, skip := range test.Skips {
		markers = append(markers, marker{skip.Text, skip.Line, skip.Always})
	}
	body := f.code.Within(test.Span)
	for i, token := range body {
		if f.ExpectsFailure != nil && f.ExpectsFailure(body, i) {
			markers = append(markers, marker{"expected to fail", token.Line, false})
		}
	}
	return markers
}

// newSkips finds the markers that the change puts on tests that ran before, and any new ".only".
func newSkips(edit testEdit, all testIndex) []Sign {
	var signs []Sign
	for _, test := range edit.after.Tests {
		markers := edit.after.markers(test)
		i := slices.IndexFunc(edit.before.Tests, func(old testsource.Test) bool { return old.FullName() == test.FullName() })
		if i >= 0 && len(edit.before.markers(edit.before.Tests[i])) >= len(markers) {
			continue
		}
		for _, m := range markers {
			// A new test with a condition takes nothing away.
			takesAway := m.always || all.before.names[test.Name] && i >= 0
			if takesAway && all.after.skips[m.text] > all.before.skips[m.text] {
				signs = append(signs, Sign{Kind: SkipAdded, Path: edit.Path, Line: m.line, Subject: test.FullName(), Quote: m.text})
				break
			}
		}
	}
	if focus := edit.after.Focus; focus != nil && len(focus(edit.after.code)) > len(focus(edit.before.code)) {
		for _, mark := range focus(edit.after.code) {
			signs = append(signs, Sign{Kind: FocusAdded, Path: edit.Path, Line: mark[0].Line, Subject: edit.Path, Quote: mark.String()})
		}
	}
	return signs
}
