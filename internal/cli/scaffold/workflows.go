package scaffold

import (
	"slices"
	"strconv"
	"strings"

	"github.com/greenproof/greenproof/internal/cli/survey"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

// GitHub reads the names under workflow_run as patterns, so "C++" needs escaping.
var patternSyntax = lazyre.New(`[*?+\[\]!\\]`)

// nameList writes the items of a YAML list that match the workflows' names.
func nameList(workflows ...survey.Workflow) string {
	var names []string
	for _, w := range workflows {
		names = append(names, strconv.Quote(patternSyntax.ReplaceAllString(w.Name, `\$0`)))
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}

// checkFollows notices workflows that were added since the gate's was written.
func (s *scaffolder) checkFollows(workflows []survey.Workflow) {
	gate, err := survey.ReadWorkflow(s.root.FS(), workflowPath)
	if err != nil {
		s.note("%s could not be read (%v).", workflowPath, err)
		return
	}
	for _, w := range workflows {
		if !gate.On.Follows(w.Name) {
			s.note("%s does not follow %s. Add %s to its list of workflows.", workflowPath, w.Path, nameList(w))
		}
	}
}
