package analysis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/description/prtemplate"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
)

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

// WhyTemplateApplies ends the sentence "The template is required because", or is "".
func (f *Facts) WhyTemplateApplies() string {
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
			return fmt.Sprintf("the agent %s wrote commit %s", report.Code(commit.Author), report.ShortSHA(commit.SHA))
		}
		for line := range strings.Lines(commit.Message) {
			if agents.Trailers.Matches(strings.TrimSpace(line)) {
				return fmt.Sprintf("commit %s has the trailer %s", report.ShortSHA(commit.SHA), report.Code(line))
			}
		}
	}
	return ""
}
