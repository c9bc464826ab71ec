package rules

import (
	"fmt"
	"strings"

	"github.com/greenproof/greenproof/internal/description/prtemplate"
	"github.com/greenproof/greenproof/internal/report"
)

var templateField = Rule{
	ID:    "template-field",
	Level: report.Block,
	When: "A required field of the pull request template is missing, empty, a placeholder or invalid. " +
		"It warns when a co-author trailer is the only sign of an agent and the base branch has not adopted the template.",
	Harm:       "Without the answers nobody has said what must hold, which test proves it, or who checks that it shipped.",
	Remedy:     "Paste the block from the finding into the description and fill it in.",
	PolicyKeys: []string{"template.applies", "template.fields", "template.require-hash", "template.require-oracle", "agents", "exempt"},
	check: func(c *Case) []report.Finding {
		demand, form := c.TemplateDemand(), c.Form()
		if demand.Why == "" || form.Complete() {
			return nil
		}
		finding := report.Finding{
			Fix:   "Paste this block into the description, outside any code block or quote, and replace each comment with the answer.",
			Paste: form.Markdown(),
			URL:   c.PullRequest.URL,
		}
		var fields []string
		for _, answer := range form {
			if answer.Accepted() {
				continue
			}
			fields, finding.Items = append(fields, answer.Field), append(finding.Items, answer.Field+": "+answerFault(answer))
			if answer.Role == prtemplate.OraclePath && !c.Policy.Template.RequireOracle {
				finding.Fix += " If no test can show this change, write `Oracle test path: none: REASON`."
			}
		}
		finding.Subject = strings.Join(fields, ", ")
		finding.Message = fmt.Sprintf("The description has no valid answer for %s. The template is required because %s.", report.CodeList(fields, len(fields)), demand.Why)
		if demand.Optional {
			finding.Level, finding.Items, finding.Paste = report.Warn, nil, ""
			finding.Message = fmt.Sprintf("An agent helped with this change: %s. The description does not fill the template, "+
				"which is not required because the base branch has not adopted it.", demand.Why)
			finding.Fix = "To require the template, add its fields to the repository's pull request template (`greenproof init` prints them), " +
				"or set `template: {applies: agents}` in the policy. To end this warning without that, set `agents: {trailers: []}`."
		}
		return []report.Finding{finding}
	},
}

func answerFault(answer prtemplate.Answer) string {
	want := strings.ReplaceAll(answer.Want, "`", "'")
	switch answer.State {
	case prtemplate.Missing:
		return "missing"
	case prtemplate.Empty:
		return "empty"
	case prtemplate.Placeholder:
		return fmt.Sprintf("%q is a placeholder", answer.Text())
	default:
		return fmt.Sprintf("expected %s, found %q", want, answer.Text())
	}
}
