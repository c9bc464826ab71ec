package change

import (
	"slices"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
)

// Lines returns the patch's lines of these kinds. A patch that cannot be read has none.
func (f File) Lines(kinds ...LineKind) (lines []Line) {
	for _, hunk := range f.Hunks() {
		lines = append(lines, list.Filter(hunk.Lines, func(line Line) bool { return slices.Contains(kinds, line.Kind) })...)
	}
	return lines
}

// versionLine matches a line that gives a version to a dependency or to an action.
var versionLine = lazyre.New(`^\s*(?:"?[@\w./-]+"?\s*[:=]\s*"(?:[\w-]+@)?[~^<>=v ]*\d[\w.+*~^<>=| -]*",?|(?:- )?uses: \S+@.*|<([\w.-]*[vV]ersion)>[^<]*</[\w.-]+>)\s*$`)

// OnlyBumpsVersions reports whether each line that the patch adds or deletes states a version.
func (f File) OnlyBumpsVersions() bool {
	return f.Status == Modified && list.SomeAndAll(f.Lines(Addition, Deletion), func(line Line) bool { return versionLine.MatchString(line.Text) })
}

// Hunks returns the parts of the file's patch, for a caller to whom a broken patch is no error.
func (f File) Hunks() []Hunk {
	hunks, _ := ParsePatch(f.Patch)
	return hunks
}
