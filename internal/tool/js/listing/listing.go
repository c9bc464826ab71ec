// Package listing holds what the readers of JavaScript's runners share: the names of
// test files, and the lines in which tests are listed under their suites.
package listing

import (
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/console"
)

// The extensions of scripts, and of the components that hold one.
const (
	Extensions words.List = ".js .jsx .mjs .cjs .ts .tsx .mts .cts"
	Components words.List = ".vue .svelte"
)

// Nearby is how many lines of other output may part two lines of one runner's ending.
const Nearby = 200

// IsScript reports whether a path ends as a JavaScript test file can.
func IsScript(file string) bool {
	return (Extensions + " " + Components + " .coffee").Has(path.Ext(file))
}

// IsTestScript reports whether a path is named as JavaScript tests are by default.
func IsTestScript(file string) bool {
	if !IsScript(file) {
		return false
	}
	for _, sign := range []string{".test.", ".spec.", "-spec.", "-test.", "_test.", "__tests__"} {
		if strings.Contains(file, sign) {
			return true
		}
	}
	return false
}

// SplitTitles splits "db > queries > finds" into the suite and the name.
func SplitTitles(titles string) (suite, name string) {
	if suite, name, ok := console.CutLast(titles, console.SuiteSeparator); ok {
		return suite, name
	}
	return "", titles
}

// Outline follows the suite titles of a listing that nests by two spaces.
type Outline []string

// Enter notes a title. Depth 0 is outermost, and a title deeper than its parent allows is not one.
func (o *Outline) Enter(depth int, title string) {
	if depth >= 0 && depth <= len(*o) && depth < console.MaxDepth {
		*o = append((*o)[:depth], console.Keep(title))
	}
}

// Suite returns the titles around a test at this depth, and whether all are known.
func (o *Outline) Suite(depth int) (titles string, known bool) {
	known = depth >= 0 && depth <= len(*o)
	if known {
		*o = (*o)[:depth]
	}
	return strings.Join(*o, console.SuiteSeparator), known
}

// CutDuration removes a closing "(12 ms)", "(1.5ms)" or "(5.9 s, 80 MB heap size)".
func CutDuration(text string) (rest string, ok bool) {
	before, inside, found := console.CutLast(text, " (")
	if !found || !strings.HasSuffix(inside, ")") {
		return text, false
	}
	unit := strings.TrimLeft(inside, "0123456789.")
	if len(unit) == len(inside) {
		return text, false
	}
	switch unit = strings.TrimPrefix(unit, " "); {
	case unit == "ms)", unit == "s)", unit == "m)", unit == "h)", strings.HasSuffix(unit, "heap size)"):
		return before, true
	}
	return text, false
}

// Begin starts a run of a runner that task runners start side by side.
func Begin(out *console.Sink, runner evidence.Runner, at console.Place) *console.Run {
	r := out.Begin(runner, at)
	r.SideBySide = true
	return r
}

// SplitChevrons splits "db › queries › finds" into the suite and the name.
func SplitChevrons(titles string) (suite, name string) {
	return SplitTitles(strings.ReplaceAll(titles, " › ", console.SuiteSeparator))
}

// CutMark returns what follows one of the marks and a space, as in "✔ adds".
func CutMark(l *console.Line, marks ...string) (rest string, ok bool) {
	for _, mark := range marks {
		if l.Starts(mark) && len(l.Text) > len(mark)+1 && l.Text[len(mark)] == ' ' {
			return string(l.Text[len(mark)+1:]), true
		}
	}
	return "", false
}

// Ticked reads a line of a listing that marks passes, failures and skips with a symbol each.
func Ticked(l *console.Line) (test evidence.Test, ok bool) {
	if test.Name, ok = CutMark(l, "✓", "✔", "√"); ok {
		test.Outcome = evidence.Passed
	} else if test.Name, ok = CutMark(l, "✗", "✖", "×"); ok {
		test.Outcome = evidence.Failed
	} else if test.Name, ok = CutMark(l, "-", "*"); ok {
		test.Outcome = evidence.Skipped
	}
	return test, ok
}

// DropSurplus forgets the names of an outcome that more tests were listed with than the
// summary counts. Some of those lines were not the runner's.
func DropSurplus(r *console.Run) {
	named := r.NamedCounts()
	surplus := map[evidence.Outcome]bool{
		evidence.Passed: named.Passed > r.Counts.Passed, evidence.Skipped: named.Skipped > r.Counts.Skipped,
		evidence.Failed: named.Failed > r.Counts.Failed+r.Counts.Errors,
	}
	r.Tests = slices.DeleteFunc(r.Tests, func(test evidence.Test) bool { return surplus[test.Outcome] })
}

// ForgetFileCounts keeps only the names of the files, where the log listed just some of their tests.
func ForgetFileCounts(r *console.Run) {
	for i := range r.Files {
		r.Files[i].Counts = evidence.Counts{}
	}
}
