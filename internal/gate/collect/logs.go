package collect

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/read"
)

// A log reaches storage a moment after its job is listed as completed.
const (
	logLag     = time.Minute
	logRetries = 5
)

// logOf names the log of a job.
type logOf struct {
	run run
	job job
}

// unreadLogs lists the logs that exist, count, and have not been read.
func (s *survey) unreadLogs(runs []run) []logOf {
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
	sets, err := concurrently(ctx, logs, s.readLog)
	if err != nil {
		return err
	}
	for i, log := range logs {
		s.logs[log.job.ID] = sets[i]
	}
	return nil
}

func (s *survey) readLog(ctx context.Context, of logOf) (evidence.Set, error) {
	var set evidence.Set
	origin := of.run.origin(of.job)
	consume := func(log io.Reader) error {
		set = readWholeLog(origin, log, of.job)
		return nil
	}
	err := s.client.DownloadLog(ctx, of.job.ID, consume)
	if errors.Is(err, github.ErrNotFound) && of.job.firstID != of.job.ID {
		err = s.client.DownloadLog(ctx, of.job.firstID, consume)
	}
	justEnded := s.Now().Sub(of.job.Completed).Abs() < logLag && len(of.job.Steps) > 0
	for try := 0; errors.Is(err, github.ErrNotFound) && justEnded && try < logRetries; try++ {
		if err = sleep(ctx, s.Poll); err == nil {
			err = s.client.DownloadLog(ctx, of.job.ID, consume)
		}
	}
	switch {
	case errors.Is(err, github.ErrGone):
		return withoutLog(origin, of.job, "it has expired"), nil
	case errors.Is(err, github.ErrNotFound):
		return withoutLog(origin, of.job, "GitHub has not stored it"), nil
	case err != nil:
		return evidence.Set{}, err
	}
	locate(&set, of.job)
	return withoutGateOutput(set), nil
}

// readWholeLog also catches a log that ends before its first step. On disk that
// could be any text, but a job always prints more.
func readWholeLog(origin evidence.Origin, log io.Reader, j job) evidence.Set {
	const enough = 256
	buffered := bufio.NewReaderSize(log, enough)
	// A short log is no error here, and the client sees a broken stream for itself.
	head, _ := buffered.Peek(enough)
	begun := bytes.Contains(head, []byte("Current runner version")) || len(bytes.Trim(head, "\ufeff \r\n0123456789TZ:.-")) == 0
	set := read.Log(origin, buffered)
	if begun && j.State == evidence.StateSucceeded && !j.declaredAs(purpose.Steps.RunNoTests) &&
		len(set.Steps)+len(set.Executions)+len(set.TaskRuns)+len(set.Problems) == 0 {
		set.Problems = []evidence.Problem{{Origin: origin, Kind: evidence.Malformed, Detail: "it ends before its first step"}}
	}
	return set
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

// locate gives a log's steps the names that only the API knows, and links each
// piece of evidence to its line on the job's page.
func locate(set *evidence.Set, j job) {
	type anchor struct{ number, firstLine int }
	anchors := map[int]anchor{}
	var last anchor
	// Clean-up steps come last, and neither side says enough to match them.
	main := list.Filter(set.Steps, func(step evidence.Step) bool { return !step.Post })
	for i, listed := range matchSteps(set.Steps[:len(main)], j.Steps) {
		if listed == nil {
			continue
		}
		step := &set.Steps[i]
		// The steps of a composite action share one place on the page.
		if listed.Number != last.number {
			last = anchor{listed.Number, step.Origin.Line}
		}
		anchors[step.Origin.Step] = last
		if listed.Name != defaultName(*step) {
			step.Name = listed.Name
		}
	}
	set.EachOrigin(func(origin *evidence.Origin) {
		if at, ok := anchors[origin.Step]; ok && j.URL != "" {
			origin.URL = fmt.Sprintf("%s#step:%d:%d", j.URL, at.number, max(origin.Line-at.firstLine+1, 1))
		}
	})
}

func defaultName(step evidence.Step) string {
	step.Name = ""
	return "Run " + strings.TrimSpace(step.Title())
}

// matchSteps finds the API's step for each of a log's. The log has no names and
// the API no scripts, so they meet by order, by default names and by time.
func matchSteps(logged []evidence.Step, listed []github.Step) []*github.Step {
	listed = list.Filter(listed, func(step github.Step) bool { return step.State != evidence.StateSkipped && !isRunnersOwn(step.Name) })
	matches := make([]*github.Step, len(logged))
	next := 0
	for i, step := range logged {
		rest := listed[next:]
		found := slices.IndexFunc(rest, func(l github.Step) bool { return l.Name == defaultName(step) })
		switch {
		case len(logged) == len(listed):
			found = 0
		case found < 0:
			found = slices.IndexFunc(rest, func(l github.Step) bool { return beganDuring(step, l) })
		}
		if found >= 0 {
			next += found + 1
		}
		if next > 0 && (found >= 0 || beganDuring(step, listed[next-1])) {
			matches[i] = &listed[next-1]
		}
	}
	return matches
}

// beganDuring allows for the API's whole seconds.
func beganDuring(step evidence.Step, listed github.Step) bool {
	return !step.Started.Before(listed.Started) && step.Started.Before(listed.Completed.Add(time.Second))
}

// isRunnersOwn reports whether the runner added the step. Those print no "Run" line.
func isRunnersOwn(name string) bool {
	if step, told := purpose.Listed(name); told && step.Uses != "" && !strings.HasPrefix(name, "Run ") {
		return true
	}
	return strings.HasPrefix(name, "Post ") ||
		slices.Contains([]string{"Set up job", "Set up runner", "Initialize containers", "Stop containers", "Complete runner", "Complete job"}, name)
}
