package collect

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose"
)

// locate gives a log's steps the names that only the API knows, and links each
// piece of evidence to its line on the job's page.
func locate(set *evidence.Set, j job) {
	type anchor struct{ number, firstLine int }
	anchors := map[int]anchor{}
	var last anchor
	// Clean-up steps come last, and neither side says enough to match them.
	main := list.Filter(set.Steps, func(step evidence.Step) bool { return !step.Post })
	for i, listed := range matchSteps(set.Steps[:len(main)], j.Steps) {
		if listed == nil {
			continue
		}
		step := &set.Steps[i]
		// The steps of a composite action share one place on the page.
		if listed.Number != last.number {
			last = anchor{listed.Number, step.Origin.Line}
		}
		anchors[step.Origin.Step] = last
		if listed.Name != defaultName(*step) {
			step.Name = listed.Name
		}
	}
	set.EachOrigin(func(origin *evidence.Origin) {
		if at, ok := anchors[origin.Step]; ok && j.URL != "" {
			origin.URL = fmt.Sprintf("%s#step:%d:%d", j.URL, at.number, max(origin.Line-at.firstLine+1, 1))
		}
	})
}

func defaultName(step evidence.Step) string {
	step.Name = ""
	return "Run " + strings.TrimSpace(step.Title())
}

// matchSteps finds the API's step for each of a log's. The log has no names and
// the API no scripts, so they meet by order, by default names and by time.
func matchSteps(logged []evidence.Step, listed []github.Step) []*github.Step {
	listed = ownSteps(listed)
	matches := make([]*github.Step, len(logged))
	next := 0
	for i, step := range logged {
		rest := listed[next:]
		found := slices.IndexFunc(rest, func(l github.Step) bool { return l.Name == defaultName(step) })
		switch {
		case len(logged) == len(listed):
			found = 0
		case found < 0:
			found = slices.IndexFunc(rest, func(l github.Step) bool { return beganDuring(step, l) })
		}
		if found >= 0 {
			next += found + 1
		}
		if next > 0 && (found >= 0 || beganDuring(step, listed[next-1])) {
			matches[i] = &listed[next-1]
		}
	}
	return matches
}

// beganDuring allows for the API's whole seconds.
func beganDuring(step evidence.Step, listed github.Step) bool {
	return !step.Started.Before(listed.Started) && step.Started.Before(listed.Completed.Add(time.Second))
}

// ownSteps returns the steps of the workflow that ran, and so have a place in the log.
func ownSteps(listed []github.Step) []github.Step {
	return list.Filter(listed, func(step github.Step) bool { return step.State != evidence.StateSkipped && !isRunnersOwn(step.Name) })
}

// isRunnersOwn reports whether the runner added the step. Those print no "Run" line.
func isRunnersOwn(name string) bool {
	if step, told := purpose.Listed(name); told && step.Uses != "" && !strings.HasPrefix(name, "Run ") {
		return true
	}
	return strings.HasPrefix(name, "Post ") ||
		slices.Contains([]string{"Set up job", "Set up runner", "Initialize containers", "Stop containers", "Complete runner", "Complete job", "Parallel group"}, name)
}
