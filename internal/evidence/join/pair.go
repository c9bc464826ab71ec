package join

import (
	"cmp"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// maxRivals bounds how many accounts compete for one partner, which keeps
// pairing linear among thousands of reports with equal counts.
const maxRivals = 128

// foldInto joins each of others into the account of known that describes the same
// execution, and returns the rest. The surest pairs are made first.
func foldInto(known, others []*account) []*account {
	if len(known) == 0 || len(others) == 0 {
		return others
	}
	for _, r := range known {
		r.paired = false
	}
	pairEqual(known, others, related)

	// One file per suite, beside one log.
	pairEqual(known, sums(others, sameFolder), notEmpty)
	pairEqual(known, sums(others, sameArtifact), notEmpty)
	// One report, beside a step with one execution per target.
	pairEqual(sums(known, sameStep), others, notEmpty)

	pairEqual(known, others, notEmpty)
	gatherPieces(known, others)
	// One file per suite beside one execution per target, and nothing tells which is whose.
	pairEqual(sums(known, sameStep), sums(others, sameFolder), notEmpty)
	pairEqual(sums(known, sameStep), sums(others, sameArtifact), notEmpty)

	pairUp(known, others, func(r *account) bucket { return bucket{anchor: r.folderPackage(), job: r.job} }, explains)
	pairUp(known, others, func(r *account) bucket { return bucket{anchor: r.folderPackage()} }, explains)
	gatherIntoPrograms(known, others)
	return unpaired(others)
}

func sameFolder(o evidence.Origin) evidence.Origin   { return evidence.Origin{File: folderOf(o)} }
func sameArtifact(o evidence.Origin) evidence.Origin { return evidence.Origin{File: artifactOf(o)} }
func sameStep(o evidence.Origin) evidence.Origin {
	return evidence.Origin{Job: o.Job, File: o.File, Step: o.Step}
}

// bucket gathers the accounts that may be paired in one pass.
type bucket struct {
	shape       shape
	anchor, job string
}

// pairEqual pairs accounts of equal shape.
func pairEqual(known, others []*account, accept func(known, other *account) bool) {
	for _, by := range []struct{ anchor, job bool }{{true, true}, {false, true}, {true, false}, {false, false}} {
		pairUp(known, others, func(r *account) bucket {
			key := bucket{shape: shapeOf(r.Execution)}
			if by.anchor {
				key.anchor = r.traits().anchor
			}
			if by.job {
				// Files on disk have no job, but those of one folder belong together.
				key.job = cmp.Or(r.job, folderOf(r.Origin))
			}
			return key
		}, accept)
	}
}

func pairUp(known, others []*account, key func(*account) bucket, accept func(known, other *account) bool) {
	known, others = unpaired(known), unpaired(others)
	if len(known) == 0 || len(others) == 0 {
		return
	}
	othersIn := groupBy(others, key)
	for key, left := range groupBy(known, key) {
		right := othersIn[key]
		rounds := (min(len(left), len(right)) + maxRivals - 1) / maxRivals
		for i := range rounds {
			share := func(all []*account) []*account { return all[i*len(all)/rounds : (i+1)*len(all)/rounds] }
			pairBest(share(left), share(right), accept)
		}
	}
}

// pairBest pairs accounts one to one, those that are most alike first.
func pairBest(known, others []*account, accept func(known, other *account) bool) {
	type candidate struct {
		known, other *account
		likeness     int
	}
	var candidates []candidate
	// Of a job's equal runs it is the last whose report was not overwritten.
	for _, k := range slices.Backward(known) {
		for _, other := range slices.Backward(others) {
			if !differ(k, other) && accept(k, other) {
				candidates = append(candidates, candidate{k, other, likeness(k, other)})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return b.likeness - a.likeness })
	for _, c := range candidates {
		if !c.known.paired && !c.other.paired {
			c.known.take(c.other)
		}
	}
}

func (r *account) take(other *account) {
	if r.parts == nil {
		r.Execution = merge(r.Execution, other.Execution)
	}
	for i, share := range shareOut(r, other.Execution) {
		r.parts[i].Execution = merge(r.parts[i].Execution, share)
	}
	for _, each := range slices.Concat([]*account{r, other}, r.parts, other.parts) {
		each.paired, each.cachedTraits, each.cachedNames = true, nil, nil
	}
}

func disagree(a, b string) bool { return a != "" && b != "" && a != b }

// conflict reports whether two accounts come from different places, whatever tests they hold.
func conflict(known, other *account) bool {
	// A runner that the policy teaches may write any dialect.
	otherRunner := disagree(string(catalog.Runner(known.Runner).Name), string(other.Runner)) && !writtenBy(known, other)
	toldAlready := known.Forms.Has(other.Forms&^evidence.FromLog) && known.Format == other.Format
	otherTarget := disagree(known.pkg, other.pkg) || disagree(known.Task, other.Task) || disagree(known.Variant, other.Variant)
	return otherRunner || toldAlready || otherTarget || otherLeg(known.job, other.job)
}

// writtenBy reports whether other has a dialect that known's runner writes.
func writtenBy(known, other *account) bool {
	return other.Runner != "" && (known.Runner == other.Runner || slices.Contains(catalog.Runner(known.Runner).ReportsAs, other.Runner))
}

// differ reports whether two accounts are plainly of different executions.
func differ(a, b *account) bool {
	if conflict(a, b) {
		return true
	}
	if a, b := a.traits().stems, b.traits().stems; len(a) > 0 && len(b) > 0 && !overlap(a, b) {
		return true
	}
	return a.AllTests && b.AllTests && len(a.Tests) > 0 && len(b.Tests) > 0 && !overlap(a.names(), b.names())
}

// related reports whether more than their counts speaks for two accounts being one.
func related(a, b *account) bool {
	return writtenBy(a, b) || overlap(a.traits().stems, b.traits().stems) ||
		len(a.Tests) > 0 && len(b.Tests) > 0 && overlap(a.names(), b.names())
}

func notEmpty(_, other *account) bool { return other.Counts.Total() > 0 }

// explains reports whether there is a known reason why two accounts of one
// execution would have these different counts.
func explains(known, other *account) bool {
	a, b, runner := known.Counts, other.Counts, catalog.Runner(known.Runner)
	switch {
	case known.Uncounted && b.Total() > 0 && known.Clean():
		return true
	case other.Runner == "" && explainsUnknownDialect(known, other):
		return true
	case !related(known, other):
		return false
	case known.folderPackage() != "" || known.HasFault(evidence.Incomplete):
		// A folder's report counts subtests. A run that died leaves any report, also an old one.
		return true
	case known.Failed():
		// Failed imports and hooks are counted in a different way by every form.
		return other.Failed() || a.Passed == b.Passed || a.Total() == b.Total()
	case a.Deselected > 0 && a.Total()+a.Deselected == b.Total():
		// Its report also lists what a filter left out, as skipped or even as passed.
		return true
	case runner.ReportOmitsSkips && (b.Skipped == 0 || b.Skipped+b.Todo < a.Skipped+a.Todo) && b.Total() > 0:
		return a.Executed() == b.Executed()+b.Errors
	case runner.Subtests == tool.Nested:
		// Its log also counts the parents of subtests, but not a skipped suite.
		return overlap(known.names(), other.names())
	default:
		otherOutcomes := a.Total() == b.Total() && (other.Failed() || a.Todo+a.XFailed+a.XPassed > 0)
		listsEachTry := a.Flaky > 0 && b.Total() > a.Total() && a.Skipped == b.Skipped
		return otherOutcomes || listsEachTry
	}
}

// explainsUnknownDialect allows for a writer whose habits nobody knows. It may leave
// out the tests that did not run, or list them as passed.
func explainsUnknownDialect(known, other *account) bool {
	if disagree(known.job, other.job) || other.Counts.Total() == 0 {
		return false
	}
	a, b := shapeOf(known.Execution), shapeOf(other.Execution)
	sameTotal, sameRun := known.Counts.Total() == other.Counts.Total(), a.passed+a.bad > 0 && a.passed+a.bad == b.passed+b.bad
	return sameTotal || sameRun || known.HasFault(evidence.Incomplete)
}

// likeness ranks the candidates for a pair.
func likeness(a, b *account) int {
	ta, tb := a.traits(), b.traits()
	score := sharedWords(ta.words, tb.words)
	for _, alike := range []bool{a.Failed() == b.Failed(), ta.failure == tb.failure, overlap(ta.stems, tb.stems)} {
		if alike {
			score += 100
		}
	}
	return score
}

func unpaired(accounts []*account) []*account {
	return slices.DeleteFunc(slices.Clone(accounts), func(r *account) bool { return r.paired })
}

func groupBy[K comparable](accounts []*account, key func(*account) K) map[K][]*account {
	groups := map[K][]*account{}
	for _, r := range accounts {
		k := key(r)
		groups[k] = append(groups[k], r)
	}
	return groups
}
