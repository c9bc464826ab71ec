package collect

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/description/prtemplate"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/evidence/join"
	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/kit/list"
)

// The budgets for other commits than the one judged. Each is for logs, and again for artifacts.
const (
	baseDownloads    = 20
	earlierDownloads = 4
	// Of the last earlierLooks commits, the newest earlierCommits that failed are read.
	earlierLooks   = 10
	earlierCommits = 3
)

// readBase reads the base commit's side of the jobs that cover the change.
func (c *collector) readBase(ctx context.Context, files *workflowFiles) (*analysis.CommitEvidence, error) {
	if c.facts.Change == nil || c.facts.Change.Base == "" {
		return nil, nil
	}
	covering := c.coveringJobs()
	base := c.survey(c.facts.Change.Base, files)
	base.opens = func(r github.Run) bool { return covering[r.Path] != nil }
	// A run's logs do not show which jobs it skipped.
	base.skims = !slices.ContainsFunc(c.facts.Evidence.Runs, func(r evidence.Run) bool {
		return covering[r.Workflow] != nil && slices.ContainsFunc(r.Jobs, func(j evidence.Job) bool { return j.State == evidence.StateSkipped && !j.RunsNoTests })
	})
	base.wants = func(l logOf) bool { return covering[l.run.Path][l.job.Name] }
	runs, err := base.settled(ctx)
	if err != nil {
		return nil, err
	}
	// A commit that was pushed after a merge queue ran each workflow twice.
	runs = list.Filter(runs, func(r run) bool {
		return r.Event == "push" || !slices.ContainsFunc(runs, func(o run) bool {
			return o.Path == r.Path && o.Event == "push" && o.State == evidence.StateSucceeded
		})
	})
	// Like is compared with like: reports are read only where the head has some.
	reports := slices.ContainsFunc(c.facts.Evidence.Executions, func(e evidence.Execution) bool { return e.Forms != evidence.FromLog })
	return base.sample(ctx, runs, baseDownloads, reports)
}

// coveringJobs names, by workflow, the head's jobs whose tests may lie in a changed package, and
// one job for each test step that printed no result, since the change may be why.
func (c *collector) coveringJobs() map[string]map[string]bool {
	var jobs []evidence.JobRef
	for _, e := range list.Filter(c.facts.Evidence.Executions, c.mayCoverChange) {
		jobs = append(jobs, e.Origin.Job)
	}
	told := map[string]bool{}
	for _, silence := range analysis.Of(c.facts).Silences() {
		if !told[silence.Title] && len(c.facts.Evidence.Executions) > 0 {
			told[silence.Title], jobs = true, append(jobs, silence.Step.Origin.Job)
		}
	}
	covering := map[string]map[string]bool{}
	for _, job := range jobs {
		for _, r := range list.Filter(c.facts.Evidence.Runs, func(r evidence.Run) bool { return r.ID == job.Run }) {
			if covering[r.Workflow] == nil {
				covering[r.Workflow] = map[string]bool{}
			}
			covering[r.Workflow][job.Name] = true
		}
	}
	return covering
}

// mayCoverChange rules out an execution only when its folder is known and holds no changed file.
func (c *collector) mayCoverChange(e evidence.Execution) bool {
	dir := path.Clean(evidence.RepoPath(e.Dir))
	return dir == "." || evidence.IsAbs(dir) || c.facts.Change.Truncated ||
		slices.ContainsFunc(c.facts.Change.Paths(), func(changed string) bool { return strings.HasPrefix(changed, dir+"/") })
}

// readEarlier looks for the oracle's red run among the pull request's earlier commits.
func (c *collector) readEarlier(ctx context.Context, files *workflowFiles) ([]analysis.CommitEvidence, error) {
	_, named := prtemplate.Parse(c.facts.Description, c.facts.Policy.Template.Fields).Filled(prtemplate.OraclePath)
	if !named || c.facts.PullRequest == nil {
		return nil, nil
	}
	commits := c.facts.PullRequest.Commits
	if at := slices.IndexFunc(commits, func(commit analysis.PullCommit) bool { return commit.SHA == c.target.SHA }); at >= 0 {
		commits = commits[:at]
	}
	var earlier []analysis.CommitEvidence
	for _, commit := range slices.Backward(commits[max(len(commits)-earlierLooks, 0):]) {
		s := c.survey(commit.SHA, files)
		// The push of the fix often cancels the red run before its last job ends.
		s.opens = func(r github.Run) bool { return r.State.Bad() }
		runs, err := s.settled(ctx)
		if err != nil {
			return nil, err
		}
		failed := func(j job) bool { return isFailure(j.State) }
		if runs = list.Filter(runs, func(r run) bool { return !r.noTests && slices.ContainsFunc(r.jobs, failed) }); len(runs) == 0 {
			continue
		}
		s.wants = func(l logOf) bool { return failed(l.job) }
		red, err := s.sample(ctx, runs, earlierDownloads, true)
		if err != nil {
			return nil, err
		}
		if earlier = append(earlier, *red); len(earlier) == earlierCommits {
			break
		}
	}
	return earlier, nil
}

// settled returns the runs that count, or none where GitHub no longer has them.
func (s *survey) settled(ctx context.Context) ([]run, error) {
	listed, err := s.list(ctx)
	if github.Refused(err) {
		return nil, nil
	}
	return s.settle(listed), err
}

// sample reads the wanted logs of the runs and perhaps their artifacts, up to budget of each.
func (s *survey) sample(ctx context.Context, runs []run, budget int, artifacts bool) (*analysis.CommitEvidence, error) {
	s.readZips(ctx, list.Filter(s.unreadLogs(runs), s.wants))
	logs := list.Filter(s.unreadLogs(runs), s.wants)
	sampled := &analysis.CommitEvidence{SHA: s.sha, OverBudget: len(logs) > budget}
	err := s.readLogs(ctx, logs[:min(len(logs), budget)])
	var uploaded evidence.Set
	if err == nil && artifacts {
		uploaded, err = s.readArtifacts(ctx, runs, func(u upload) bool {
			if s.promiseOf(u) == buildOutput {
				return false
			}
			budget--
			return budget >= 0
		})
	}
	if err != nil && !github.Refused(err) {
		return nil, err
	}
	set := s.evidence(runs)
	set.Add(uploaded)
	sampled.Evidence, sampled.OverBudget = join.Accounts(set), sampled.OverBudget || budget < 0 || err != nil
	return sampled, nil
}
