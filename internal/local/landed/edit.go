package landed

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

// presence is what one version of a file says about a part of the change.
type presence uint8

const (
	// unclear means that the place looks neither as before nor as after.
	unclear presence = iota
	present
	absent
)

// text is a file's lines between two marks, so that its start and end are context too.
type text struct {
	lines  []string
	joined string
}

func newText(content []byte) text {
	lines := slices.Collect(strings.Lines(string(content)))
	if last := len(lines) - 1; last >= 0 && !strings.HasSuffix(lines[last], "\n") {
		lines[last] += "\x00\n"
	}
	lines = slices.Concat([]string{"\x00start\n"}, lines, []string{"\x00end\n"})
	return text{lines, "\n" + strings.Join(lines, "")}
}

// span is the lines [from, to) of a text.
type span struct{ from, to int }

// margin is the number of unchanged lines that are matched around an edit.
type margin struct{ above, below int }

func (t text) excerpt(s span, m margin) string {
	return "\n" + strings.Join(t.lines[max(s.from-m.above, 0):min(s.to+m.below, len(t.lines))], "")
}

// count also counts the occurrences that overlap.
func (t text) count(excerpt string) (n int) {
	for rest := t.joined; ; n++ {
		at := strings.Index(rest, excerpt)
		if at < 0 {
			return n
		}
		rest = rest[at+1:]
	}
}

// edit is one run of changed lines.
type edit struct {
	before, after  text
	removed, added span
	// lackedBy is the oldest version so far that lacks the edit, but has others of the change.
	lackedBy *version
	// withdrawn is set while the oldest version so far without the added lines is that of a revert.
	withdrawn bool
}

// version is a file at one commit of the branch.
type version struct {
	text
	message string
}

var saysRevert = lazyre.New(`(?i)\A\W*(revert|roll ?back|undo)|This reverts commit`)

// revertedAfter reports whether the commit that took the edit out of a version
// is a revert. Ordinary work also drops lines, such as an import, but brings new ones.
func (e edit) revertedAfter(had text) bool {
	if e.withdrawn || e.lackedBy == nil {
		return e.withdrawn
	}
	known := map[string]bool{}
	for _, line := range slices.Concat(had.lines, e.before.lines) {
		known[line] = true
	}
	return saysRevert.MatchString(e.lackedBy.message) || !slices.ContainsFunc(e.lackedBy.lines, func(line string) bool { return !known[line] })
}

// editsBetween returns the edits that turn one content into another.
func editsBetween(before, after []byte) ([]edit, error) {
	hunks, err := change.ParsePatch(change.Diff(before, after))
	beforeText, afterText := newText(before), newText(after)
	var edits []edit
	for _, hunk := range hunks {
		for i, line := range hunk.Lines {
			if line.Kind == change.Context {
				continue
			}
			if i == 0 || hunk.Lines[i-1].Kind == change.Context {
				edits = append(edits, edit{before: beforeText, after: afterText, removed: span{line.Old, line.Old}, added: span{line.New, line.New}})
			}
			if last := &edits[len(edits)-1]; line.Kind == change.Deletion {
				last.removed.to++
			} else {
				last.added.to++
			}
		}
	}
	return edits, err
}

// margins go from the strictest to the loosest. An edit is never matched
// without a neighbour: the same lines in another place are another change.
var margins = [][]margin{{{12, 12}}, {{6, 6}}, {{3, 3}}, {{2, 2}}, {{1, 1}}, {{3, 0}, {0, 3}}, {{2, 0}, {0, 2}}}

// in looks for the edit in a version of its file, wherever its lines have moved.
func (e edit) in(found text) presence {
	for _, alike := range margins {
		made := slices.ContainsFunc(alike, func(m margin) bool { return sidesWith(found, e.after, e.before, e.after.excerpt(e.added, m)) })
		unmade := slices.ContainsFunc(alike, func(m margin) bool { return sidesWith(found, e.before, e.after, e.before.excerpt(e.removed, m)) })
		switch {
		case made && !unmade:
			return present
		case unmade && !made:
			return absent
		}
	}
	// Where its neighbours have changed too, the old lines alone still speak against the edit.
	old := e.before.excerpt(e.removed, margin{})
	if e.after.count(old) == 0 && found.count(old) > 0 && (e.added.from == e.added.to || !e.addedIn(found)) {
		return absent
	}
	return unclear
}

// addedIn reports whether the added lines stand anywhere in a version.
func (e edit) addedIn(found text) bool {
	return found.count(e.after.excerpt(e.added, margin{})) > 0
}

// sidesWith reports whether an excerpt tells one side of a change from the
// other, and what was found holds it as often as that side does.
func sidesWith(found, side, other text, excerpt string) bool {
	want := side.count(excerpt)
	return want > other.count(excerpt) && found.count(excerpt) >= want
}
