package rules_test

import (
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/judge"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
)

const filledTemplate = `- Invariant: a cart's total is never negative
- Oracle test path: tests/test_cart.py::test_total
- Failing command hash: none: the oracle is the command
- Reproduced on: sandbox
- Ship check: yes, @maintainer
`

func (s *scene) saying(description string) *scene {
	s.Description = description
	return s
}

func (s *scene) proposedAs(pull analysis.PullRequest) *scene {
	s.PullRequest = &pull
	return s
}

func agentScene() *scene {
	return greenScene().proposedAs(analysis.PullRequest{Branch: "codex/fix-total"})
}

func exampleTemplateField() analysis.Facts {
	return agentScene().saying("- Invariant: a cart's total is never negative\n- Oracle test path: TODO\n- Ship check: yes").Facts
}

func TestTemplateField(t *testing.T) {
	applies := func(to policy.Applies) func(*scene) { return func(s *scene) { s.Policy.Template.Applies = to } }
	byCommit := func(commit analysis.PullCommit) *scene {
		return greenScene().proposedAs(analysis.PullRequest{Commits: []analysis.PullCommit{commit}})
	}
	checkScenes(t, "template-field", []sceneCase{
		{"half filled", &scene{Facts: exampleTemplateField()}, report.Fail, "block"},
		{"filled", agentScene().saying(filledTemplate), report.Pass, ""},
		{"an agent's login", greenScene().proposedAs(analysis.PullRequest{Author: "Copilot"}), report.Fail, "block"},
		{"an agent's label", greenScene().proposedAs(analysis.PullRequest{Labels: []string{"bug", "AI-generated"}}), report.Fail, "block"},
		{"an agent's commit", byCommit(analysis.PullCommit{Author: "cursor[bot]"}), report.Fail, "block"},
		{"an agent's trailer", byCommit(analysis.PullCommit{Message: "Fix\r\n\r\nCo-Authored-By: Claude <noreply@anthropic.com>\r\n"}), report.Pass, "warn"},
		{"a message about a trailer", byCommit(analysis.PullCommit{Message: "Detect Made-with: Cursor lines"}), report.Pass, ""},
		{"a person", greenScene().proposedAs(analysis.PullRequest{Author: "contributor", Branch: "fix/cursor/blink"}), report.Pass, ""},
		{"a person, asked by the policy", greenScene().proposedAs(analysis.PullRequest{}).with(applies(policy.ToAll)), report.Fail, "block"},
		{"switched off", agentScene().with(applies(policy.Never)), report.Pass, ""},
		{"no pull request", greenScene().with(applies(policy.ToAll)), report.Pass, ""},
		{"an exempt change", agentScene().changing("README.md"), report.Pass, ""},
		{"a hash is required", agentScene().saying(filledTemplate).with(func(s *scene) { s.Policy.Template.RequireHash = true }), report.Fail, "block"},
		{"other fields", agentScene().saying("Risk: low").with(func(s *scene) { s.Policy.Template.Fields = []string{"Risk"} }), report.Pass, ""},
	})
}

func TestSandboxIsReproducedAndNotShipped(t *testing.T) {
	answers := judge.Facts(agentScene().saying(strings.Replace(filledTemplate, "sandbox", "sandbox, so it is shipped", 1)).Facts).Answers
	if answers == nil || answers.Reproduced != "reproduced in a sandbox" || answers.Owner != "@maintainer" {
		t.Errorf("got %+v", answers)
	}
}
