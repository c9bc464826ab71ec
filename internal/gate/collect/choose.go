package collect

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// The limits on downloading artifacts. Those that the policy names have only the first.
const (
	maxArtifactBytes = 2 << 30
	maxReportSize    = 200 << 20
	// An artifact with an unremarkable name is a guess, so few and small ones are tried.
	maxGuessSize = 5 << 20
	maxGuesses   = 20
	// maxBuildSize is for build output, which is tried only when tests left nothing in a log.
	maxBuildSize = 50 << 20
	// maxSpareReports is how many reports are read of a run whose logs leave no question.
	maxSpareReports = 20
)

// promise is how likely an artifact's name makes it that reports are inside.
type promise uint8

const (
	byPolicy promise = iota
	likely
	unremarkable
	buildOutput
)

var (
	surelyReport = lazyre.New(`(?i)[jx]unit|result|report|receipt|evidence|greenproof|summary|\.xml$`)
	surelyBuild  = lazyre.New(`(?i)(?:^|[^a-z])(?:` + catalog.All.Names.Builds.Pattern() + `)(?:$|[^a-z])`)
	likelyReport = lazyre.New(`(?i)(?:^|[^a-z])(?:py|unit)?tests?(?:$|[^a-z])|` + catalog.All.Names.Reports.Pattern())
)

func (s *survey) promiseOf(u upload) promise {
	switch {
	case s.policy.Artifacts.Read.Matches(u.Name):
		return byPolicy
	case u.isHTMLReport():
		return buildOutput
	case surelyReport.MatchString(u.Name):
		return likely
	case surelyBuild.MatchString(u.Name):
		return buildOutput
	case likelyReport.MatchString(u.Name):
		return likely
	default:
		return unremarkable
	}
}

// choose picks the artifacts of one run to download, and says why not the rest.
func (s *survey) choose(r run, uploads []upload, budget *int64) (chosen []upload, unread evidence.Set) {
	uploads = list.Filter(uploads, func(u upload) bool { return !s.policy.Artifacts.Ignore.Matches(u.Name) })
	slices.SortFunc(uploads, func(a, b upload) int {
		return cmp.Or(cmp.Compare(s.promiseOf(a), s.promiseOf(b)), cmp.Compare(a.Size, b.Size), cmp.Compare(a.Name, b.Name))
	})
	silent := len(r.midway) > 0 || s.hasSilentTests(r.jobs)
	questions := silent || slices.ContainsFunc(r.jobs, func(j job) bool { return !j.neverStarted() && leavesQuestions(s.logs[j.ID]) })
	reports := len(list.Filter(uploads, func(u upload) bool { return s.promiseOf(u) == likely }))
	// Where tests left nothing in a log, each job may have a report of its own.
	guesses := maxGuesses + len(list.Filter(r.jobs, func(j job) bool { return s.hasSilentTests([]job{j}) }))
	var repeats map[int64]bool
	if !silent && s.legsAgree(r) {
		repeats = repeatedReports(list.Filter(uploads, func(u upload) bool { return s.promiseOf(u) == likely }))
	}
	for _, u := range uploads {
		promise := s.promiseOf(u)
		mayBreakSilence := silent && u.mayBeOnlyWord && u.Size <= maxBuildSize && guesses > 0
		switch {
		case repeats[u.ID]:
			unread.Add(u.problem(evidence.Unread, "the logs of all legs agree, and the reports of some were read"))
		case promise == buildOutput && u.isHTMLReport() && u.namesCoverage():
			unread.Add(u.problem(evidence.Unread, "it seems to be an HTML report"))
		case promise == buildOutput && !mayBreakSilence:
			unread.Add(u.problem(evidence.Unread, "its name suggests build output"))
		case !questions && (promise == unremarkable || promise == likely && (reports > maxSpareReports || s.failedElsewhere(r))):
			unread.Add(u.problem(evidence.Unread, "the logs already give the results"))
		case u.Expired:
			unread.Add(s.expired(u))
		case promise == unremarkable && (u.Size > maxGuessSize || guesses == 0):
			unread.Add(u.problem(evidence.Unread, fmt.Sprintf("its name suggests no report (%s)", mebibytes(u.Size))))
		case u.Size > *budget || promise == likely && u.Size > maxReportSize:
			unread.Add(u.tooLarge(promise == byPolicy || promise == likely && silent))
		default:
			chosen, *budget = append(chosen, u), *budget-u.Size
			if promise >= unremarkable {
				guesses--
			}
		}
	}
	return chosen, unread
}

// tooLarge is only a note, unless the verdict needs the artifact.
func (u upload) tooLarge(needed bool) evidence.Set {
	kind := evidence.Unread
	if needed {
		kind = evidence.OverLimit
	}
	return u.problem(kind, fmt.Sprintf("at %s it is too large to download", mebibytes(u.Size)))
}

// failedElsewhere reports whether the verdict is settled, and not by this run.
func (s *survey) failedElsewhere(r run) bool { return s.failed && !r.isBad() }

// expired blocks unless the logs tell all that the artifact could.
func (s *survey) expired(u upload) evidence.Set {
	mayBeReport := s.promiseOf(u) <= likely && u.mayBeOnlyWord
	if mayBeReport || s.promiseOf(u) != buildOutput && s.hasSilentTests(u.run.jobs) {
		return u.problem(evidence.Unavailable, "it has expired")
	}
	return u.problem(evidence.Unread, "it has expired")
}

// hasSilentTests reports whether any of the jobs ran tests, or may have, and
// its log does not show their results.
func (s *survey) hasSilentTests(jobs []job) bool {
	return slices.ContainsFunc(jobs, func(j job) bool { return hasSilentStep(s.logs[j.ID], purpose.Tests) })
}

// hasSilentStep reports whether a step of these kinds left no results, or the log cannot say.
func hasSilentStep(log evidence.Set, kinds ...purpose.Kind) bool {
	return len(log.Problems) > 0 || slices.ContainsFunc(log.Steps, func(step evidence.Step) bool {
		return slices.Contains(kinds, purpose.Logged(step).Kind()) && !hasResults(log, step)
	})
}

func hasResults(log evidence.Set, step evidence.Step) bool {
	return slices.ContainsFunc(log.Executions, func(e evidence.Execution) bool { return e.Origin.SameStep(step.Origin) }) ||
		slices.ContainsFunc(log.TaskRuns, func(r evidence.TaskRun) bool { return r.Origin.SameStep(step.Origin) })
}

// leavesQuestions reports whether a report could tell more than the log: which
// tests were skipped or failed, or what a script that is not known did.
func leavesQuestions(log evidence.Set) bool {
	if len(log.Executions) == 0 {
		return !loggedSteps(log).RunNoTests()
	}
	return !isClean(log) ||
		slices.ContainsFunc(log.Executions, func(e evidence.Execution) bool { return e.Uncounted || e.Counts.Skipped > 0 }) ||
		hasSilentStep(log, purpose.UnknownScript)
}

func mebibytes(size int64) string { return fmt.Sprintf("%.1f MiB", float64(size)/(1<<20)) }
