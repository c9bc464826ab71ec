package analysis

import (
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
)

// CommandFacts is what people have asked for in the pull request's comments.
type CommandFacts struct {
	// Acceptances come from people with write access, oldest first.
	Acceptances []Acceptance
	// Refusals are the commands that hold for nothing, whatever the findings are.
	Refusals []report.Refusal
}

// Acceptance is a person's word that some findings are meant.
type Acceptance struct {
	IDs             []string
	By, Reason, URL string
	// ByAuthor is set when that person opened the pull request.
	ByAuthor bool
}

// ByAgent reports whether there is a pull request, and it shows a sign of a coding agent.
func (f *Facts) ByAgent() bool {
	if f.PullRequest == nil {
		return false
	}
	sign, _ := agentSign(f.PullRequest, f.Policy.Agents)
	return sign != ""
}

// LevelOf returns the level that the policy gives a rule for this commit, if it gives one.
func (f *Facts) LevelOf(rule string) (policy.Level, bool) {
	if level, set := f.Policy.AgentRules[rule]; set && f.ByAgent() {
		return level, true
	}
	level, set := f.Policy.Rules[rule]
	return level, set
}
