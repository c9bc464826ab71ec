// Package difflint finds signs in a diff that its tests prove little: tests
// that echo the patch, and edits that weaken tests. Every sign is a heuristic,
// so each check stays quiet wherever there is an ordinary explanation.
package difflint

import (
	"cmp"
	"slices"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// Sign is one suspicious line of the new version.
type Sign struct {
	Kind Kind
	Path string
	// Line is 0 for a file that was removed.
	Line int
	// Subject is the test, step or pattern, and Quote the code that shows it.
	Subject, Quote string
}

// Kind is what a Sign suggests.
type Kind uint8

// The kinds of Sign.
const (
	SelfComparison Kind = iota
	ExpectedFromCode
	RepeatedLiteral
	NoAssertion

	AssertionsRemoved
	TestRemoved
	SkipAdded
	FocusAdded
	TestExcluded
	FailureIgnored
)

// Weakens tells an edit that weakens tests from a test that echoes its patch.
func (k Kind) Weakens() bool { return k >= AssertionsRemoved }

// versions is a changed file with its content on both sides.
type versions struct {
	change.File
	Before, After []byte
}

// needsContent reports whether the checks want both versions of the file.
func needsContent(file change.File) bool {
	unchanged := file.Status == change.Renamed && file.Patch == ""
	return !unchanged && !catalog.IsFixture(file.Path) && (isTest(file.Path) || isConfiguration(file.Path))
}

func isTest(path string) bool {
	return catalog.IsTestFile(path) && catalog.LanguageOf(path).Grammar.Checks != nil
}

// check returns the signs in a change, sorted by place. files holds the
// content of as many of the files that needsContent as could be read.
func check(c change.Change, files []versions) []Sign {
	patch := summarize(c)
	var edits []testEdit
	var signs []Sign
	for _, file := range files {
		if isTest(file.Path) {
			grammar := catalog.LanguageOf(file.Path).Grammar
			edits = append(edits, testEdit{file.File, parseTests(file.Path, file.Before, grammar), parseTests(file.Path, file.After, grammar)})
		} else {
			signs = slices.Concat(signs, newExclusions(file), newlyIgnoredFailures(file))
		}
	}
	all := indexTests(edits)
	for _, edit := range edits {
		signs = slices.Concat(signs, echoes(edit, all, patch), lostAssertions(edit, all, patch), newSkips(edit, all))
	}
	slices.SortFunc(signs, func(a, b Sign) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Subject, b.Subject))
	})
	return slices.CompactFunc(signs, func(a, b Sign) bool { return a.Path == b.Path && a.Line == b.Line && a.Kind == b.Kind })
}

// testEdit is both versions of one test file.
type testEdit struct {
	change.File
	before, after testFile
}

// testIndex holds what all changed test files had and have, so that a test or
// an assertion that merely moved is recognised.
type testIndex struct{ before, after inventory }

type inventory struct {
	digests map[uint64]bool
	names   map[string]bool
	// assertions and skips count each by its text.
	assertions, skips map[string]int
}

func indexTests(edits []testEdit) testIndex {
	empty := func() inventory {
		return inventory{map[uint64]bool{}, map[string]bool{}, map[string]int{}, map[string]int{}}
	}
	index := testIndex{empty(), empty()}
	for _, edit := range edits {
		index.before.add(edit.before)
		index.after.add(edit.after)
	}
	return index
}

func (v inventory) add(file testFile) {
	for _, test := range file.Tests {
		v.digests[test.Digest], v.names[test.Name] = true, true
		for _, marker := range file.markers(test) {
			v.skips[marker.text]++
		}
	}
	for _, a := range file.assertions {
		v.assertions[a.Code.Key()]++
	}
}

// has reports whether the test is there, under its name or another.
func (v inventory) has(test testsource.Test) bool {
	return v.digests[test.Digest] || v.names[test.Name]
}
