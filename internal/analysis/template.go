package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/description/prtemplate"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// Form returns the description's answers to the template. It is empty where
// no template is in force.
func (f *Facts) Form() prtemplate.Form {
	if f.PullRequest == nil || f.Policy.Template.Applies == policy.Never || f.Exempt() {
		return nil
	}
	asked := f.Policy.Template
	form := prtemplate.Parse(f.Description, asked.Fields)
	for i, answer := range form {
		switch answered := answer.State > prtemplate.Placeholder; {
		case asked.RequireHash && answer.Role == prtemplate.CommandHash && answered && answer.Hash() == "":
			form[i].State, form[i].Want = prtemplate.Invalid, "a SHA-256 of 64 hex digits, since the policy forbids `none:`"
		case asked.RequireOracle && answer.Role == prtemplate.OraclePath && answered && answer.State != prtemplate.Filled:
			form[i].State, form[i].Want = prtemplate.Invalid, "a test's path, since the policy forbids `none:`"
		}
	}
	if form.NoOracleReason() != "" {
		form.Waive(prtemplate.ReproducedOn)
		if !asked.RequireHash {
			form.Waive(prtemplate.CommandHash)
		}
	}
	return form
}

// TemplateDemand says whether a pull request is asked to fill the template.
type TemplateDemand struct {
	// Why ends the sentence "The template is required because". It is "" when nothing asks for the template.
	Why string
	// Optional is set when only a co-author trailer asks for it, and the base branch is not known to have adopted it.
	Optional bool
}

// TemplateDemand weighs the policy and the signs of an agent.
func (f *Facts) TemplateDemand() TemplateDemand {
	switch {
	case f.PullRequest == nil || f.Exempt() || f.Policy.Template.Applies == policy.Never:
		return TemplateDemand{}
	case f.Policy.Template.Applies == policy.ToAll:
		return TemplateDemand{Why: "the policy asks it of every pull request"}
	}
	switch sign, onlyCredit := agentSign(f.PullRequest, f.Policy.Agents); {
	case f.Subject == WorkTree && (sign == "" || onlyCredit):
		// Who will open the pull request is not known yet.
		return TemplateDemand{Why: "the description uses it"}
	case !onlyCredit || f.Policy.Template.Stated:
		return TemplateDemand{Why: sign}
	case f.AdoptedIn != "":
		return TemplateDemand{Why: sign + ", and " + report.Code(f.AdoptedIn) + " asks for these fields"}
	default:
		return TemplateDemand{Why: sign, Optional: true}
	}
}

// agentSign names the strongest sign that a coding agent made the pull request, or is "".
func agentSign(pull *PullRequest, agents policy.Agents) (sign string, onlyCredit bool) {
	if agents.Logins.Matches(pull.Author) {
		return "the author " + report.Code(pull.Author) + " is an agent", false
	}
	if agents.Branches.Matches(pull.Branch) {
		return "the branch " + report.Code(pull.Branch) + " is an agent's", false
	}
	if i := slices.IndexFunc(pull.Labels, func(label string) bool { return agents.Labels.Matches(label) }); i >= 0 {
		return "the label " + report.Code(pull.Labels[i]) + " marks an agent's work", false
	}
	credit := ""
	for _, commit := range pull.Commits {
		if agents.Logins.Matches(commit.Author) {
			return fmt.Sprintf("the agent %s wrote commit %s", report.Code(commit.Author), report.ShortSHA(commit.SHA)), false
		}
		for line := range strings.Lines(commit.Message) {
			if line = strings.TrimSpace(line); !agents.Trailers.Matches(line) {
				continue
			}
			trailer := fmt.Sprintf("commit %s has the trailer %s", report.ShortSHA(commit.SHA), report.Code(line))
			if !policy.OnlyCredits(line) {
				return trailer, false
			}
			credit = cmp.Or(credit, trailer)
		}
	}
	return credit, credit != ""
}

// ChangedSources returns the changed source files that are neither exempt nor part of the tests.
func (f *Facts) ChangedSources() (files []string, allKnown bool) {
	if f.Change == nil {
		return nil, false
	}
	return list.Filter(f.Change.Paths(), func(file string) bool {
		servesTests := catalog.IsTestFile(file) || catalog.IsSupport(file)
		return catalog.IsSource(file) && !servesTests && !f.Policy.Exempt.Matches(file)
	}), !f.Change.Truncated
}
