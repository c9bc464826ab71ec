package ledger

import (
	"cmp"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change/testdiff"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// Entry is one test, and what became of it.
type Entry struct {
	// Path is its file after the change or, for a test that the change removes, before it.
	Path string
	// Name includes its suites. It is empty for an entry that stands for several tests, whose names are not known.
	Name string
	Line int
	// Count is the number of those tests, or 0 when that is not known either.
	Count int
	// Group names the package or run of an entry that has no file.
	Group string

	Edit testdiff.Kind
	Verdict
	// Allowed is set when the policy allows that the test does not run, and
	// Ended is a sentence, with a space before it, about an allowance that has expired.
	Allowed bool
	Ended   string

	// Origin is the evidence that says most about the test, and Runner what printed it.
	Origin evidence.Origin
	Runner evidence.Runner
	// Skip is the group in which a runner reported it as skipped, if one did.
	Skip *analysis.Skip
}

// Verdict is a fate with its grounds.
type Verdict struct {
	Fate Fate
	// Doubted is set when something points to the fate, and nothing proves it.
	Doubted bool
	// Why is a clause that explains any fate but a pass: "its file was deleted".
	Why string
	// Cause is the line of the repository that brought the fate about, if one is known.
	Cause Place
	// OfPackage is set when all tests of its package share the fate.
	OfPackage bool
	// Chosen is set on a test of unknown fate that a command's filter is known to let run.
	Chosen bool
}

// Place is a line of a file after the change.
type Place struct {
	Path string
	Line int
}

// Fate is what became of a test on the commit that is judged.
type Fate string

// The fates of a test.
const (
	Passed Fate = "passed"
	// Ran is for a test that ran, and was not seen to pass.
	Ran Fate = "ran"
	// Unknown is for a test of which the evidence says nothing either way.
	Unknown Fate = "unknown"
	// NotRun and Skipped are for a test that the change writes: no runner collected it, or each one skipped it.
	NotRun  Fate = "not run"
	Skipped Fate = "skipped"
	// SwitchedOff is for a test that ran before, and is now skipped or expected to fail.
	SwitchedOff Fate = "switched off"
	// StillOff is for a test that the base branch had switched off, and that the change only keeps up to date.
	StillOff Fate = "still off"
	// Lost is for a test that is gone, or left out of the run, while the code that it tested stays.
	Lost Fate = "lost"
	// Retired is for a test that went for a reason: with its code, or because other tests took its place.
	Retired Fate = "retired"
)

// Label names the entry for a person: "tests/test_cart.py > test_total".
func (e Entry) Label() string {
	return strings.TrimSuffix(strings.TrimPrefix(cmp.Or(e.Path, e.Group)+" > "+e.Name, " > "), " > ")
}

// IsWritten reports whether the change adds or edits the test.
func (e Entry) IsWritten() bool { return e.Edit == testdiff.Added || e.Edit == testdiff.Edited }

func (e Entry) isSurely(fates ...Fate) bool {
	return slices.Contains(fates, e.Fate) && !e.Doubted && !e.Allowed
}

// NamesAdvice says how to get the test's runner to name each test.
func (e Entry) NamesAdvice() string {
	return cmp.Or(catalog.Runner(e.Runner).Advice.Names, catalog.LanguageOf(e.Path).Advice.Names, "Upload the runner's JUnit report, which names each test.")
}
