package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/report"
)

var flaky = Rule{
	ID:     "flaky",
	Level:  report.Warn,
	When:   "A test, task or job failed on this commit and passed when it was tried again.",
	Harm:   "A pass that takes retries can hide a race that the change brought in.",
	Remedy: "Read the first failure, and fix its cause or show that it predates the change.",
	check:  func(c *Case) []report.Finding { return append(flakyTests(c), flakyJobs(c)...) },
}

func flakyTests(c *Case) []report.Finding {
	var names []string
	var origin evidence.Origin
	for _, e := range c.Evidence.Executions {
		unnamed := e.Counts.Flaky
		for _, test := range e.Tests {
			if test.Flaky {
				names, unnamed = append(names, e.Label(test)), unnamed-1
			}
		}
		// A retry in the same log names the tests that the passing run only counts.
		if unnamed > 0 && !slices.ContainsFunc(c.Retries, func(r analysis.Retry) bool { return len(r.Names) >= unnamed && analysis.ComesAfter(e.Origin, r.Origin) }) {
			names = append(names, words.Count(unnamed, "test")+" of "+e.Title())
		}
		if len(names) > 0 {
			origin = cmp.Or(origin, e.Origin)
		}
	}
	for _, retry := range c.Retries {
		if names = append(names, retry.Names...); len(names) == 0 {
			names = append(names, "the tests at "+retry.Origin.String())
		}
		origin = cmp.Or(origin, retry.Origin)
	}
	if len(names) == 0 {
		return nil
	}
	slices.Sort(names)
	names = slices.Compact(names)
	finding := report.Finding{
		Subject: names[0],
		Message: fmt.Sprintf("Passed only on a retry: %s.", report.CodeList(names, maxFlakyInSentence)),
		Fix:     "Read the first failure, and " + rerunAdvice(c, origin) + " several times without retries.",
	}
	if len(names) > maxFlakyInSentence {
		finding.Items = names
	}
	return []report.Finding{at(origin, finding)}
}

const maxFlakyInSentence = 3

func flakyJobs(c *Case) []report.Finding {
	var jobs []evidence.Job
	var names, items []string
	for _, run := range c.Evidence.Runs {
		for _, job := range run.Jobs {
			if job.FailedAttempts > 0 && job.State == evidence.StateSucceeded {
				jobs, names = append(jobs, job), append(names, job.Ref.Name)
				items = append(items, fmt.Sprintf("%s in %s: %s", job.Ref.Name, run.Title(), words.Count(job.FailedAttempts, "failed attempt")))
			}
		}
	}
	if len(jobs) == 0 {
		return nil
	}
	return []report.Finding{{
		Subject: names[0], URL: jobs[0].URL, Items: items,
		Message: fmt.Sprintf("%s failed on this commit and passed on a re-run: %s.", words.Count(len(jobs), "job"), report.CodeList(names, maxFlakyInSentence)),
		Fix:     "Open the earlier attempt, and check that its failure has nothing to do with this change.",
	}}
}
