package rulings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/analysis/reach"
	"github.com/greenproof/greenproof/internal/description/claims"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// withoutRepeats keeps one execution of each suite that several jobs ran, as
// matrix legs do, and push and pull_request runs. It keeps the one that passed most.
func withoutRepeats(executions []evidence.Execution) []evidence.Execution {
	type suite struct {
		runner            evidence.Runner
		owner, dir, files string
		size, nth         int
	}
	type inSource struct {
		suite
		source string
		job    evidence.JobRef
	}
	var kept []evidence.Execution
	index, seen := map[suite]int{}, map[inSource]int{}
	for _, e := range executions {
		dir, _ := reach.PlaceOf(&e)
		key := suite{runner: e.Runner, owner: e.Owner(), dir: dir, size: e.Counts.Total()}
		if e.AllFiles && len(e.Files) > 0 && !e.Filtered {
			var files []string
			for _, file := range e.Files {
				files = append(files, e.Path(file.Path))
			}
			slices.Sort(files)
			key.files, key.size = strings.Join(files, "\n"), 0
		} else {
			// Two nameless runs of one size in one job are two suites.
			source := inSource{key, e.Origin.File, e.Origin.Job}
			key.nth = seen[source]
			seen[source]++
		}
		if i, ok := index[key]; !ok {
			index[key], kept = len(kept), append(kept, e)
		} else if cmp.Or(cmp.Compare(e.Counts.Total(), kept[i].Counts.Total()), cmp.Compare(e.Counts.Passed, kept[i].Counts.Passed)) > 0 {
			kept[i] = e
		}
	}
	return kept
}

// tally is a sum that somebody may have quoted.
type tally struct {
	// place ends a sentence about the counts: " in `api`". It is empty for the whole.
	place  string
	origin evidence.Origin
	counts evidence.Counts
}

func tallyOf(executions []evidence.Execution, place string) (plain, withSubtests tally) {
	plain = tally{place: place, origin: executions[0].Origin}
	withSubtests = plain
	for _, e := range executions {
		plain.counts = plain.counts.Plus(e.Counts)
		withSubtests.counts = withSubtests.counts.Plus(e.Subtests)
		// Nobody counts a program together with the tests inside it.
		if !catalog.Runner(e.Runner).CountsPrograms {
			withSubtests.counts = withSubtests.counts.Plus(e.Counts)
		}
	}
	return plain, withSubtests
}

// tallies returns the whole, and the sum of each job, runner, step, package and execution.
func tallies(executions []evidence.Execution) []tally {
	if len(executions) == 0 {
		return nil
	}
	plain, withSubtests := tallyOf(withoutRepeats(executions), "")
	all := []tally{plain, withSubtests}
	type part struct {
		origin evidence.Origin
		name   string
	}
	for _, partOf := range []func(evidence.Execution) part{
		func(e evidence.Execution) part {
			return part{evidence.Origin{Job: e.Origin.Job}, cmp.Or(e.Origin.Job.Name, "all reports")}
		},
		func(e evidence.Execution) part {
			return part{evidence.Origin{Job: e.Origin.Job, File: e.Origin.File, Step: e.Origin.Step}, e.Origin.Source()}
		},
		func(e evidence.Execution) part { return part{evidence.Origin{Job: e.Origin.Job}, string(e.Runner)} },
		func(e evidence.Execution) part { return part{evidence.Origin{Job: e.Origin.Job}, e.Owner()} },
		func(e evidence.Execution) part { return part{e.Origin, e.Title()} },
	} {
		groups := map[part][]evidence.Execution{}
		var order []part
		for _, e := range executions {
			key := partOf(e)
			if groups[key] == nil && key.name != "" {
				order = append(order, key)
			}
			groups[key] = append(groups[key], e)
		}
		for _, key := range order {
			plain, withSubtests := tallyOf(groups[key], " in "+report.Code(key.name))
			all = append(all, plain, withSubtests)
		}
	}
	// Shards of one size look like repeats, so the sum of a whole run counts too.
	for _, run := range runsOf(executions) {
		plain, _ := tallyOf(run, " over all jobs")
		if slices.ContainsFunc(run, func(e evidence.Execution) bool { return e.Filtered }) {
			all = append(all, plain)
		}
	}
	return all
}

func runsOf(executions []evidence.Execution) [][]evidence.Execution {
	var runs [][]evidence.Execution
	for _, e := range executions {
		i := slices.IndexFunc(runs, func(run []evidence.Execution) bool { return run[0].Origin.Job.Run == e.Origin.Job.Run })
		if i < 0 {
			i, runs = len(runs), append(runs, nil)
		}
		runs[i] = append(runs[i], e)
	}
	return runs
}

// ruleOnCount looks for a tally with the claim's numbers or, failing that, with nearly those.
func (rs *Rulings) ruleOnCount(claim claims.Claim, all []tally) (ruling, bool) {
	if claim.Succeeds() {
		all = slices.DeleteFunc(all, func(t tally) bool { return t.counts.Failed+t.counts.Errors > 0 })
	}
	if i := slices.IndexFunc(all, func(t tally) bool { return t.bearsOut(claim) }); i >= 0 {
		return ruling{status: report.Confirmed, Observed: all[i].String(), Origin: all[i].origin}, true
	}
	for _, t := range all {
		leeway, passes := rs.leeway(t.counts.Total()), claim.Passes()
		isNear := func(observed int) bool { return leeway > 0 && max(passes-observed, observed-passes) <= leeway }
		result := ruling{status: report.Confirmed, Observed: t.String() + ", which is close to the claim", Origin: t.origin}
		switch {
		case !claim.Succeeds() || !isNear(t.counts.Passed):
			continue
		case passes > t.counts.Passed && t.counts.Skipped > 0:
			// The tests that make the difference may be the skipped ones.
			result.status, result.Doubt = report.Unverified, Slight
		}
		return result, true
	}
	// Nobody recounts "the 60 existing tests" after adding more.
	if len(all) > 0 && claim.Succeeds() && claim.Passes() < all[0].counts.Passed && strings.Contains(claim.Text, "existing") {
		return ruling{status: report.Unverified, Observed: all[0].String(), Origin: all[0].origin, Doubt: Slight}, true
	}
	return ruling{}, false
}

