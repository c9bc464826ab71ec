package github

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	gh "github.com/google/go-github/v66/github"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
)

// Run is the newest attempt of a workflow run.
type Run struct {
	ID      int64
	Attempt int
	// Path is the workflow's file, and Name its display name.
	Path, Name, Event, URL string
	State                  evidence.State
	SHA, Branch            string
	// HeadOwner owns the repository that the commit was pushed to.
	HeadOwner string
	// Started is when the newest attempt began.
	Created, Started time.Time
}

// Runs lists the workflow runs of exactly this commit, by rising id.
func (c *Client) Runs(ctx context.Context, sha string) ([]Run, error) {
	if sha == "" {
		// GitHub would answer with the runs of every commit.
		return nil, errors.New("cannot list workflow runs without a commit")
	}
	var pages pageCounter
	listed, err := allPages(func(page gh.ListOptions) ([]*gh.WorkflowRun, *gh.Response, error) {
		list, response, err := c.api.Actions.ListRepositoryWorkflowRuns(ctx, c.owner, c.name,
			&gh.ListWorkflowRunsOptions{HeadSHA: sha, ListOptions: page})
		if err != nil {
			return nil, nil, err
		}
		return list.WorkflowRuns, pages.follow(response, len(list.WorkflowRuns), list.GetTotalCount()), nil
	})
	// Older servers ignore the filter.
	runs := slices.DeleteFunc(list.Map(listed, runOf), func(run Run) bool { return run.SHA != sha })
	return byID(runs, func(run Run) int64 { return run.ID }), c.explain(err, readActions, "list the workflow runs of commit %s", sha)
}

func runOf(r *gh.WorkflowRun) Run {
	// A workflow that a ruleset requires has "@ref" after its path.
	path, _, _ := strings.Cut(r.GetPath(), "@")
	owner, _, _ := strings.Cut(r.GetHeadRepository().GetFullName(), "/")
	return Run{
		ID: r.GetID(), Attempt: max(r.GetRunAttempt(), 1),
		Path: cmp.Or(path, r.GetName()), Name: r.GetName(), Event: r.GetEvent(), URL: r.GetHTMLURL(),
		State: stateOf(r.GetStatus(), r.GetConclusion()),
		SHA:   r.GetHeadSHA(), Branch: r.GetHeadBranch(), HeadOwner: owner,
		Created: r.GetCreatedAt().Time, Started: r.GetRunStartedAt().Time,
	}
}

// DisabledWorkflows returns the files of the workflows that are switched off.
func (c *Client) DisabledWorkflows(ctx context.Context) ([]string, error) {
	listed, err := allPages(func(page gh.ListOptions) ([]*gh.Workflow, *gh.Response, error) {
		list, response, err := c.api.Actions.ListWorkflows(ctx, c.owner, c.name, &page)
		if err != nil {
			return nil, nil, err
		}
		return list.Workflows, response, nil
	})
	disabled := list.Filter(listed, func(w *gh.Workflow) bool { return strings.HasPrefix(w.GetState(), "disabled") })
	return list.Map(disabled, (*gh.Workflow).GetPath), c.explain(err, readActions, "list the workflows")
}

// Job is one attempt of a job.
type Job struct {
	ID int64
	// Attempt is 0 where the server does not say.
	Attempt            int
	Name, URL          string
	State              evidence.State
	Started, Completed time.Time
	// Runner is the name of the machine that took the job.
	Runner string
	// Labelled is set when the job asks for a kind of machine.
	Labelled bool
	Steps    []Step
}

// Step is a step of a job. Its times are whole seconds.
type Step struct {
	Number             int
	Name               string
	State              evidence.State
	Started, Completed time.Time
}

// Jobs lists the jobs of every attempt of a run, by rising id.
func (c *Client) Jobs(ctx context.Context, run int64) ([]Job, error) {
	var pages pageCounter
	jobs, err := allPages(func(page gh.ListOptions) ([]*gh.WorkflowJob, *gh.Response, error) {
		list, response, err := c.api.Actions.ListWorkflowJobs(ctx, c.owner, c.name, run,
			&gh.ListWorkflowJobsOptions{Filter: "all", ListOptions: page})
		if err != nil {
			return nil, nil, err
		}
		return list.Jobs, pages.follow(response, len(list.Jobs), list.GetTotalCount()), nil
	})
	return byID(list.Map(jobs, jobOf), func(job Job) int64 { return job.ID }), c.explain(err, readActions, "list the jobs of run %d", run)
}

func jobOf(j *gh.WorkflowJob) Job {
	return Job{
		ID: j.GetID(), Attempt: int(j.GetRunAttempt()), Name: j.GetName(), URL: j.GetHTMLURL(),
		State:   stateOf(j.GetStatus(), j.GetConclusion()),
		Started: j.GetStartedAt().Time, Completed: j.GetCompletedAt().Time, Runner: j.GetRunnerName(), Labelled: len(j.Labels) > 0,
		Steps: list.Map(j.Steps, func(s *gh.TaskStep) Step {
			return Step{
				Number: int(s.GetNumber()), Name: s.GetName(), State: stateOf(s.GetStatus(), s.GetConclusion()),
				Started: s.GetStartedAt().Time, Completed: s.GetCompletedAt().Time,
			}
		}),
	}
}

// stateOf fails closed: an unknown status is pending, an unknown conclusion a failure.
func stateOf(status, conclusion string) evidence.State {
	switch {
	case status == "in_progress":
		return evidence.StateRunning
	case status == "waiting" || status == "action_required":
		return evidence.StateAwaitingApproval
	case status != "completed":
		return evidence.StateQueued
	}
	switch conclusion {
	case "success":
		return evidence.StateSucceeded
	case "skipped", "neutral":
		return evidence.StateSkipped
	case "action_required":
		return evidence.StateAwaitingApproval
	case "cancelled", "stale":
		return evidence.StateCancelled
	case "timed_out":
		return evidence.StateTimedOut
	case "startup_failure":
		return evidence.StateFailedToStart
	default:
		return evidence.StateFailed
	}
}

// Artifact is an upload of a run. GitHub does not say which job or attempt made it.
type Artifact struct {
	ID      int64
	Name    string
	Size    int64
	Expired bool
	Created time.Time
}

// Artifacts lists a run's artifacts, by rising id.
func (c *Client) Artifacts(ctx context.Context, run int64) ([]Artifact, error) {
	var pages pageCounter
	listed, err := allPages(func(page gh.ListOptions) ([]*gh.Artifact, *gh.Response, error) {
		list, response, err := c.api.Actions.ListWorkflowRunArtifacts(ctx, c.owner, c.name, run, &page)
		if err != nil {
			return nil, nil, err
		}
		return list.Artifacts, pages.follow(response, len(list.Artifacts), int(list.GetTotalCount())), nil
	})
	artifacts := list.Map(listed, func(a *gh.Artifact) Artifact {
		return Artifact{ID: a.GetID(), Name: a.GetName(), Size: a.GetSizeInBytes(), Expired: a.GetExpired(), Created: a.GetCreatedAt().Time}
	})
	return byID(artifacts, func(a Artifact) int64 { return a.ID }), c.explain(err, readActions, "list the artifacts of run %d", run)
}

// byID sorts a listing and drops repeats: an item that is added while the pages
// are read pushes another onto two of them.
func byID[T any](items []T, id func(T) int64) []T {
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(id(a), id(b)) })
	return slices.CompactFunc(items, func(a, b T) bool { return id(a) == id(b) })
}
