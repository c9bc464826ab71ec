package judge_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/inspect"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/evidence/join"
	"github.com/greenproof/greenproof/internal/judge"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/read"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/monorepo"
)

// BenchmarkRepeatedNames reads, joins and judges a change to every package of a repository, with
// two jobs on the head and on the base. Ten times the packages should take about ten times as long.
func BenchmarkRepeatedNames(b *testing.B) {
	for _, kind := range monorepo.Kinds {
		for _, size := range []int{100, 1000} {
			b.Run(fmt.Sprintf("%s/%d", kind.Name, size), func(b *testing.B) {
				repo := monorepo.Repository{Kind: kind, Size: size, NameOf: monorepo.Unrelated}
				base, head := change.MapTree(repo.Files()), change.MapTree(repo.Files())
				maps.Copy(head, repo.Change())
				edits := change.Between(base, head)
				log, reports := repo.Run(-1)
				for b.Loop() {
					facts := analysis.Facts{
						Subject: analysis.Commit, Policy: policy.Default(), Change: &edits, Description: fmt.Sprint(size, " passed"),
						Evidence: twoJobs(log, reports), Base: &analysis.CommitEvidence{Evidence: twoJobs(log, reports)},
					}
					if err := inspect.Repository(b.Context(), &facts, inspect.Trees{Head: head, Base: base}); err != nil {
						b.Fatal(err)
					}
					if r := judge.Facts(facts); (r.Verdict == report.Fail) != kind.Red || len(r.Packages) != size {
						b.Fatalf("%s with %d packages: %.900v", r.Verdict, len(r.Packages), fmt.Sprint(r.Findings))
					}
				}
			})
		}
	}
}

func twoJobs(log string, reports map[string]string) evidence.Set {
	set := evidence.Set{Runs: []evidence.Run{{ID: 1, State: evidence.StateSucceeded}}}
	for id := range int64(2) {
		job := evidence.JobRef{Run: 1, ID: id + 1, Name: fmt.Sprint("test-", id)}
		set.Runs[0].Jobs = append(set.Runs[0].Jobs, evidence.Job{Ref: job, State: evidence.StateSucceeded})
		set.Add(read.File(evidence.Origin{Job: job}, strings.NewReader(log)))
		for _, name := range slices.Sorted(maps.Keys(reports)) {
			set.Add(read.File(evidence.Origin{Job: job, File: job.Name + "/" + name}, strings.NewReader(reports[name])))
		}
	}
	return join.Accounts(set)
}
