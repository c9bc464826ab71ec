package backtest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/policy"
)

// edit is a change to one key of the policy.
type edit struct {
	key    key
	values []string
}

type key uint8

const (
	ignoreWorkflows key = iota
	ignoreJobs
	ignoreSteps
	exemptPaths
	allowSkips
	dropTemplate
)

func (e edit) apply(p policy.Policy) policy.Policy {
	names := list.Map(e.values, func(value string) policy.NameGlob { return policy.NameGlob(value) })
	switch e.key {
	case ignoreWorkflows:
		p.Workflows.Ignore = with(p.Workflows.Ignore, names...)
	case ignoreJobs:
		p.Jobs.Ignore = with(p.Jobs.Ignore, names...)
	case ignoreSteps:
		p.Steps.Ignore = with(p.Steps.Ignore, names...)
	case exemptPaths:
		p.Exempt = with(p.Exempt, e.values...)
	case allowSkips:
		p.Skips.Allow = with(p.Skips.Allow, policy.Allowance{Match: names[0], Why: "does not run in CI"})
	case dropTemplate:
		p.Template.Applies = policy.Never
	}
	return p
}

// lines writes the keys that the edits change, one on each line. A list in a
// policy replaces the default, so each line holds what the list had as well.
func lines(p policy.Policy, edits ...edit) string {
	for _, e := range edits {
		p = e.apply(p)
	}
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(list.Map(edits, func(e edit) string { return e.key.line(p) })))), "\n")
}

func (k key) line(p policy.Policy) string {
	switch k {
	case ignoreWorkflows:
		return "workflows: " + selection(p.Workflows)
	case ignoreJobs:
		return "jobs: " + selection(p.Jobs)
	case ignoreSteps:
		return "steps: " + selection(p.Steps)
	case exemptPaths:
		return "exempt: " + quotedList(p.Exempt)
	case allowSkips:
		return "skips: {allow: [" + strings.Join(list.Map(p.Skips.Allow, allowance), ", ") + "]}"
	default:
		return "template: {applies: " + string(p.Template.Applies) + "}"
	}
}

func selection(s policy.Selection) string {
	if len(s.Require) > 0 {
		return fmt.Sprintf("{require: %s, ignore: %s}", quotedList(s.Require), quotedList(s.Ignore))
	}
	return fmt.Sprintf("{ignore: %s}", quotedList(s.Ignore))
}

func allowance(a policy.Allowance) string {
	until := ""
	if !a.Until.IsZero() {
		until = ", until: " + a.Until.Format(time.DateOnly)
	}
	return fmt.Sprintf("{match: %q, why: %q%s}", a.Match, a.Why, until)
}

func quotedList[T ~string](items []T) string {
	return "[" + strings.Join(list.Map(items, func(item T) string { return strconv.Quote(string(item)) }), ", ") + "]"
}
