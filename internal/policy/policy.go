// Package policy is a repository's configuration of the gate.
package policy

// DefaultPath is where a repository keeps its policy.
const DefaultPath = ".github/greenproof.yml"

// Policy is the content of the policy file, with defaults filled in.
//
// A field's yaml tag is its key, and its doc tag its description in the JSON Schema.
type Policy struct {
	Version    Version          `yaml:"version" doc:"The version of this format."`
	Workflows  Selection        `yaml:"workflows" doc:"Workflows, by file name, path or display name."`
	Jobs       Selection        `yaml:"jobs" doc:"Jobs, by name, with or without the values of a matrix leg."`
	Steps      Selection        `yaml:"steps" doc:"Steps, by name."`
	Artifacts  Artifacts        `yaml:"artifacts" doc:"Which artifacts are searched for reports and receipts."`
	Template   Template         `yaml:"template" doc:"The pull request template."`
	Agents     Agents           `yaml:"agents" doc:"The signs that a coding agent made a pull request. One is enough."`
	Exempt     PathGlobs        `yaml:"exempt" doc:"A change wholly inside these paths needs no tests and no template."`
	Skips      Skips            `yaml:"skips" doc:"Skipped tests."`
	Commands   Commands         `yaml:"commands" doc:"Test commands."`
	Coverage   Coverage         `yaml:"coverage" doc:"Coverage of the changed lines."`
	Runners    []Runner         `yaml:"runners" doc:"Test runners that greenproof does not know."`
	Pins       Pins             `yaml:"pins" doc:"Scripts that a failing command hash may refer to."`
	Live       Live             `yaml:"live" doc:"Changes that need a live check, and its scenarios."`
	Rules      map[string]Level `yaml:"rules" doc:"The level of a rule, by id."`
	AgentRules map[string]Level `yaml:"agent-rules" doc:"The level of a rule for pull requests by agents, by id. It goes before rules."`
	Accept     Accept           `yaml:"accept" doc:"Accepting findings with /greenproof accept."`
}

// Default is the policy of a repository that has no policy file.
func Default() Policy {
	return Policy{
		Version:  1,
		Template: defaultTemplate(),
		Agents:   defaultAgents(),
		Exempt:   PathGlobs{"docs/**", "**/*.md"},
		Accept:   Accept{By: Writers},
	}
}

// Version is a version of the file's format.
type Version int

func (Version) choices() []string { return []string{"1"} }

// Selection names workflows, jobs or steps that must be there or do not count.
type Selection struct {
	Require NameGlobs `yaml:"require" doc:"Name globs. Each must match something that ran."`
	Ignore  NameGlobs `yaml:"ignore" doc:"Name globs. What matches is not judged."`
}

// Artifacts overrides the choice of which artifacts to download.
type Artifacts struct {
	Read   NameGlobs `yaml:"read" doc:"Name globs of artifacts to download even if they look like build output."`
	Ignore NameGlobs `yaml:"ignore" doc:"Name globs of artifacts never to download."`
}

// Commands holds the command lines that a sign-off must go through.
type Commands struct {
	Require []string `yaml:"require" doc:"Command lines that CI must have run."`
}

// Pins holds the scripts that a failing command hash may refer to.
type Pins struct {
	Scripts PathGlobs `yaml:"scripts" doc:"Path globs."`
}

// Accept says who may accept a finding.
type Accept struct {
	By Accepters `yaml:"by" doc:"writers is any person with write access. others leaves out the pull request's author."`
}

// Accepters is a group of people. A bot is never among them.
type Accepters string

// The groups.
const (
	Writers Accepters = "writers"
	Others  Accepters = "others"
)

func (Accepters) choices() []string { return []string{string(Writers), string(Others)} }

// Level is what a policy may set a rule to.
type Level string

// The levels of a rule.
const (
	Block Level = "block"
	Warn  Level = "warn"
	Note  Level = "note"
	Off   Level = "off"
)

func (Level) choices() []string {
	return []string{string(Block), string(Warn), string(Note), string(Off)}
}
