package policy

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

// DefaultStepTimeout is how long one command of a scenario may take unless it says otherwise.
const DefaultStepTimeout = 2 * time.Minute

// Live holds the changes that only break in a running system, and how to try them.
type Live struct {
	Classes   []Class    `yaml:"classes" doc:"Kinds of change that need live scenarios."`
	Scenarios []Scenario `yaml:"scenarios" doc:"What greenproof live runs."`
}

// Class is a kind of change.
type Class struct {
	Name      string    `yaml:"name" required:"true" doc:"What the report calls the class."`
	Paths     PathGlobs `yaml:"paths" required:"true" doc:"Path globs. A change to any of these files is in the class."`
	Scenarios []string  `yaml:"scenarios" required:"true" doc:"The names of the scenarios that must pass."`
}

// Scenario is the shell commands that show a write to be durable.
type Scenario struct {
	Name      string    `yaml:"name" required:"true" doc:"What classes and greenproof live call the scenario."`
	Datastore string    `yaml:"datastore" required:"true" doc:"A command that prints the datastore that the application resolved."`
	Scratch   Scratch   `yaml:"scratch" required:"true" doc:"A name glob that the datastore must match, or nothing else runs."`
	Start     string    `yaml:"start" doc:"A command that starts the application."`
	Read      string    `yaml:"read" required:"true" doc:"A command that prints durable state."`
	Drive     string    `yaml:"drive" required:"true" doc:"A command that saves $GREENPROOF_MARKER through the real flow."`
	Restart   string    `yaml:"restart" doc:"A command that restarts the application."`
	Cleanup   string    `yaml:"cleanup" required:"true" doc:"A command that removes what the scenario made."`
	Leftovers string    `yaml:"leftovers" doc:"A command that prints what the clean-up left."`
	Timeout   string    `yaml:"timeout" doc:"How long each command may take, such as 30s. The default is 2m."`
	Backends  []Backend `yaml:"backends" doc:"The scenario runs once on each."`
}

// Backend is one setting in which a scenario runs.
type Backend struct {
	Name string            `yaml:"name" required:"true" doc:"What greenproof live calls the backend."`
	Env  map[string]string `yaml:"env" doc:"Variables for every command. ${NAME} stands for another variable."`
}

// Trial is one scenario on one backend. A scenario without backends has one
// trial, on a backend without a name.
type Trial struct {
	Scenario
	Backend Backend
}

// Trials returns the trials of the scenarios with these names, in the policy's order.
func (l Live) Trials(names ...string) []Trial {
	var trials []Trial
	for _, scenario := range l.Scenarios {
		if !slices.Contains(names, scenario.Name) {
			continue
		}
		if len(scenario.Backends) == 0 {
			trials = append(trials, Trial{Scenario: scenario})
		}
		for _, backend := range scenario.Backends {
			trials = append(trials, Trial{scenario, backend})
		}
	}
	return trials
}

// Names returns the name of every scenario.
func (l Live) Names() []string {
	var names []string
	for _, scenario := range l.Scenarios {
		names = append(names, scenario.Name)
	}
	return names
}

