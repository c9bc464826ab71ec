package collect

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/gate/workflow"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// survey looks at the runs of one commit, and remembers the logs that it has read.
type survey struct {
	Options
	client *github.Client
	policy policy.Policy
	files  *workflowFiles
	sha    string
	// opens chooses the runs whose jobs are worth listing.
	opens func(github.Run) bool
	// wants chooses the jobs whose logs are worth reading.
	wants func(logOf) bool
	logs  map[int64]evidence.Set
	// registered holds every run of the latest listing, and ofBaseBranch those that test the base branch instead.
	registered, ofBaseBranch []github.Run
	// failed is set when the runs' states alone block.
	failed bool
	// code holds the changed files whose coverage is wanted. It is empty for any commit but the head.
	code []string
	// putOff holds the runs that are left unread, since another has failed and a later look will read them.
	putOff map[int64]bool
	// skims is set when a green run's jobs may be taken from its logs, which saves listing them.
	skims bool
	// zipped holds the attempts whose zip has been asked for.
	zipped sync.Map

	// mu guards what the runs, which are listed side by side, add to the survey.
	mu sync.Mutex
}

func (s *survey) hasRegistered(file string) bool {
	return slices.ContainsFunc(s.registered, func(r github.Run) bool { return r.Path == file })
}

func (c *collector) survey(sha string, files *workflowFiles) *survey {
	return &survey{
		Options: c.Options, client: c.client, policy: c.facts.Policy, files: files, sha: sha,
		opens: func(github.Run) bool { return true }, wants: func(logOf) bool { return true },
		logs: map[int64]evidence.Set{},
	}
}

// listedRun is a run as GitHub lists it, with the jobs of all its attempts.
type listedRun struct {
	github.Run
	file    *workflow.File
	allJobs []github.Job
	// checkRuns are listed as jobs, and are none.
	checkRuns []github.Job
	// opened is set when the jobs were asked for.
	opened bool
}

// list returns the runs that could count, by workflow, each newest first.
func (s *survey) list(ctx context.Context) ([][]listedRun, error) {
	runs, err := s.client.Runs(ctx, s.sha)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(runs, newestFirst)
	s.registered, s.ofBaseBranch = runs, nil
	byWorkflow := map[string][]github.Run{}
	for _, run := range runs {
		byWorkflow[run.Path] = append(byWorkflow[run.Path], run)
	}
	return concurrently(ctx, slices.Sorted(maps.Keys(byWorkflow)), func(ctx context.Context, path string) ([]listedRun, error) {
		return s.listWorkflow(ctx, byWorkflow[path])
	})
}

// newestFirst takes a re-run of an older run for newer than what came between.
func newestFirst(a, b github.Run) int {
	return cmp.Or(b.Started.Compare(a.Started), cmp.Compare(b.ID, a.ID))
}

func (s *survey) listWorkflow(ctx context.Context, runs []github.Run) ([]listedRun, error) {
	var listed []listedRun
	for _, run := range runs {
		r := listedRun{Run: run}
		// The policy may know a run by a name that only its file holds.
		mayBeRequired := len(s.policy.Workflows.Require) > 0
		if s.opens(run) && !s.ignoresRun(run) && (s.mayCount(run) || mayBeRequired) {
			var err error
			if r.file, err = s.files.of(ctx, run, nil); err != nil {
				return nil, err
			}
			s.nameByFile(&r)
		}
		switch {
		case !s.mayCount(r.Run):
		case !s.opens(run) || s.ignoresRun(r.Run):
			listed = append(listed, r)
		case r.file.OnlyGates() || isOvertaken(r, listed):
		case run.Event == "pull_request_target" && !r.file.ChecksOutPullRequest() && !s.requiresRun(r.Run):
			s.noteTestsBaseBranch(r)
		default:
			if err := s.open(ctx, &r); err != nil {
				return nil, err
			}
			listed = append(listed, r)
		}
	}
	return listed, nil
}

// nameByFile undoes run-name, unless the policy itself goes by that text.
func (s *survey) nameByFile(r *listedRun) {
	named := s.policy.Workflows.Require.Matches(r.Name) || s.policy.Workflows.Ignore.Matches(r.Name)
	if r.file != nil && r.file.RunName != "" && !named {
		r.Name = r.file.Title(r.Path)
	}
}

func (s *survey) noteTestsBaseBranch(r listedRun) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.file.Has(purpose.Tests) && !slices.ContainsFunc(s.ofBaseBranch, func(o github.Run) bool { return o.Path == r.Path }) {
		s.ofBaseBranch = append(s.ofBaseBranch, r.Run)
	}
}

// open gets the run's jobs.
func (s *survey) open(ctx context.Context, r *listedRun) (err error) {
	if r.opened = true; s.skims && s.skim(ctx, r) {
		return nil
	}
	if r.allJobs, err = s.client.Jobs(ctx, r.ID); err != nil {
		return err
	}
	r.file, err = s.files.of(ctx, r.Run, r.allJobs)
	r.splitCheckRuns()
	return err
}

// isOvertaken reports whether a run has nothing to add to the newer ones. Each
// edit of a description can start one, and listing its jobs costs a request.
func isOvertaken(r listedRun, newer []listedRun) bool {
	return slices.ContainsFunc(newer, func(n listedRun) bool {
		complete := n.State == evidence.StateSucceeded &&
			list.SomeAndAll(n.allJobs, func(j github.Job) bool { return j.State == evidence.StateSucceeded })
		// An older failure of tests still shows that they are flaky.
		tellsOfFlakes := r.State.Bad() && r.State != evidence.StateCancelled && !r.file.RunsNoTests()
		replaced := complete && !tellsOfFlakes && r.file != nil
		return n.Event == r.Event && (r.State == evidence.StateSkipped || replaced)
	})
}

