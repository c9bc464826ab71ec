package testdiff

import (
	"cmp"
	"slices"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/report"
)

// Departure is what is known of a test that has no later self.
type Departure struct {
	// Why is a clause that says how it went.
	Why string
	// Explained is set when it went for a reason, and Doubted when it may have.
	Explained, Doubted bool
	// Path is what its file is called after the change, if it is still there.
	Path string
}

// Surroundings is the rest of a change that removes tests.
type Surroundings struct {
	// Code holds the changed source files, and Support those that serve tests.
	Code, Support []Revision
	// RemovedFiles are of any kind.
	RemovedFiles []string
	// RemovedProject returns the folder around a test file that the change removes with all its code, or "".
	RemovedProject func(tests string) string
	// IsAbout reports whether a test file is about a source file.
	IsAbout func(tests *Version, source string) bool
	// Partial is set when some changed files could not be read.
	Partial bool
}

// Explain fills in the Departure of each removed test.
func Explain(edits []Edit, revisions []Revision, around Surroundings) {
	// A test that is rewritten under another name may have been merged with its neighbours.
	gone := list.Filter(edits, func(edit Edit) bool {
		return edit.Kind == Removed || edit.Kind == Edited && edit.Before.Name != edit.After.Name
	})
	e := explainer{
		Surroundings: around, projects: map[*Version]string{}, weights: newScales(list.Map(gone, func(edit Edit) Site { return edit.Before })), successor: map[*Version]*Version{},
		retired: retiredCode(around.Code), gains: gainsOf(edits, revisions, around.Support),
	}
	for _, rev := range revisions {
		e.successor[rev.Before] = rev.After
	}
	for i, edit := range edits {
		if edit.Kind == Removed {
			edits[i].Departure = e.explain(edit.Before)
			edits[i].Departure.Path = e.successor[edit.Before.In].Path
		}
	}
}

type explainer struct {
	Surroundings
	successor map[*Version]*Version
	projects  map[*Version]string
	weights   scales
	retired   []retirement
	gains     []gain
}

func (e explainer) explain(old Site) Departure {
	after := e.successor[old.In]
	if slices.ContainsFunc(after.Tests, func(test testsource.Test) bool {
		// A suite may set its tests up otherwise, but one that lies deeper has the set-up of those around it.
		depth := len(old.Suites)
		isWithin := len(test.Suites) == depth || len(test.Suites) > depth && test.Name == old.Name
		return test.Digest == old.Digest && isWithin && slices.Equal(test.Suites[:depth], old.Suites)
	}) {
		return Departure{Why: "another test has the same code", Explained: true}
	}
	if old.IsOff() {
		return Departure{Why: "it was switched off already", Explained: true}
	}
	if _, known := e.projects[old.In]; !known {
		e.projects[old.In] = e.RemovedProject(old.In.Path)
	}
	if code := cmp.Or(e.projects[old.In], e.retiredWith(old, after)); code != "" {
		return Departure{Why: "it went with " + report.Code(code), Explained: true}
	}
	heir, score := e.heirOf(old)
	if heir == after.Path && isOrphaned(old, after) {
		score = 0
	}
	if score >= alike {
		return Departure{Why: "tests in " + report.Code(heir) + " took its place", Explained: true}
	}
	gone := Departure{Why: howItWent(old, after), Doubted: true}
	switch i := slices.IndexFunc(e.retired, func(r retirement) bool { return e.IsAbout(old.In, r.path) && r.mayLieBehind(old) }); {
	case score >= akin:
		gone.Why += ", though new tests in " + report.Code(heir) + " resemble it"
	case i >= 0:
		gone.Why += ", though it may have tested " + report.Code(e.retired[i].name) + ", which is removed too"
	case e.Partial:
		gone.Why += ", though it may be in a file that could not be read"
	default:
		gone.Doubted = false
	}
	return gone
}

// isOrphaned reports whether a test's function stays under its name, with nothing that calls it or inherits it.
func isOrphaned(old Site, after *Version) bool {
	heads := 0
	for i, token := range after.Code {
		if token.Text == old.Name && (after.Code.Is(i+1, "(") || after.Code.Is(i+1, ",") || after.Code.Is(i+1, ")")) {
			heads++
		}
	}
	isInherited := slices.ContainsFunc(after.declared(), func(d testsource.Declaration) bool { return d.Name == old.Name && d.Owner != "" })
	return len(old.Suites) == 0 && heads == 1 && !isInherited && after.stillHolds(old)
}

func howItWent(old Site, after *Version) string {
	switch {
	case after.Path == "":
		return "its file was deleted"
	case after.Path != old.In.Path && len(after.Tests) == 0:
		return "its file became " + report.Code(after.Path) + ", which no runner takes for tests"
	case after.stillHolds(old):
		return "its code is still there, but no longer as a test"
	default:
		return "it was deleted or commented out"
	}
}

// stillHolds reports whether the file has a test's numbers, and the last of its lines that says anything as often as before.
func (v *Version) stillHolds(old Site) bool {
	code := old.Code()
	if slices.ContainsFunc(code, func(token testsource.Piece) bool { return token.Kind == testsource.Number && !v.mentions(token.Text) }) {
		return false
	}
	for _, token := range slices.Backward(code) {
		if token.Kind != testsource.Punct && token.Text != "end" {
			line := code.Within(testsource.Span{Start: token.Line, End: token.Line})
			return occurrences(line, v.Code) >= occurrences(line, old.In.Code)
		}
	}
	return false
}

func occurrences(part, whole testsource.Code) (n int) {
	for i := range whole {
		if slices.EqualFunc(part, whole.Cut(i, i+len(part)), func(a, b testsource.Piece) bool { return a.Text == b.Text }) {
			n++
		}
	}
	return n
}
