package workflow

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/shell"
)

const program = "greenproof"

// Step is a step, from a workflow file or from a log.
type Step struct {
	Name, Uses, Run, Shell string
	With                   map[string]string

	// opaque marks the call of a workflow whose steps cannot be seen.
	opaque bool
	// localGate marks an action of the repository that is greenproof itself.
	localGate bool
}

// Kind is what a step does, as far as tests are concerned.
type Kind uint8

// The kinds of step. Of a script's commands, the one latest in this list decides.
const (
	// Chore is a step that plainly runs no tests.
	Chore Kind = iota
	// Gate is greenproof judging a commit. Its setup action and "greenproof run" are not.
	Gate
	UnknownAction
	UnknownScript
	Tests
)

// Kind tells what the step does.
func (s Step) Kind() Kind {
	called, _, _ := strings.Cut(s.Uses, "@")
	switch {
	case s.opaque && NamesChore(path.Base(called)):
		return UnknownAction
	case s.opaque:
		return UnknownScript
	case s.localGate || gateAction.MatchString(s.Uses):
		return Gate
	case s.Uses != "":
		return s.actionKind()
	}
	kind := scriptKind(s.Run, s.Shell)
	if kind == Chore && NamesTests(s.Name) {
		// Such as a curl that starts the tests elsewhere.
		return UnknownScript
	}
	return kind
}

var gateAction = lazyre.New(`(?i)^(?:[\w.-]+/greenproof(?:-action)?@\S+|docker://(?:\S+/)?greenproof(?:[:@]\S+)?)$`)

func scriptKind(script, shellLine string) Kind {
	parsed := shell.Parse(expression.ReplaceAllLiteralString(script, "${EXPRESSION}"), shellLine)
	kind := Chore
	if parsed.Opaque {
		kind = UnknownScript
	}
	for _, command := range parsed.Commands {
		switch {
		case runsGate(command):
			kind = max(kind, Gate)
		case command.RunsTests():
			kind = Tests
		case !command.PlainlyNoTests():
			kind = max(kind, UnknownScript)
		}
	}
	return kind
}

// runsGate finds "greenproof check", also after "go run" or "docker run".
func runsGate(command shell.Command) bool {
	if command.OnlyPrints() {
		return false
	}
	for i := 1; i < len(command.Args); i++ {
		name := path.Base(strings.ReplaceAll(command.Args[i-1], `\`, "/"))
		if end := strings.IndexAny(name, "@:."); end >= 0 {
			name = name[:end]
		}
		if name == program && (command.Args[i] == "check" || command.Args[i] == "action") {
			return true
		}
	}
	return false
}

// choreWords are words in the names of actions that run no tests.
var choreWords = strings.Fields(`checkout setup install toolchain cache artifact upload download login auth
	credentials token harden filter changed metadata label labeler labels title semantic conventional commitlint
	changelog cla dco assign stale comment notify slack lint linter actionlint eslint reviewdog ruff black prettier
	shellcheck hadolint markdownlint typos codespell spell format clippy zizmor codeql scorecard review trivy gitleaks
	semgrep codecov deploy deployment preview pages vercel netlify wrangler cloudflare release drafter automerge
	wait await gatekeeper allcheckspassed alls`)

// commandInputs are the inputs through which actions take a command or a target.
var commandInputs = strings.Fields("run command cmd args arguments target targets task tasks")

func (s Step) actionKind() Kind {
	for _, input := range commandInputs {
		if value := s.With[input]; shell.IsTestName(value) || value != "" && scriptKind(value, "") == Tests {
			return Tests
		}
	}
	name, _, _ := strings.Cut(s.Uses, "@")
	// An owner's name says little, unless the action's own says nothing.
	owner, action, _ := strings.Cut(name, "/")
	switch {
	case NamesTests(action) || action == "github-action" && NamesTests(owner):
		return Tests
	case name == "actions/github-script" || name == "pre-commit/action",
		slices.ContainsFunc(words(action), func(word string) bool { return slices.Contains(choreWords, word) }):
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
	return shell.IsTestName(name) && !slices.ContainsFunc(words(name), func(word string) bool {
		return slices.Contains([]string{"wait", "await", "result", "results", "reporter", "summary", "publish"}, word)
	})
}

// NamesChore reports whether a workflow's or job's name speaks of other work than tests, and of that alone.
func NamesChore(name string) bool {
	hasAny := func(list string) bool {
		return slices.ContainsFunc(words(name), func(word string) bool { return slices.Contains(strings.Fields(list), word) })
	}
	return hasAny("deploy deployment preview pages docs release publish title label labeler stale lint codeql cla changelog "+
		"review triage scan security sonar sonarcloud sonarqube") &&
		!hasAny("ci build and verify smoke test tests") && !shell.IsTestName(name)
}

func words(name string) []string {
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

// WaitsForChecks reports whether the job is another gate that waits for every
// check, and so for greenproof's.
func (steps Steps) WaitsForChecks() bool {
	return steps.RunNoTests() && slices.ContainsFunc(steps, func(step Step) bool {
		return slices.ContainsFunc(words(step.Uses), func(word string) bool {
			return slices.Contains([]string{"wait", "await", "gatekeeper", "allcheckspassed"}, word)
		})
	})
}

// baseRef matches a checkout's ref that can only be the branch that a pull request is aimed at.
var baseRef = lazyre.New(`^(main|master|\$\{\{\s*github\.(base_ref|event\.pull_request\.base\.(sha|ref))\s*\}\})$`)

// OnlyBaseBranch reports whether the job checks out the base branch and nothing
// else, as one that measures coverage before the change does.
func (steps Steps) OnlyBaseBranch() bool {
	base := false
	for _, step := range steps {
		isCheckout := strings.HasPrefix(step.Uses, "actions/checkout@")
		mayMove := strings.Contains(step.Run, "git ") || strings.Contains(step.Run, "gh ") || strings.Contains(step.Uses, "download-artifact")
		if mayMove || isCheckout && (step.With["repository"] != "" || !baseRef.MatchString(step.With["ref"])) {
			return false
		}
		base = base || isCheckout
	}
	return base
}