// mayCount leaves out runs that merely happened to find the commit at the tip
// of a branch, such as a nightly one.
func (s *survey) mayCount(run github.Run) bool {
	return workflow.CommitEvents.Has(run.Event) || s.requiresRun(run)
}

func (s *survey) requiresRun(run github.Run) bool {
	return s.policy.Workflows.Require.Matches(policy.WorkflowNames(run.Path, run.Name)...)
}

func (s *survey) ignoresRun(run github.Run) bool {
	return s.policy.Workflows.Ignore.Matches(policy.WorkflowNames(run.Path, run.Name)...) && !s.requiresRun(run)
}

func (s *survey) requiresJob(name string) bool {
	return s.policy.Jobs.Require.Matches(policy.JobNames(name)...)
}

func (s *survey) ignoresJob(name string) bool {
	return s.policy.Jobs.Ignore.Matches(policy.JobNames(name)...) && !s.requiresJob(name)
}

// settle chooses the runs and jobs that count. It does no I/O, and may choose
// otherwise once a log has shown a job to be greenproof's own.
func (s *survey) settle(workflows [][]listedRun) []run {
	var counted []run
	for _, listed := range workflows {
		var runs []run
		for _, r := range listed {
			runs = append(runs, newestAttempt(r))
		}
		byEvent := map[string][]run{}
		for _, r := range s.withoutGates(runs) {
			r.noTests = s.runsNoTests(r)
			byEvent[r.Event] = append(byEvent[r.Event], r)
		}
		var standing []run
		for _, runs := range byEvent {
			standing = append(standing, replace(runs)...)
		}
		counted = append(counted, list.Filter(standing, func(r run) bool { return !slices.ContainsFunc(standing, r.cancelledFor) })...)
	}
	slices.SortFunc(counted, func(a, b run) int { return cmp.Compare(a.ID, b.ID) })
	return counted
}

// evidence returns the runs with the logs that have been read of them.
func (s *survey) evidence(runs []run) evidence.Set {
	set := evidence.Set{Runs: describe(runs)}
	for _, r := range runs {
		for _, j := range r.jobs {
			if !r.testsBaseBranch(j) {
				set.Add(s.logs[j.ID])
			} else if len(s.logs[j.ID].Executions) > 0 {
				set.Problems = append(set.Problems, evidence.Problem{
					Origin: r.origin(j), Kind: evidence.Unread,
					Detail: "it checks out the base branch; take `ref` off its checkout to test the pull request",
				})
			}
		}
		for _, j := range r.midway {
			set.Problems = append(set.Problems, evidence.Problem{
				Origin: r.origin(j), Kind: evidence.Unread,
				Detail: "greenproof runs inside this job, whose log exists only once it has ended; give greenproof a job of its own",
			})
		}
		if r.opened && r.State == evidence.StateSucceeded && len(r.allJobs) == 0 {
			set.Problems = append(set.Problems, evidence.Problem{
				Origin: evidence.Origin{Job: evidence.JobRef{Run: r.ID}, File: r.Path, URL: r.URL},
				Kind:   evidence.Malformed, Detail: "GitHub lists no job for its run",
			})
		}
	}
	return set
}

func describe(runs []run) []evidence.Run {
	var described []evidence.Run
	for _, r := range runs {
		d := evidence.Run{
			ID: r.ID, Attempt: r.Attempt, Workflow: r.Path, Name: r.Name, Event: r.Event, URL: r.URL,
			State: r.State, RunsNoTests: r.noTests,
		}
		for _, j := range r.jobs {
			job := evidence.Job{
				Ref: r.origin(j).Job, URL: j.URL, State: j.State, Started: j.Started, Completed: j.Completed,
				FailedAttempts: j.failedBefore, MayFail: j.mayFail(), Chore: j.chore, RunsNoTests: j.skipped() && j.doesOtherWork(),
			}
			for _, step := range j.Steps {
				job.Steps = append(job.Steps, evidence.JobStep{Number: step.Number, Name: step.Name, State: step.State})
			}
			d.Jobs = append(d.Jobs, job)
		}
		described = append(described, d)
	}
	return described
}

// runsNoTests needs the file, because a run that dies early shows nothing of
// the rest. Without it, every name must speak of a chore, or every job and step
// must have been reached and read.
func (s *survey) runsNoTests(r run) bool {
	if len(r.midway) > 0 || slices.ContainsFunc(r.jobs, func(j job) bool { return showsTests(s.logs[j.ID]) }) {
		return false
	}
	if r.file != nil {
		return r.file.IsChore(r.Path) && !slices.ContainsFunc(r.jobs, func(j job) bool { return len(j.declared) == 0 || j.mayTest() })
	}
	if purpose.NamesChore(path.Base(r.Path)) && list.SomeAndAll(r.jobs, func(j job) bool { return purpose.NamesChore(j.Name) && !j.mayTest() }) {
		return true
	}
	return !r.State.Pending() && r.State != evidence.StateCancelled && list.SomeAndAll(r.jobs, func(j job) bool {
		return len(j.Steps) > 0 && !j.stoppedShort() && !j.mayTest() && loggedSteps(s.logs[j.ID]).RunNoTests()
	})
}

func showsTests(log evidence.Set) bool {
	return len(log.Executions) > 0 || loggedSteps(log).Has(purpose.Tests) ||
		slices.ContainsFunc(log.TaskRuns, func(run evidence.TaskRun) bool {
			return slices.ContainsFunc(run.Targets, catalog.NamesTests) ||
				slices.ContainsFunc(run.Tasks, func(task evidence.Task) bool { return catalog.NamesTests(task.Name()) })
		})
}
