package rules

import (
	"fmt"
	"strings"

	"github.com/greenproof/greenproof/internal/description/prtemplate"
	"github.com/greenproof/greenproof/internal/report"
)

var templateField = Rule{
	ID:         "template-field",
	Level:      report.Block,
	When:       "A required field of the pull request template is missing, empty, a placeholder or invalid.",
	Harm:       "Without the answers nobody has said what must hold, which test proves it, or who checks that it shipped.",
	Remedy:     "Paste the block from the finding into the description and fill it in.",
	PolicyKeys: []string{"template.applies", "template.fields", "template.require-hash", "agents", "exempt"},
	check: func(c *Case) []report.Finding {
		why := c.WhyTemplateApplies()
		if why == "" {
			return nil
		}
		form := c.Form()
		var fields, items []string
		for _, answer := range form {
			if answer.State != prtemplate.Filled {
				fields, items = append(fields, answer.Field), append(items, answer.Field+": "+answerFault(answer))
			}
		}
		if len(fields) == 0 {
			return nil
		}
		return []report.Finding{{
			Subject: strings.Join(fields, ", "),
			Message: fmt.Sprintf("The description has no valid answer for %s. The template is required because %s.", report.CodeList(fields, len(fields)), why),
			Items:   items,
			Fix:     "Paste this block into the description, outside any code block or quote, and replace each comment with the answer.",
			Paste:   form.Markdown(),
			URL:     c.PullRequest.URL,
		}}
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
