package difflint

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// changedExamples finds the examples in comments that state another output. Of a file that was not read, the patch shows enough.
func changedExamples(c change.Change, read []versions) (signs []Sign) {
	for _, file := range c.Files {
		checks := catalog.LanguageOf(file.Path).Grammar.Checks
		if checks == nil || checks.Examples == nil || file.Status == change.Added {
			continue
		}
		before, after := shownBy(file, change.Deletion), shownBy(file, change.Addition)
		if i := slices.IndexFunc(read, func(v versions) bool { return v.Path == file.Path }); i >= 0 {
			before, after = string(read[i].Before), string(read[i].After)
		}
		old := checks.Examples(before)
		for name, now := range checks.Examples(after) {
			if was := old[name]; len(was) == len(now) && !slices.Equal(was, now) {
				signs = append(signs, Sign{Kind: ValueChanged, Path: file.Path, Subject: name, Was: strings.Join(was, " "), Quote: strings.Join(now, " ")})
			}
		}
	}
	return signs
}

// shownBy returns what the patch shows of one side of a file.
func shownBy(file change.File, side change.LineKind) string {
	var text strings.Builder
	for _, hunk := range file.Hunks() {
		for _, line := range hunk.Lines {
			if line.Kind == side || line.Kind == change.Context {
				text.WriteString(line.Text + "\n")
			}
		}
		text.WriteString("\n")
	}
	return text.String()
}
