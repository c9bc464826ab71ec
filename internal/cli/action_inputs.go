package cli

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/greenproof/greenproof/internal/gate"
	"github.com/greenproof/greenproof/internal/gate/actions"
	"github.com/greenproof/greenproof/internal/gate/collect"
)

// defaultJobWait is how long a job that is itself the gate waits for CI.
const defaultJobWait = 30 * time.Minute

// jobLife is how long any gate's job is taken to last. The workflow that init writes allows 15 minutes.
const jobLife = 10 * time.Minute

// actionInputs are the inputs of action.yml that say how to judge.
type actionInputs struct {
	jobIsGate, comment bool
	wait               time.Duration
	policy             string
}

func readActionInputs(step *actions.Runtime) (actionInputs, error) {
	inputs := actionInputs{policy: strings.TrimPrefix(step.Input("policy"), "./")}
	switch strings.ToLower(step.Input("gate")) {
	case "", "job":
		inputs.jobIsGate, inputs.wait = true, defaultJobWait
	case "status":
	default:
		return inputs, badInput(step, "gate", "job or status")
	}
	var err error
	if inputs.comment, err = strconv.ParseBool(cmp.Or(step.Input("comment"), "true")); err != nil {
		return inputs, badInput(step, "comment", "true or false")
	}
	if wait := step.Input("wait"); wait != "" {
		if inputs.wait, err = time.ParseDuration(wait); err != nil || inputs.wait < 0 {
			return inputs, badInput(step, "wait", "a time with its unit, such as 90s or 20m")
		}
	}
	return inputs, nil
}

// actionRequest returns what the inputs name or, failing that, what the event does.
func actionRequest(step *actions.Runtime, event actions.Event) (collect.Request, gate.Trigger, error) {
	request := collect.Request{SHA: step.Input("sha")}
	if pull := step.Input("pull-request"); pull != "" {
		number, err := strconv.Atoi(strings.TrimPrefix(pull, "#"))
		if err != nil || number < 1 {
			return request, gate.Trigger{}, badInput(step, "pull-request", "a number such as 7")
		}
		request.Pull = number
	}
	if request == (collect.Request{}) {
		return gate.RequestOf(event)
	}
	return request, gate.Trigger{}, nil
}

func badInput(step *actions.Runtime, name, want string) error {
	return fmt.Errorf("the input '%s' must be %s, not %q", name, want, step.Input(name))
}
