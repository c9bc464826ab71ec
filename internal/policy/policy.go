// Package policy is a repository's configuration of the gate.
package policy

// DefaultPath is where a repository keeps its policy.
const DefaultPath = ".github/greenproof.yml"

// Policy is the content of the policy file, with defaults filled in.
type Policy struct {
	Version   int       `yaml:"version"`
	Workflows Selection `yaml:"workflows"`
	Jobs      Selection `yaml:"jobs"`
	Steps     Selection `yaml:"steps"`
	Artifacts Artifacts `yaml:"artifacts"`
	Template  Template  `yaml:"template"`
	Agents    Agents    `yaml:"agents"`
	// Exempt holds the paths that need no tests and no template.
	Exempt   PathGlobs `yaml:"exempt"`
	Skips    Skips     `yaml:"skips"`
	Commands Commands  `yaml:"commands"`
	Pins     Pins      `yaml:"pins"`
	// Rules changes the level of a rule, by id.
	Rules map[string]Level `yaml:"rules"`
}

// Default is the policy of a repository that has no policy file.
func Default() Policy {
	return Policy{
		Version:  1,
		Template: defaultTemplate(),
		Agents:   defaultAgents(),
		Exempt:   PathGlobs{"docs/**", "**/*.md"},
	}
}

// Selection names workflows, jobs or steps that must be there or do not count.
type Selection struct {
	Require NameGlobs `yaml:"require"`
	Ignore  NameGlobs `yaml:"ignore"`
}

// Artifacts overrides the choice of which artifacts to download.
type Artifacts struct {
	Read   NameGlobs `yaml:"read"`
	Ignore NameGlobs `yaml:"ignore"`
}

// Commands holds the command lines that a sign-off must go through.
type Commands struct {
	Require []string `yaml:"require"`
}

// Pins holds the scripts that a failing command hash may refer to.
type Pins struct {
	Scripts PathGlobs `yaml:"scripts"`
}

// Level is what a policy may set a rule to.
type Level string

// The levels of a rule.
const (
	Block Level = "block"
	Warn  Level = "warn"
	Note  Level = "note"
	Off   Level = "off"
)
