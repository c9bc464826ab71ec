package purpose

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// GateName is the name of greenproof's program and of its action.
const GateName = "greenproof"

// Step is a step, from a workflow file or from a log.
type Step struct {
	Name, Uses, Run, Shell string
	With                   map[string]string
	// If is its condition, and Dir the folder that it runs in, as far as a workflow file says.
	If  string
	Dir string `yaml:"working-directory"`
	// Opaque marks the call of a workflow whose steps cannot be seen.
	Opaque bool `yaml:"-"`
	// LocalGate marks an action of the repository that is greenproof itself.
	LocalGate bool `yaml:"-"`
}

// Logged returns a step as its log shows it.
func Logged(step evidence.Step) Step {
	return Step{Uses: step.Action, Run: step.Script, Shell: step.Shell}
}

// Kind tells what the step does.
func (s Step) Kind() Kind {
	called, _, _ := strings.Cut(s.Uses, "@")
	switch {
	case s.Opaque && NamesChore(path.Base(called)):
		return UnknownAction
	case s.Opaque:
		return UnknownScript
	case s.LocalGate || gateAction.MatchString(s.Uses):
		return Gate
	case s.Uses != "":
		return s.actionKind(called)
	}
	kind := Parse(s.Run, s.Shell).Kind()
	if kind == Chore && NamesTests(s.Name) {
		// Such as a curl that starts the tests elsewhere.
		return UnknownScript
	}
	return kind
}

var gateAction = lazyre.New(`(?i)^(?:[\w.-]+/greenproof(?:-action)?@\S+|docker://(?:\S+/)?greenproof(?:[:@]\S+)?)$`)

// commandInputs are the inputs through which actions take a command or a target.
var commandInputs = strings.Fields("run command cmd args arguments target targets task tasks")

func (s Step) actionKind(name string) Kind {
	for _, input := range commandInputs {
		if value, given := s.With[input]; given && (catalog.NamesTests(value) || Parse(value, "").Kind() == Tests) {
			return Tests
		}
	}
	// An owner's name says little, unless the action's own says nothing.
	owner, action, _ := strings.Cut(name, "/")
	switch {
	case NamesTests(action), action == "github-action" && NamesTests(owner):
		return Tests
	case s.Reviews(), name == "actions/github-script", name == "pre-commit/action", catalog.All.Names.ChoreActions.HasAny(letters(action)):
		return Chore
	case NamesTests(s.Name):
		return Tests
	default:
		return UnknownAction
	}
}

// NamesTests reports whether a name speaks of running tests, not of waiting for
// them or showing their results.
func NamesTests(name string) bool {
	return catalog.NamesTests(name) && !words.List("wait await result results reporter summary publish").HasAny(letters(name))
}

// NamesChore reports whether a workflow's or job's name speaks of other work than tests, and of that alone.
func NamesChore(name string) bool {
	const chores words.List = "deploy deployment preview pages docs release publish title label labeler stale lint codeql cla " +
		"audit autofix format changelog review triage scan security sonar sonarcloud sonarqube"
	return chores.HasAny(letters(name)) && !words.List("ci build and verify smoke test tests").HasAny(letters(name)) && !catalog.NamesTests(name)
}

func letters(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
}

// Steps are the steps of one job.
type Steps []Step

// Has reports whether any step is of one of these kinds.
func (steps Steps) Has(kinds ...Kind) bool {
	return slices.ContainsFunc(steps, func(step Step) bool { return slices.Contains(kinds, step.Kind()) })
}

// OnlyGate reports whether the job runs greenproof and nothing that could be a test.
func (steps Steps) OnlyGate() bool { return steps.Has(Gate) && !steps.Has(UnknownScript, Tests) }

// RunNoTests reports whether there are steps, and all are known to run no tests.
func (steps Steps) RunNoTests() bool {
	return len(steps) > 0 && !steps.Has(UnknownAction, UnknownScript, Tests)
}

// WaitsForChecks reports whether the job is another gate that waits for every
// check, and so for greenproof's.
func (steps Steps) WaitsForChecks() bool {
	return steps.RunNoTests() && slices.ContainsFunc(steps, func(step Step) bool {
		return words.List("wait await gatekeeper allcheckspassed").HasAny(letters(step.Uses))
	})
}

// baseRef matches a checkout's ref that can only be the branch that a pull request is aimed at.
var baseRef = lazyre.New(`^(main|master|\$\{\{\s*github\.(base_ref|event\.pull_request\.base\.(sha|ref))\s*\}\})$`)

// OnlyBaseBranch reports whether the job checks out the base branch and nothing
// else, as one that measures coverage before the change does.
func (steps Steps) OnlyBaseBranch() bool {
	mayMove := func(step Step) bool {
		return strings.Contains(step.Run, "git ") || strings.Contains(step.Run, "gh ") || strings.Contains(step.Uses, "download-artifact")
	}
	checkouts := list.Filter(steps, func(step Step) bool { return strings.HasPrefix(step.Uses, "actions/checkout@") })
	return !slices.ContainsFunc(steps, mayMove) &&
		list.SomeAndAll(checkouts, func(step Step) bool { return step.With["repository"] == "" && baseRef.MatchString(step.With["ref"]) })
}

var (
	listedAction = lazyre.New(`^(?:Run|Build) ([\w.-]+/\S+@\S+|docker://\S+)$`)
	listedImage  = lazyre.New(`^Pull (\S+[/:]\S+)$`)
)

// Listed guesses a step from its name in the API, which for a step that has no
// name of its own is "Run" and its action or first line. It reports false for
// any other name.
func Listed(name string) (Step, bool) {
	if action := listedAction.FindStringSubmatch(name); action != nil {
		return Step{Uses: action[1]}, true
	}
	if image := listedImage.FindStringSubmatch(name); image != nil {
		return Step{Uses: "docker://" + image[1]}, true
	}
	script, ok := strings.CutPrefix(name, "Run ")
	return Step{Run: script}, ok
}
