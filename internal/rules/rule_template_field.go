package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/description/prtemplate"
	"github.com/greenproof/greenproof/internal/policy"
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
		why := c.whyTemplateApplies()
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
			Message: fmt.Sprintf("The description has no valid answer for %s. The template is required because %s.", codeList(fields, len(fields)), why),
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

// Form returns the description's answers to the template. It is empty where
// no template is in force.
func (f *Facts) Form() prtemplate.Form {
	if f.PullRequest == nil || f.Policy.Template.Applies == policy.Never || f.Exempt() {
		return nil
	}
	form := prtemplate.Parse(f.Description, f.Policy.Template.Fields)
	for i, answer := range form {
		if f.Policy.Template.RequireHash && answer.Role == prtemplate.CommandHash && answer.State > prtemplate.Placeholder && answer.Hash() == "" {
			form[i].State, form[i].Want = prtemplate.Invalid, "a SHA-256 of 64 hex digits, since the policy forbids `none:`"
		}
	}
	return form
}

// whyTemplateApplies ends the sentence "The template is required because", or is "".
func (f *Facts) whyTemplateApplies() string {
	switch {
	case f.PullRequest == nil || f.Exempt() || f.Policy.Template.Applies == policy.Never:
		return ""
	case f.Policy.Template.Applies == policy.ToAll:
		return "the policy asks it of every pull request"
	default:
		return agentSign(f.PullRequest, f.Policy.Agents)
	}
}

// agentSign names the first sign that a coding agent made the pull request, or is "".
func agentSign(pull *PullRequest, agents policy.Agents) string {
	if agents.Logins.Matches(pull.Author) {
		return "the author " + report.Code(pull.Author) + " is an agent"
	}
	if agents.Branches.Matches(pull.Branch) {
		return "the branch " + report.Code(pull.Branch) + " is an agent's"
	}
	if i := slices.IndexFunc(pull.Labels, func(label string) bool { return agents.Labels.Matches(label) }); i >= 0 {
		return "the label " + report.Code(pull.Labels[i]) + " marks an agent's work"
	}
	for _, commit := range pull.Commits {
		if agents.Logins.Matches(commit.Author) {
			return fmt.Sprintf("the agent %s wrote commit %s", report.Code(commit.Author), shortSHA(commit.SHA))
		}
		for line := range strings.Lines(commit.Message) {
			if agents.Trailers.Matches(strings.TrimSpace(line)) {
				return fmt.Sprintf("commit %s has the trailer %s", shortSHA(commit.SHA), report.Code(line))
			}
		}
	}
	return ""
}
