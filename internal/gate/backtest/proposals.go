package backtest

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change/workspace"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/rules"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// ofFailures are the rules that find a test that failed or did not end.
const ofFailures words.List = "tests-failed tests-incomplete tasks-incomplete"

// proposals returns the edits that may lift a block, the narrowest first. None lowers
// a rule, and none hides a failure that happened once: there the gate was right.
func proposals(t trial, finding report.Finding, all []trial) (edits []edit) {
	keys := rules.All()[slices.Index(rules.IDs(), finding.Rule)].PolicyKeys
	offer := func(policyKey string, k key, values ...string) {
		if slices.Contains(keys, policyKey) && !slices.Contains(values, "") {
			edits = append(edits, edit{k, values})
		}
	}
	for _, job := range t.badJobs() {
		habitual := len(list.Filter(all, func(other trial) bool { return slices.Contains(other.badJobs(), job) })) > 1
		if (ofFailures + " run-failed").Has(finding.Rule) && (habitual || !t.runsTests(job)) {
			edits = append(edits, edit{ignoreJobs, []string{job}})
		}
	}
	for _, absent := range t.facts.Absent {
		if path.Base(absent.Path) == finding.Subject {
			offer("workflows.ignore", ignoreWorkflows, finding.Subject)
		}
	}
	offer("steps.ignore", ignoreSteps, finding.Subject)
	told := finding.Subject + finding.Message + strings.Join(finding.Items, "\n")
	for _, group := range t.report.SkipGroups {
		if match := cmp.Or(group.Reason, group.Name); strings.Contains(told, match) || strings.Contains(told, group.Name) {
			offer("skips.allow", allowSkips, match)
		}
	}
	if globs, harmless := t.pathsWithoutCode(); harmless {
		offer("exempt", exemptPaths, globs...)
	}
	if finding.Rule == "template-field" {
		edits = []edit{{key: dropTemplate}}
	}
	return edits
}

func (t trial) badJobs() (names []string) {
	for _, run := range t.facts.Evidence.Runs {
		for _, job := range list.Filter(run.Jobs, analysis.IsBadJob) {
			names = with(names, job.Ref.Name)
		}
	}
	return names
}

func (t trial) runsTests(job string) bool {
	return purpose.NamesTests(job) ||
		slices.ContainsFunc(t.facts.Evidence.Executions, func(e evidence.Execution) bool { return e.Origin.Job.Name == job }) ||
		slices.ContainsFunc(t.facts.Evidence.TaskRuns, func(run evidence.TaskRun) bool { return run.Origin.Job.Name == job })
}

// asides are the folders whose code no test is expected to reach.
const asides words.List = ".github examples example samples scripts tools website site doc bench benchmarks"

// pathsWithoutCode returns globs for the changed files that are not exempt. It reports false if they would cover tested code.
func (t trial) pathsWithoutCode() (globs []string, harmless bool) {
	if t.facts.Change == nil {
		return nil, false
	}
	for _, file := range t.facts.Change.Paths() {
		switch top, _, inFolder := strings.Cut(file, "/"); {
		case t.facts.Policy.Exempt.Matches(file):
		case inFolder && asides.Has(top):
			globs = with(globs, top+"/**")
		case catalog.IsSource(file), catalog.IsSupport(file), workspace.IsManifest(file):
			return nil, false
		default:
			globs = with(globs, file)
		}
	}
	const most = 5
	return globs, len(globs) > 0 && len(globs) <= most
}
