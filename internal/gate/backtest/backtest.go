// Package backtest judges pull requests that are already merged, so that a
// team can see what the gate would have done before requiring it.
package backtest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/gate"
	"github.com/greenproof/greenproof/internal/gate/collect"
	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/report"
)

// maxErrorsInARow ends a backtest whose errors have one cause, such as a spent quota.
const maxErrorsInARow = 3

// followFromExpiry are the rules that block for want of a log.
const followFromExpiry words.List = "evidence-unreadable no-evidence change-untested"

// Run judges the last n merged pull requests, and writes nothing. With an
// error it still returns the pull requests that it got to.
func Run(ctx context.Context, client *github.Client, n int, options collect.Options) (report.Backtest, error) {
	result := report.Backtest{Schema: report.Schema, PullRequests: []report.PastPull{}}
	pulls, err := client.LastMerged(ctx, n)
	// Their CI is long over, so a run that is absent will never come.
	options.Wait = time.Nanosecond
	errorsInARow := 0
	var blocked []trial
	for i, pull := range pulls {
		if errorsInARow == maxErrorsInARow || ctx.Err() != nil {
			break
		}
		options.Progress("judging pull request %d (%d of %d)", pull.Number, i+1, len(pulls))
		judged, judgeErr := gate.Run(ctx, client, collect.Request{Pull: pull.Number}, gate.Options{Options: options})
		past := summarize(pull, judged.Report)
		if errorsInARow++; judgeErr == nil {
			errorsInARow = 0
		} else {
			past.Error, err = judgeErr.Error(), fmt.Errorf("could not judge pull request %d: %w", pull.Number, judgeErr)
		}
		if past.Verdict == report.Fail {
			past.Expired = slices.ContainsFunc(judged.Facts.Evidence.Problems, func(p evidence.Problem) bool { return p.Kind == evidence.Unavailable }) &&
				!slices.ContainsFunc(past.Blocks, func(rule string) bool { return !followFromExpiry.Has(rule) })
			blocked = append(blocked, trial{pull.Number, past.Expired, judged.Facts, judged.Report})
		}
		result.PullRequests = append(result.PullRequests, past)
	}
	explain(&result, blocked)
	result.Rules, result.Requests = commonestRules(result.PullRequests), client.Requests()
	return result, cmp.Or(err, ctx.Err())
}

func summarize(pull github.MergedPull, r report.Report) report.PastPull {
	past := report.PastPull{Number: pull.Number, Title: pull.Title, URL: pull.URL, Verdict: r.Verdict, Blocks: []string{}, Warnings: []string{}}
	// Findings come blocks first, so a rule that did both counts as a block.
	for _, finding := range r.Findings {
		switch {
		case slices.Contains(past.Blocks, finding.Rule) || slices.Contains(past.Warnings, finding.Rule):
		case finding.Level == report.Block:
			past.Blocks = append(past.Blocks, finding.Rule)
		case finding.Level == report.Warn:
			past.Warnings = append(past.Warnings, finding.Rule)
		}
	}
	return past
}

func commonestRules(pulls []report.PastPull) []report.RuleRecord {
	records := []report.RuleRecord{}
	recordOf := func(rule string) *report.RuleRecord {
		i := slices.IndexFunc(records, func(record report.RuleRecord) bool { return record.Rule == rule })
		if i < 0 {
			i, records = len(records), append(records, report.RuleRecord{Rule: rule})
		}
		return &records[i]
	}
	for _, pull := range pulls {
		for _, rule := range pull.Blocks {
			recordOf(rule).Blocked++
		}
		for _, rule := range pull.Warnings {
			recordOf(rule).Warned++
		}
	}
	slices.SortFunc(records, func(a, b report.RuleRecord) int {
		return cmp.Or(cmp.Compare(b.Blocked, a.Blocked), cmp.Compare(b.Warned, a.Warned), cmp.Compare(a.Rule, b.Rule))
	})
	return records
}
