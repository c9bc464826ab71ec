package collect

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose"
)

// A log reaches storage a moment after its job is listed as completed.
const (
	logLag = 2 * time.Minute
	// logPatience is how long late logs are waited for, in multiples of Options.Poll.
	logPatience = 60
)

// logOf names the log of a job.
type logOf struct {
	run run
	job job
}

// unreadLogs lists the logs that exist, count, and have not been read.
func (s *survey) unreadLogs(runs []run) []logOf {
	s.mu.Lock()
	defer s.mu.Unlock()
	var unread []logOf
	for _, r := range runs {
		for _, j := range r.jobs {
			if _, done := s.logs[j.ID]; !done && !j.pending() && !j.skipped() && !j.unfinished && !s.ignoresJob(j.Name) {
				unread = append(unread, logOf{r, j})
			}
		}
	}
	return unread
}

func (s *survey) readLogs(ctx context.Context, logs []logOf) error {
	s.readZips(ctx, logs)
	logs = list.Filter(logs, func(l logOf) bool {
		_, read := s.logs[l.job.ID]
		return !read
	})
	deadline := time.Now().Add(logPatience * s.Poll)
	_, err := concurrently(ctx, logs, func(ctx context.Context, l logOf) (struct{}, error) {
		set, err := s.fetchLog(ctx, l, deadline)
		if err == nil {
			s.keep(l, set)
		}
		return struct{}{}, err
	})
	return err
}

func (s *survey) keep(of logOf, set evidence.Set) {
	locate(&set, of.job)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.logs[of.job.ID] = withoutGateOutput(set)
}

// fetchLog asks again, until the deadline, for a log that is late.
func (s *survey) fetchLog(ctx context.Context, of logOf, deadline time.Time) (evidence.Set, error) {
	var set evidence.Set
	consume := func(log io.Reader) error {
		set = s.readWholeLog(of, log)
		return nil
	}
	err := s.client.DownloadLog(ctx, of.job.ID, consume)
	if errors.Is(err, github.ErrNotFound) && of.job.firstID != of.job.ID {
		err = s.client.DownloadLog(ctx, of.job.firstID, consume)
	}
	mayCome := len(of.job.Steps) > 0 && !of.job.declaredAs(purpose.Steps.RunNoTests) && s.justEnded(of)
	for pause := s.Poll; errors.Is(err, github.ErrNotFound) && mayCome && time.Now().Before(deadline); pause *= 2 {
		if err = github.Sleep(ctx, min(pause, longestPause*s.Poll)); err == nil {
			err = s.client.DownloadLog(ctx, of.job.ID, consume)
		}
	}
	switch origin := of.run.origin(of.job); {
	case errors.Is(err, github.ErrGone):
		return withoutLog(origin, of.job, "it has expired"), nil
	case errors.Is(err, github.ErrNotFound):
		return withoutLog(origin, of.job, "GitHub has not stored it"), nil
	default:
		return set, err
	}
}

func (s *survey) justEnded(of logOf) bool {
	return of.run.ID == s.Trigger || s.Now().Sub(of.job.Completed).Abs() < logLag
}

// withoutLog reports a missing log, unless the job can have held no tests.
func withoutLog(origin evidence.Origin, j job, why string) evidence.Set {
	if j.bad() && len(j.Steps) == 0 || j.declaredAs(purpose.Steps.RunNoTests) {
		return evidence.Set{}
	}
	return evidence.Set{Problems: []evidence.Problem{{Origin: origin, Kind: evidence.Unavailable, Detail: why}}}
}

// withoutGateOutput drops the results that an earlier verdict quoted.
func withoutGateOutput(set evidence.Set) evidence.Set {
	for _, step := range set.Steps {
		if purpose.Logged(step).Kind() == purpose.Gate {
			set.Executions = slices.DeleteFunc(set.Executions, func(e evidence.Execution) bool { return e.Origin.SameStep(step.Origin) })
			set.TaskRuns = slices.DeleteFunc(set.TaskRuns, func(r evidence.TaskRun) bool { return r.Origin.SameStep(step.Origin) })
		}
	}
	return set
}