// leeway is by how many tests an honest count may differ from CI's. The author ran them on
// another platform, before the last push, and without what the base branch has gained since.
func (rs *Rulings) leeway(size int) int {
	if rs.Subject == analysis.WorkTree {
		return 0
	}
	const oneIn = 20
	return size / oneIn
}

// bearsOut reports whether the tally has every number that the claim states.
func (t tally) bearsOut(claim claims.Claim) bool {
	agrees := func(stated *int, observed ...int) bool { return stated == nil || slices.Contains(observed, *stated) }
	n := t.counts
	return n.Total() > 0 && agrees(claim.Passed, n.Passed) && agrees(claim.Failed, n.Failed, n.Failed+n.Errors) &&
		agrees(claim.Skipped, n.Skipped, n.Skipped+n.Todo) && (claim.Passed != nil || agrees(claim.Total, n.Total()))
}

func (t tally) String() string {
	parts := []string{fmt.Sprintf("%d passed", t.counts.Passed)}
	if failed := t.counts.Failed + t.counts.Errors; failed > 0 {
		parts = append(parts, fmt.Sprintf("%d failed", failed))
	}
	for _, other := range []struct {
		n       int
		outcome string
	}{{t.counts.Skipped, "skipped"}, {t.counts.XFailed, "xfailed"}, {t.counts.XPassed, "xpassed"}, {t.counts.Todo, "todo"}} {
		if other.n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", other.n, other.outcome))
		}
	}
	return strings.Join(parts, ", ") + t.place
}

// suiteSize returns the most tests that could pass anywhere, skipped ones
// included. ok is false when the evidence is not of the whole suite.
func (rs *Rulings) suiteSize(about subject) (size int, ok bool) {
	// A receipt of the same command is the very run that the claim is about.
	ownRun := rs.Subject == analysis.WorkTree && about.sameCommand
	jobSkipped := slices.ContainsFunc(rs.Evidence.Runs, func(run evidence.Run) bool {
		return !run.RunsNoTests && slices.ContainsFunc(run.Jobs, func(job evidence.Job) bool {
			return job.State != evidence.StateSucceeded && (job.State != evidence.StateSkipped || !about.sameCommand)
		})
	})
	seesWholeSuite := ownRun || about.whole && !jobSkipped && (about.sameCommand || !rs.Workspace.HasOtherCI)
	if len(about.executions) == 0 || !seesWholeSuite || rs.HasUnseenTests() ||
		slices.ContainsFunc(about.taskRuns, func(run evidence.TaskRun) bool { return !run.Complete() }) {
		return 0, false
	}
	for _, e := range about.executions {
		hidesTests := slices.ContainsFunc(e.Skips, func(group evidence.SkipGroup) bool { return group.WholeFile })
		isPart := hidesTests || rs.isFiltered(e) && !rs.alsoRanWhole(e, about.executions)
		// A program may hold any number of tests.
		uncounted := e.Uncounted || catalog.Runner(e.Runner).CountsPrograms
		if uncounted || len(e.Faults) > 0 || isPart && !ownRun {
			return 0, false
		}
	}
	_, whole := tallyOf(withoutRepeats(about.executions), "")
	return whole.counts.Total(), true
}

// leftPackagesOut reports whether a package with tests never started, as in an
// affected-only run, so that the repository has more tests than the evidence.
func (rs *Rulings) leftPackagesOut(claim claims.Claim, about subject) bool {
	if rs.Subject == analysis.WorkTree && about.sameCommand {
		return false
	}
	language := tool.Unknown
	if commands := purpose.Parse(claim.Command, "").Tests(); len(commands) == 1 {
		language = catalog.LanguageTestedBy(commands[0].Runner())
	}
	return slices.ContainsFunc(rs.Workspace.Packages, func(p *tool.Package) bool {
		meant := language == tool.Unknown || language == p.Language
		return meant && p.Tests == tool.HasTests && !p.Loose && !p.Excluded &&
			rs.reach.ResultOf(p).Row.Status == report.PackageNeverStarted
	})
}

// isFiltered reports whether the output or the command shows that the execution was a selection.
func (rs *Rulings) isFiltered(e evidence.Execution) bool {
	step, _ := rs.Evidence.StepAt(e.Origin)
	return e.Filtered || e.Counts.Deselected > 0 || slices.ContainsFunc(purpose.Parse(step.Script, step.Shell).Tests(), func(command purpose.Command) bool {
		return mayStart(command, e) && claims.ScopeOf(command.String()) == claims.Subset
	})
}

// onlySelections reports whether a claim about all tests has only filtered runs to go by.
func (rs *Rulings) onlySelections(about subject) bool {
	return about.whole && !about.sameCommand && len(about.executions) > 0 &&
		!slices.ContainsFunc(about.executions, func(e evidence.Execution) bool { return !rs.isFiltered(e) })
}

func (rs *Rulings) alsoRanWhole(e evidence.Execution, others []evidence.Execution) bool {
	return slices.ContainsFunc(others, func(other evidence.Execution) bool {
		return other.Runner == e.Runner && other.Owner() == e.Owner() && other.Dir == e.Dir && !rs.isFiltered(other)
	})
}
