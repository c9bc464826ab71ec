package testsource

import "slices"

// Helper is a function that skips the tests which use it.
type Helper struct {
	// Name is empty for one that bears on every test in its folder without being asked for.
	Name  string
	Skips []Condition
}

// AddHelpers records the functions, other than the file's tests, in whose bodies skipsIn finds a skip.
func (f *File) AddHelpers(c Code, skipsIn func(body Code) []Condition) {
	for _, d := range c.Declarations() {
		if !d.IsFunction || d.Body.Index("{") < 0 || f.HoldsTestIn(d.Code.Span()) {
			continue
		}
		if skips := skipsIn(d.Body.Inside(d.Body.Index("{"))); len(skips) > 0 {
			f.Helpers = append(f.Helpers, Helper{Name: d.Name, Skips: skips})
		}
	}
}

// HoldsTestIn reports whether one of the file's tests ends on these lines.
func (f *File) HoldsTestIn(span Span) bool {
	return slices.ContainsFunc(f.Tests, func(test Test) bool { return span.Contains(test.Span.End) })
}
