package difflint

import (
	"fmt"
	"slices"

	"github.com/greenproof/greenproof/internal/change/testbody"
	"github.com/greenproof/greenproof/internal/change/testdiff"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// side is a test or a helper in one version of its file. Body is nil where there is none.
type side struct {
	*testbody.Body
	in   *testbody.File
	path string
}

func (s side) sign(kind Kind, line int) Sign {
	return Sign{Kind: kind, Path: s.path, Line: line, Subject: s.FullName()}
}

// pair is a test or a helper before and after the change. It is there afterwards.
type pair struct {
	before, after side
	isHelper      bool
}

// fileEdit is both versions of a file that holds checks.
type fileEdit struct {
	path          string
	before, after *testbody.File
}

// testEdits is what a change does to the files that hold checks.
type testEdits struct {
	files []fileEdit
	pairs []pair
	patch sourcePatch
	// growth is how many more times the files hold each expectation, row and
	// literal than they did, so that what merely moved is recognised.
	growth map[string]int
	// written holds the literals of each new row, and of what is new in each test or helper.
	written [][]string
}

func readEdits(files []versions, patch sourcePatch) *testEdits {
	edits := &testEdits{patch: patch, growth: map[string]int{}}
	read := map[*testdiff.Version]*testbody.File{}
	version := func(path string, src []byte) *testdiff.Version {
		v := testdiff.Read(path, src)
		read[v] = testbody.Read(v.File, v.Code, catalog.LanguageOf(path).Grammar.Checks)
		return v
	}
	var revisions []testdiff.Revision
	for _, file := range files {
		rev := testdiff.Revision{Before: version(file.Path, file.Before), After: version(file.Path, file.After)}
		revisions = append(revisions, rev)
		edits.addFile(fileEdit{file.Path, read[rev.Before], read[rev.After]})
	}
	sideOf := func(site testdiff.Site) side {
		if site.In == nil {
			return side{}
		}
		in := read[site.In]
		i := slices.IndexFunc(in.Tests, func(b *testbody.Body) bool { return b.Span == site.Span && b.Name == site.Name })
		return side{in.Tests[i], in, site.In.Path}
	}
	for _, edit := range testdiff.Compare(revisions) {
		if edit.Kind != testdiff.Removed {
			edits.pairs = append(edits.pairs, pair{before: sideOf(edit.Before), after: sideOf(edit.After)})
		}
	}
	edits.findWritten()
	return edits
}

func (x *testEdits) addFile(file fileEdit) {
	x.files = append(x.files, file)
	x.count(file.before, -1)
	x.count(file.after, 1)
	for _, helper := range file.after.Helpers {
		servesTests := !isSource(file.path) || slices.ContainsFunc(file.after.Suites, func(s testsource.Suite) bool { return s.Span.Contains(helper.Span.Start) })
		if old := file.before.Helper(helper.Name); old != nil && servesTests && file.after.Helper(helper.Name) == helper {
			x.pairs = append(x.pairs, pair{side{old, file.before, file.path}, side{helper, file.after, file.path}, true})
		}
	}
}

func (x *testEdits) count(file *testbody.File, step int) {
	for _, body := range file.Bodies() {
		for _, e := range body.Expectations {
			x.growth[e.Key()] += step
			x.growth[demand(e)] += step
		}
		for _, row := range rowsLacking(body.Tables, nil) {
			if isLineOfText := row[0].Kind == testsource.Verbatim; isLineOfText {
				x.growth[row[0].Text] += step
			}
		}
	}
	for _, literal := range testbody.Literals(file.Code) {
		x.growth[literal] += step
	}
}

// demand is an expectation without its subject, which may be called otherwise where it moves to.
func demand(e testbody.Expectation) string {
	if e.Truthy || len(e.Expected.Written) == 0 {
		return e.Key()
	}
	expected := testbody.Key(e.Expected.Resolved)
	if len(expected) <= commonLength {
		// Many tests expect true or 200, so it matters of what.
		expected += lastName(e.Subject.Resolved)
	}
	return fmt.Sprint(e.Relation, e.Aspect, e.Negated, expected)
}

const commonLength = 6

// lastName returns the function or the field that gives a value.
func lastName(c testsource.Code) (name string) {
	for i := 0; i < len(c); i = c.After(i) {
		if c[i].Kind == testsource.Word && len(c) > 1 {
			name = c[i].Text
		}
	}
	return name
}

// keptShare is the share of the code's literals that the files hold as often as before.
func (x *testEdits) keptShare(c testsource.Code) float64 {
	literals := testbody.Literals(c)
	kept := list.Filter(literals, func(literal string) bool { return x.growth[literal] >= 0 })
	return float64(len(kept)) / float64(max(1, len(literals)))
}
