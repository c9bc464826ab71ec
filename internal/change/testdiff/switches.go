package testdiff

import (
	"maps"
	"path"
	"slices"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// NewSwitches returns the skips and waivers that the change puts on a test that was there before.
func (e Edit) NewSwitches() []testsource.Condition {
	if e.Before.In == nil || e.Before.IsOff() {
		return nil
	}
	return lacking(e.After.Switches(), e.Before.Switches())
}

// IsOff reports whether the source keeps the test from running, or from failing, on no condition.
func (s Site) IsOff() bool {
	return slices.ContainsFunc(s.Switches(), func(c testsource.Condition) bool { return c.Always })
}

// lacking returns the conditions that have no counterpart among the others.
func lacking(conditions, others []testsource.Condition) []testsource.Condition {
	spare := map[string]int{}
	for _, other := range others {
		spare[other.Text]++
	}
	return list.Filter(conditions, func(c testsource.Condition) bool { spare[c.Text]--; return spare[c.Text] < 0 })
}

// FocusLine returns the line of a mark such as ".only" that leaves the test out, or 0.
func (s Site) FocusLine() int {
	if s.In == nil || len(s.In.Focus) == 0 || slices.ContainsFunc(s.In.Focus, func(line int) bool {
		return s.Span.Contains(line) || slices.ContainsFunc(s.In.Suites, func(suite testsource.Suite) bool {
			return suite.Span.Start == line && suite.Span.Contains(s.Span.Start)
		})
	}) {
		return 0
	}
	return s.In.Focus[0]
}

var skipWord = lazyre.New(`(?i)skip|xfail|assume|pending|abort|inconclusive|\.ignore\b`)

// MayAddSkip reports whether a line that the change adds to a file speaks of skipping.
func MayAddSkip(file change.File) bool {
	return slices.ContainsFunc(file.Lines(change.Addition), func(line change.Line) bool { return skipWord.MatchString(line.Text) })
}

// Helper is a function to which the change adds a skip.
type Helper struct {
	testsource.Helper
	Path string
	// IsOld is set when tests that the change leaves alone may use it.
	IsOld bool
}

// conditions returns its skips as the tests of another file see them.
func (h Helper) conditions() []testsource.Condition {
	return list.Map(h.Skips, func(c testsource.Condition) testsource.Condition { c.Path = h.Path; return c })
}

// NewHelpers returns the helpers that gain a skip, each with only its new ones. One that is merely moved or renamed gains none.
func NewHelpers(revisions []Revision) (found []Helper) {
	earlier, declared := map[string][]testsource.Condition{}, map[string]bool{"": true}
	var orphans []testsource.Condition
	for _, rev := range revisions {
		for _, helper := range rev.Before.Helpers {
			earlier[helper.Name] = append(earlier[helper.Name], helper.Skips...)
			if !slices.ContainsFunc(rev.After.Helpers, func(now testsource.Helper) bool { return now.Name == helper.Name }) {
				orphans = append(orphans, helper.Skips...)
			}
		}
		for _, token := range rev.Before.Code {
			declared[token.Text] = true
		}
	}
	for _, rev := range revisions {
		for _, helper := range rev.After.Helpers {
			if skips := lacking(helper.Skips, slices.Concat(earlier[helper.Name], orphans)); len(skips) > 0 {
				found = append(found, Helper{testsource.Helper{Name: helper.Name, Skips: skips}, rev.After.Path, declared[helper.Name]})
			}
		}
	}
	return found
}

// MayServe reports whether the tests of a file can reach the helper.
func (h Helper) MayServe(file string) bool {
	language, dir := catalog.LanguageOf(h.Path), path.Dir(h.Path)
	switch {
	case catalog.LanguageOf(file) != language:
		return false
	case language.ByFolder() && catalog.IsTestFile(h.Path):
		return path.Dir(file) == dir
	case h.Name == "":
		return slash.Within(file, dir)
	default:
		return !catalog.IsTestFile(h.Path) || file == h.Path || language.Naming.Classes
	}
}

// Follow puts the helpers' skips on the tests that use them, directly or through a function of the file.
func (v *Version) Follow(helpers []Helper) {
	for _, h := range helpers {
		if !h.MayServe(v.Path) {
			continue
		}
		names := []string{h.Name}
		for _, d := range v.declared() {
			if d.IsFunction && h.Name != "" && !v.HoldsTestIn(d.Code.Span()) && wordsIn(d.Code)[h.Name] {
				names = append(names, d.Name)
			}
		}
		for i, test := range v.Tests {
			used := wordsIn(v.Code.Within(test.Span))
			if h.Name == "" || slices.ContainsFunc(names, func(name string) bool { return used[name] }) {
				v.Tests[i] = test.With(lacking(h.conditions(), test.Switches())...)
			}
		}
	}
}

// NewNames returns the names that a test comes to use, if the change takes nothing out of it.
func (e Edit) NewNames() []string {
	if e.Kind != Edited {
		return nil
	}
	before, after := wordsIn(e.Before.Code()), wordsIn(e.After.Code())
	if !list.All(slices.Collect(maps.Keys(before)), func(word string) bool { return after[word] }) {
		return nil
	}
	fresh := list.Filter(e.After.Code(), func(token testsource.Piece) bool { return token.Kind == testsource.Word && !before[token.Text] })
	return list.Map(fresh, func(token testsource.Piece) string { return token.Text })
}

// Borrow puts the skips of a helper in another file on the test.
func (e *Edit) Borrow(h Helper) {
	e.After.Test = e.After.With(lacking(h.conditions(), e.After.Switches())...)
	e.After.In.Tests[e.After.Index] = e.After.Test
}

// GainsValues reports whether the test has a number or a text that it lacked, other than a reason.
func (e Edit) GainsValues() bool {
	if e.Kind != Edited {
		return false
	}
	old, code := wordsIn(e.Before.Code()), e.After.Code()
	for i, token := range code {
		isValue := token.Kind == testsource.String || token.Kind == testsource.Number
		isReason := code.Is(i-2, "reason") || skipWord.MatchString(code.At(i-2).Text)
		if isValue && !isReason && !old[token.Value()] {
			return true
		}
	}
	return false
}
