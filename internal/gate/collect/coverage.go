package collect

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/gate/workflow"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/read/coverage"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// How many artifacts of one run are downloaded only for their coverage.
const (
	maxCoverageUploads = 20
	// maxRequiredCoverageUploads holds under coverage.min, where a shard that is left out could block.
	maxRequiredCoverageUploads = 256
)

var (
	coverageName = lazyre.New(`(?i)coverage|(?:^|[^a-z])(?:cov|cover|covdata|codecov|coverprofile)(?:$|[^a-z])|` + catalog.All.Coverage.Artifacts.Pattern())
	testsName    = lazyre.New(`(?i)[jx]unit|test[-_. ]?re(?:sult|port)|receipt|evidence|greenproof`)
	htmlName     = lazyre.New(`(?i)html|` + catalog.All.Coverage.Pages.Pattern())
	dataName     = lazyre.New(`(?i)[jx]unit|xml|json`)
)

// namesCoverage reports whether the artifact's name, or what the workflow puts into it, promises coverage.
func (u upload) namesCoverage() bool {
	return coverageName.MatchString(u.Name) || catalog.IsNamedLikeCoverage(u.Name) || slices.ContainsFunc(u.declaredPaths(), catalog.IsNamedLikeCoverage)
}

// isHTMLReport goes by what the workflow puts into the artifact, and failing that by its name.
func (u upload) isHTMLReport() bool {
	isHTML := func(name string) bool { return htmlName.MatchString(name) && !dataName.MatchString(name) }
	paths := u.declaredPaths()
	if slices.ContainsFunc(paths, catalog.IsNamedLikeCoverage) {
		return false
	}
	return isHTML(u.Name) || list.SomeAndAll(paths, isHTML)
}

// expression is a part of a workflow's value that is filled in when it runs.
var expression = lazyre.New(`\$\{\{.*?\}\}`)

// declaredPaths returns the paths of each step that may have uploaded the artifact.
func (u upload) declaredPaths() (paths []string) {
	var declared []*workflow.Job
	for _, j := range u.run.jobs {
		declared = append(declared, list.Filter(j.declared, func(d *workflow.Job) bool { return !slices.Contains(declared, d) })...)
	}
	for _, j := range declared {
		for _, step := range j.Steps {
			if !strings.HasPrefix(step.Uses, "actions/upload-artifact@") {
				continue
			}
			// A name that is no pattern matches nothing.
			if matched, _ := path.Match(expression.ReplaceAllString(cmp.Or(step.With["name"], "artifact"), "*"), u.Name); matched {
				paths = append(paths, strings.Fields(expression.ReplaceAllString(step.With["path"], "*"))...)
			}
		}
	}
	return list.Filter(paths, func(name string) bool { return !strings.HasPrefix(name, "!") })
}

// chooseCoverage adds the coverage of one run to the artifacts that were chosen for their tests.
func (s *survey) chooseCoverage(uploads, chosen []upload, unread evidence.Set, budget *int64) ([]upload, evidence.Set) {
	if len(s.code) == 0 || s.failed {
		return chosen, unread
	}
	room := maxCoverageUploads
	if s.policy.Coverage.Min > 0 {
		room = maxRequiredCoverageUploads
	}
	for _, u := range uploads {
		isChosen := slices.ContainsFunc(chosen, func(other upload) bool { return other.ID == u.ID })
		isReadable := !u.isHTMLReport() && !list.SomeAndAll(u.declaredPaths(), catalog.IsNamedLikeRawCoverage)
		if isChosen || !u.namesCoverage() || !isReadable || s.policy.Artifacts.Ignore.Matches(u.Name) {
			continue
		}
		unread.Problems = slices.DeleteFunc(unread.Problems, func(p evidence.Problem) bool { return p.Origin == u.origin() && p.Kind == evidence.Unread })
		switch {
		case u.Expired:
			unread.Add(onlyCoverage(u.problem(evidence.Unavailable, "it has expired")))
		case u.Size > min(*budget, maxReportSize):
			unread.Add(onlyCoverage(u.tooLarge(true)))
		case room == 0:
			unread.Add(onlyCoverage(u.problem(evidence.Unread, "the run has too many artifacts of coverage")))
		default:
			u.forCoverage = true
			chosen, *budget, room = append(chosen, u), *budget-u.Size, room-1
		}
	}
	return chosen, unread
}

// sortOut keeps a fault in coverage from being taken for one in a test report.
func (u upload) sortOut(set evidence.Set) evidence.Set {
	holdsOnlyCoverage := coverageName.MatchString(u.Name) && !testsName.MatchString(u.Name) && len(set.Executions)+len(set.Receipts) == 0
	if u.forCoverage || holdsOnlyCoverage && !u.mayBeOnlyWord {
		return onlyCoverage(set)
	}
	return set
}

func onlyCoverage(set evidence.Set) evidence.Set {
	return evidence.Set{Coverage: slices.Concat(set.Coverage, list.Map(set.Problems, coverage.Failed))}
}
