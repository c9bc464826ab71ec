// Package join makes one item of the logs, reports and receipts that describe one execution.
package join

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
)

// Accounts makes one item of the accounts that describe one execution or task run,
// with the most detail and the worst outcome. The result does not depend on
// the order of the set, and the set itself is left as it was.
func Accounts(set evidence.Set) evidence.Set {
	set.Runs = sorted(set.Runs, func(a, b evidence.Run) int { return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Attempt, b.Attempt)) })
	set.Steps = sorted(set.Steps, func(a, b evidence.Step) int { return a.Origin.Compare(b.Origin) })
	set.Receipts = sorted(set.Receipts, func(a, b evidence.Receipt) int { return a.Origin.Compare(b.Origin) })
	set.SilentLogs = sorted(set.SilentLogs, func(a, b evidence.SilentLog) int { return a.Origin.Compare(b.Origin) })
	set.Coverage = sorted(set.Coverage, func(a, b evidence.Coverage) int { return a.Origin.Compare(b.Origin) })
	set.Problems = slices.Compact(sorted(set.Problems, func(a, b evidence.Problem) int {
		return cmp.Or(a.Origin.Compare(b.Origin), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Detail, b.Detail))
	}))

	set.Executions = sorted(set.Executions, compareExecutions)
	set = joinTaskRuns(set)

	// The order puts each workflow run's executions together.
	rest := set.Executions
	slices.SortStableFunc(rest, compareExecutions)
	set.Executions = nil
	for len(rest) > 0 {
		run, n := rest[0].Origin.Job.Run, 1
		for n < len(rest) && rest[n].Origin.Job.Run == run {
			n++
		}
		set.Executions = append(set.Executions, joinExecutions(rest[:n], jobNames(set.Runs, run, rest[:n]))...)
		rest = rest[n:]
	}
	slices.SortStableFunc(set.Executions, compareExecutions)
	return set
}

func sorted[T any](items []T, compare func(a, b T) int) []T {
	items = slices.Clone(items)
	slices.SortStableFunc(items, compare)
	return items
}

func compareExecutions(a, b evidence.Execution) int {
	if order := a.Origin.Compare(b.Origin); order != 0 {
		return order
	}
	numbers := func(e evidence.Execution) []int {
		c := e.Counts
		return []int{int(e.Forms), c.Failed, c.Errors, c.Passed, c.Skipped, c.Total(), len(e.Faults), len(e.Tests)}
	}
	return cmp.Or(
		cmp.Compare(a.Task, b.Task), cmp.Compare(a.Package, b.Package), cmp.Compare(a.Runner, b.Runner),
		slices.Compare(numbers(a), numbers(b)), cmp.Compare(a.Digest, b.Digest),
	)
}

// authority orders the kinds of account. Where two disagree on anything but a
// failure, the earlier one is right.
type authority int

const (
	byLog authority = iota
	byReceipt
	byJSON
	byJUnit
)

func authorityOf(e evidence.Execution) authority {
	switch {
	case e.Forms.Has(evidence.FromReceipt):
		return byReceipt
	case e.Forms.Has(evidence.FromLog) || e.Forms == 0:
		return byLog
	case e.Forms.Has(evidence.FromJSON):
		return byJSON
	default:
		return byJUnit
	}
}

// kind is a way to tell of an execution. No execution is told twice in one way.
type kind struct {
	authority authority
	format    string
}

func kindOf(r *account) kind {
	if authority := authorityOf(r.Execution); authority >= byJSON {
		return kind{authority, r.Format}
	}
	return kind{authority: authorityOf(r.Execution)}
}

// compare puts a runner's own format before JUnit XML, which has no name.
func (k kind) compare(other kind) int {
	return cmp.Or(cmp.Compare(k.authority, other.authority), cmp.Compare(other.format, k.format))
}

// joinExecutions joins the executions of one workflow run. Accounts of one kind
// are never joined with each other, so equal matrix legs stay apart.
func joinExecutions(executions []evidence.Execution, jobs []string) []evidence.Execution {
	kinds := groupBy(withoutCopies(newAccounts(executions, jobs)), kindOf)
	var joined []*account
	for _, kind := range slices.SortedFunc(maps.Keys(kinds), kind.compare) {
		joined = append(joined, foldInto(joined, kinds[kind])...)
	}
	// The accounts hold copies, so the list can be used again.
	executions = slices.Clip(executions)[:0]
	for _, r := range joined {
		executions = append(executions, r.Execution)
	}
	return executions
}

// withoutCopies drops a report that was uploaded again. Equal bytes in
// artifacts that are named for different jobs are not copies: a report without
// times is the same in every matrix leg.
func withoutCopies(accounts []*account) []*account {
	type upload struct {
		digest uint64
		job    string
	}
	ofSomeJob := map[uint64]bool{}
	for _, r := range accounts {
		ofSomeJob[r.Digest] = ofSomeJob[r.Digest] || r.job != ""
	}
	firstFile := map[upload]string{}
	accounts = slices.DeleteFunc(accounts, func(r *account) bool {
		key := upload{r.Digest, r.job}
		if _, ok := firstFile[key]; !ok {
			firstFile[key] = r.Origin.File
		}
		return r.Digest != 0 && (firstFile[key] != r.Origin.File || r.job == "" && ofSomeJob[r.Digest])
	})
	// One file that was read twice, as when two artifacts have one name.
	return slices.CompactFunc(accounts, func(a, b *account) bool {
		return a.Digest != 0 && a.Digest == b.Digest && reflect.DeepEqual(a.Execution, b.Execution)
	})
}
