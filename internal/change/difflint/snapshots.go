package difflint

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

var (
	snapshotPath  = lazyre.New(string(strictness.Snapshots))
	snapshotEntry = lazyre.New(string(strictness.Entries))
)

// changedSnapshots finds the edits to files of expected output, other than snapshots that come or go whole.
func changedSnapshots(c change.Change) []Sign {
	var signs []Sign
	for _, file := range c.Files {
		if file.Status == change.Added || file.Status == change.Removed || !snapshotPath.MatchString(file.Path) || catalog.IsTestFile(file.Path) {
			continue
		}
		if file.Patch == "" && file.Status == change.Modified {
			signs = append(signs, Sign{Kind: SnapshotChanged, Path: file.Path, Subject: file.Path})
		}
		for _, hunk := range file.Hunks() {
			signs = append(signs, snapshotEdits(file.Path, hunk.Lines)...)
		}
	}
	return signs
}

// snapshotEdits makes a sign of each run of changed lines.
func snapshotEdits(file string, lines []change.Line) (signs []Sign) {
	for len(lines) > 0 {
		end := slices.IndexFunc(lines, func(line change.Line) bool { return line.Kind == change.Context })
		if end < 0 {
			end = len(lines)
		}
		text, opensEntry := map[change.LineKind][]string{}, false
		for _, line := range lines[:end] {
			text[line.Kind] = append(text[line.Kind], strings.Fields(line.Text)...)
			opensEntry = opensEntry || snapshotEntry.MatchString(line.Text)
		}
		was, now := strings.Join(text[change.Deletion], " "), strings.Join(text[change.Addition], " ")
		if isWhole := opensEntry && (was == "" || now == ""); was != now && !isWhole {
			signs = append(signs, Sign{Kind: SnapshotChanged, Path: file, Line: lines[0].New, Subject: file, Was: was, Quote: now})
		}
		lines = lines[min(end+1, len(lines)):]
	}
	return signs
}
