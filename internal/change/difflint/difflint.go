// Package difflint finds signs in a diff that its tests prove little: tests
// that cannot fail, edits that weaken tests, and tests that expect something
// else. Every sign is a heuristic, so each check stays quiet wherever there is
// an ordinary explanation.
package difflint

import (
	"cmp"
	"slices"

	"github.com/greenproof/greenproof/internal/change"
)

// versions is a changed file with its content on both sides.
type versions struct {
	change.File
	Before, After []byte
}

// check returns the signs in a change, sorted by place. files holds the
// content of as many of the files that needsContent as could be read.
func check(c change.Change, files []versions) []Sign {
	signs := slices.Concat(loweredFloors(c), lenientRuns(c), changedSnapshots(c), asksAboutTests(c), changedExamples(c, files))
	var tests []versions
	for _, file := range files {
		if isConfiguration(file.Path) {
			signs = append(signs, newlyIgnoredFailures(file)...)
		}
		if holdsChecks(file.File) {
			tests = append(tests, file)
		}
	}
	edits := readEdits(tests, summarize(c))
	for _, pair := range edits.pairs {
		signs = slices.Concat(signs, edits.echoes(pair), edits.compare(pair))
	}
	for _, file := range edits.files {
		signs = append(signs, file.forgiven()...)
	}
	signs = append(signs, edits.compareSharedTables()...)
	slices.SortStableFunc(signs, func(a, b Sign) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Subject, b.Subject))
	})
	return slices.Compact(signs)
}
