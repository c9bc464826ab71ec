package policy

import "strings"

// Template says which pull requests must fill the template, and with what.
type Template struct {
	Applies       Applies  `yaml:"applies" doc:"The pull requests that must fill it."`
	Fields        []string `yaml:"fields" doc:"The labels that must be present and filled."`
	RequireHash   bool     `yaml:"require-hash" doc:"Forbids 'none: reason' in place of a failing command hash."`
	RequireOracle bool     `yaml:"require-oracle" doc:"Forbids 'none: reason' in place of an oracle test path."`
	// Stated is set when the policy file has this key, which shows that the repository uses the template.
	Stated bool `yaml:"-"`
}

// Applies is the set of pull requests that the template is required on.
type Applies string

// The values of Applies.
const (
	ToAgents Applies = "agents"
	ToAll    Applies = "all"
	Never    Applies = "never"
)

func (Applies) choices() []string { return []string{string(ToAgents), string(ToAll), string(Never)} }

func defaultTemplate() Template {
	return Template{
		Applies: ToAgents,
		Fields: []string{
			"Invariant",
			"Oracle test path",
			"Failing command hash",
			"Reproduced on (sandbox/CI)",
			"Ship check (yes/no + owner)",
		},
	}
}

// Agents holds the signs that a coding agent made a pull request. One is enough.
type Agents struct {
	Logins   NameGlobs `yaml:"logins" doc:"Name globs for the author."`
	Branches NameGlobs `yaml:"branches" doc:"Name globs for the head branch."`
	Trailers NameGlobs `yaml:"trailers" doc:"Name globs for whole lines of commit messages."`
	Labels   NameGlobs `yaml:"labels" doc:"Name globs for labels."`
}

func defaultAgents() Agents {
	return Agents{
		Logins: NameGlobs{
			"Copilot", "copilot-swe-agent[bot]", "claude[bot]", "chatgpt-codex-connector[bot]",
			"cursor[bot]", "devin-ai-integration[bot]", "google-labs-jules[bot]",
		},
		Branches: NameGlobs{"copilot/*", "claude/*", "codex/*", "cursor/*", "devin/*"},
		Trailers: NameGlobs{
			"Co-authored-by:*<noreply@anthropic.com>", "Co-authored-by:*<noreply@openai.com>",
			"Co-authored-by:*<codex@openai.com>", "Co-authored-by:*<cursoragent@cursor.com>",
			"Co-authored-by:*+Copilot@users.noreply.github.com>", "Co-authored-by:*<openhands@all-hands.dev>",
			"Made-with: Cursor",
		},
		Labels: NameGlobs{"agent", "ai-generated", "codex"},
	}
}

// OnlyCredits reports whether a trailer is one that tools add whenever they help a person.
// Such a trailer does not show that the pull request is an agent's own.
func OnlyCredits(trailer string) bool {
	return strings.HasPrefix(strings.ToLower(trailer), "co-authored-by:") || defaultAgents().Trailers.Matches(trailer)
}
