package rulings

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/description/claims"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// kindOfTests finds the words that may name a runner: those before the noun, and a label.
var kindOfTests = lazyre.New(`(?i)(\w+)(?: (\w+))? (?:tests?|specs?|suites?)\b|^\W*(\w+):`)

// namedRunner returns the one runner that the claim names, by its command or in words, or nil.
func namedRunner(claim claims.Claim) *tool.Runner {
	var names []string
	for _, command := range purpose.Parse(claim.Command, "").Tests() {
		names = append(names, string(command.Runner()))
	}
	if claim.Command == "" {
		for _, match := range kindOfTests.FindAllStringSubmatch(claim.Text, -1) {
			names = append(names, match[1:]...)
		}
	}
	named := list.Filter(catalog.All.Runners, func(r *tool.Runner) bool {
		return (r.Language != nil || r.Browser) && r.Tasks == nil && slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, string(r.Name)) })
	})
	if len(named) != 1 {
		return nil
	}
	return named[0]
}

// executionsLike returns the executions that somebody may call by this runner's name.
// People mix up the runners of one language, but not one that drives a browser with one that does not.
func (rs *Rulings) executionsLike(runner *tool.Runner) []evidence.Execution {
	return list.Filter(rs.Evidence.Executions, func(e evidence.Execution) bool {
		ran := catalog.Runner(e.Runner)
		sameLanguage := ran.Language == nil || runner.Language == nil || ran.Language == runner.Language
		return e.Runner == "" || sameLanguage && ran.Browser == runner.Browser
	})
}
