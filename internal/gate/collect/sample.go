package collect

import (
	"slices"
	"strings"
	"unicode"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose"
)

// sampledReports is how many reports stand for a large matrix whose legs agree.
const sampledReports = 4

// legsAgree reports whether every job that tests ran one and the same suite to
// the same clean result, so that a report can add only the names of its skips.
func (s *survey) legsAgree(r run) bool {
	var first []evidence.Execution
	for _, j := range list.Filter(r.jobs, func(j job) bool { return !j.neverStarted() }) {
		log := s.logs[j.ID]
		if len(log.Executions) == 0 && !leavesQuestions(log) {
			continue
		}
		if first == nil {
			first = log.Executions
		}
		if j.bad() || len(log.Executions) == 0 || !isClean(log) || hasSilentStep(log, purpose.UnknownScript) || isShard(log) ||
			!slices.EqualFunc(first, log.Executions, sameResult) {
			return false
		}
	}
	return first != nil
}

func sameResult(a, b evidence.Execution) bool {
	return !a.Uncounted && a.Runner == b.Runner && a.Owner() == b.Owner() && a.Counts == b.Counts &&
		slices.EqualFunc(a.Files, b.Files, func(x, y evidence.TestFile) bool { return x.Counts == y.Counts && evidence.SameFile(x.Path, y.Path) })
}

// isShard catches shards of equal size, whose counts agree while their tests differ.
func isShard(log evidence.Set) bool {
	return slices.ContainsFunc(log.Steps, func(step evidence.Step) bool {
		return slices.ContainsFunc(purpose.Parse(step.Script, step.Shell).Tests(), purpose.Command.Filtered)
	})
}

// repeatedReports returns the ids of all but a few of each large family of
// reports. They come sorted by size, so the few are as unlike as can be.
func repeatedReports(reports []upload) map[int64]bool {
	families := map[string][]upload{}
	for _, u := range reports {
		family := u.Name
		if end := strings.IndexFunc(u.Name, func(r rune) bool { return !unicode.IsLetter(r) }); end >= 0 {
			family = u.Name[:end]
		}
		families[family] = append(families[family], u)
	}
	repeats := map[int64]bool{}
	for _, family := range families {
		if len(family) <= maxSpareReports {
			continue
		}
		for _, u := range family {
			repeats[u.ID] = true
		}
		for i := range sampledReports {
			delete(repeats, family[i*(len(family)-1)/(sampledReports-1)].ID)
		}
	}
	return repeats
}