// Digest identifies all that decides what a trial proves. Receipts store it, so
// the way that it is computed must stay.
func (t Trial) Digest() string {
	parts := []string{t.Datastore, string(t.Scratch), t.Start, t.Read, t.Drive, t.Restart, t.Cleanup}
	for _, name := range slices.Sorted(maps.Keys(t.Backend.Env)) {
		parts = append(parts, name+"="+t.Backend.Env[name])
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}

// Argv is the command line that runs this trial alone.
func (t Trial) Argv() []string {
	if t.Backend.Name == "" {
		return []string{"greenproof", "live", t.Name}
	}
	return []string{"greenproof", "live", t.Name, "--backend", t.Backend.Name}
}

// StepTimeout is how long each command may take.
func (s Scenario) StepTimeout() time.Duration {
	if timeout, err := time.ParseDuration(s.Timeout); err == nil {
		return timeout
	}
	return DefaultStepTimeout
}

// Scratch is a name glob for the datastores that a scenario may write to.
type Scratch string

var parentFolder = lazyre.New(`(^|[/\\])\.\.([/\\]|$)`)

// Matches refuses a path that could climb out of the folder that it names.
func (s Scratch) Matches(datastore string) bool {
	return NameGlob(s).Matches(datastore) && !parentFolder.MatchString(datastore)
}

var (
	// urlScheme and fileExtension say what kind a datastore is, not which one.
	urlScheme     = lazyre.New(`^[\w+:*-]*://|^(?i:file|sqlite3?|postgres(?:ql)?|mysql|redis|mongodb):?\*`)
	fileExtension = lazyre.New(`\*\.(?i:db|sqlite3?|jsonl?)\*?$`)
	word          = lazyre.New(`[\pL\pN]{2}`)
)

// matchesAnything reports whether the glob leaves open which datastore is meant.
func (s Scratch) matchesAnything() bool {
	telling := urlScheme.ReplaceAllString(fileExtension.ReplaceAllString(string(s), "*"), "")
	return strings.Contains(string(s), "*") && !word.MatchString(telling)
}

var (
	plainName    = lazyre.New(`^\w[\w.-]*$`)
	variableName = lazyre.New(`^[A-Za-z_]\w*$`)
)

// check finds the faults that the shape of a value does not show, each at its own line.
func (l Live) check(root *yaml.Node) *Error {
	live := child(root, "live")
	for i, scenario := range l.Scenarios {
		node := item(child(live, "scenarios"), i)
		if err := checkName(scenario.Name, l.Names()[:i]); err != nil {
			return faultAt(child(node, "name"), "live.scenarios: %v", err)
		}
		if fault := scenario.check(node); fault != nil {
			return fault
		}
	}
	for i, class := range l.Classes {
		node := item(child(live, "classes"), i)
		if len(class.Paths) == 0 || len(class.Scenarios) == 0 {
			return faultAt(node, "live.classes: %q needs at least one path and one scenario", class.Name)
		}
		for j, name := range class.Scenarios {
			if err := l.Knows(name); err != nil {
				return faultAt(item(child(node, "scenarios"), j), "live.classes: %v", err)
			}
		}
	}
	return nil
}

// Knows returns an error unless a scenario has this name.
func (l Live) Knows(name string) error {
	switch {
	case slices.Contains(l.Names(), name):
		return nil
	case len(l.Scenarios) == 0:
		return fmt.Errorf("unknown scenario %q; live.scenarios is empty", name)
	default:
		return fmt.Errorf("unknown scenario %q; the nearest is %q", name, nearest(name, l.Names()))
	}
}

func (s Scenario) check(node *yaml.Node) *Error {
	if s.Scratch.matchesAnything() {
		return faultAt(child(node, "scratch"), "live.scenarios.scratch: %q would match a real datastore too; name the scratch one, as in \"*_scratch\"", s.Scratch)
	}
	if timeout, err := time.ParseDuration(s.Timeout); s.Timeout != "" && (err != nil || timeout <= 0) {
		return faultAt(child(node, "timeout"), "live.scenarios.timeout must be a time such as 30s or 5m, not %q", s.Timeout)
	}
	var names []string
	for i, backend := range s.Backends {
		err := checkName(backend.Name, names)
		for _, name := range slices.Sorted(maps.Keys(backend.Env)) {
			if err == nil && (!variableName.MatchString(name) || strings.HasPrefix(name, "GREENPROOF_")) {
				err = fmt.Errorf("%q is not a variable that a backend can set", name)
			}
		}
		if names = append(names, backend.Name); err != nil {
			return faultAt(item(child(node, "backends"), i), "live.scenarios.backends: %v", err)
		}
	}
	return nil
}

func checkName(name string, earlier []string) error {
	switch {
	case !plainName.MatchString(name):
		return fmt.Errorf("%q is no name for a command line; write one such as save-todo", name)
	case slices.Contains(earlier, name):
		return fmt.Errorf("the name %q is used twice", name)
	default:
		return nil
	}
}

// child returns the value of a key, or the mapping itself without that key.
func child(mapping *yaml.Node, key string) *yaml.Node {
	for pair := range slices.Chunk(resolve(mapping).Content, 2) {
		if resolve(pair[0]).Value == key {
			return pair[1]
		}
	}
	return mapping
}

// item returns an item of a list, which may be a lone value.
func item(list *yaml.Node, index int) *yaml.Node {
	if list = resolve(list); list.Kind == yaml.SequenceNode {
		return list.Content[index]
	}
	return list
}
