package collect

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/read"
	"github.com/greenproof/greenproof/internal/read/text"
)

// spoolAbove is the size beyond which an artifact waits on disk, not in memory.
const spoolAbove = 2 << 20

// upload is an artifact of a run that counts.
type upload struct {
	github.Artifact
	run run
	// doubtful is set when either a job that counts or one that does not may have made it.
	doubtful bool
	// mayBeOnlyWord is set when a job that may have made it has a step whose log does not say what it did.
	mayBeOnlyWord bool
	// forCoverage is set when it would not be read for its tests.
	forCoverage bool
}

func (u upload) origin() evidence.Origin {
	return evidence.Origin{Job: evidence.JobRef{Run: u.run.ID}, File: u.Name, URL: fmt.Sprintf("%s/artifacts/%d", u.run.URL, u.ID)}
}

func (u upload) problem(kind evidence.ProblemKind, detail string) evidence.Set {
	return evidence.Set{Problems: []evidence.Problem{{Origin: u.origin(), Kind: kind, Detail: detail}}}
}

func everyArtifact(upload) bool { return true }

// readArtifacts reads those of the runs' artifacts that may hold reports and that wanted accepts.
func (s *survey) readArtifacts(ctx context.Context, runs []run, wanted func(upload) bool) (evidence.Set, error) {
	runs = list.Filter(runs, func(r run) bool {
		return len(r.midway) > 0 || !r.noTests && !s.putOff[r.ID] && slices.ContainsFunc(r.jobs, func(j job) bool { return !j.pending() && !j.neverStarted() })
	})
	listed, err := concurrently(ctx, runs, s.listUploads)
	if err != nil {
		return evidence.Set{}, err
	}
	var set evidence.Set
	var chosen []upload
	budget := int64(maxArtifactBytes)
	for i, r := range runs {
		toRead, unread := s.choose(r, list.Filter(listed[i], wanted), &budget)
		toRead, unread = s.chooseCoverage(listed[i], toRead, unread, &budget)
		chosen = append(chosen, toRead...)
		set.Add(unread)
	}
	sets, err := concurrently(ctx, chosen, s.readUpload)
	for i, one := range sets {
		set.Add(chosen[i].sortOut(one))
	}
	return set, err
}

// listUploads lists a run's artifacts without those of jobs that no longer count.
func (s *survey) listUploads(ctx context.Context, r run) ([]upload, error) {
	artifacts, err := s.client.Artifacts(ctx, r.ID)
	if err != nil {
		return nil, err
	}
	var uploads []upload
	for _, a := range artifacts {
		// Names are unique within an attempt.
		outdated := r.Attempt > 1 && slices.ContainsFunc(artifacts, func(b github.Artifact) bool {
			return b.Name == a.Name && (b.Created.After(a.Created) || b.Created.Equal(a.Created) && b.ID > a.ID)
		})
		if u, counts := s.attribute(r, a); counts && !outdated {
			uploads = append(uploads, u)
		}
	}
	return uploads, nil
}

// attribute reports whether a job that counts may have made the artifact. Only
// the times tell, and jobs run side by side.
func (s *survey) attribute(r run, a github.Artifact) (upload, bool) {
	setAside := func(j job) bool { return s.ignoresJob(j.Name) || r.testsBaseBranch(j) }
	counted := list.Filter(slices.Concat(r.jobs, r.midway), func(j job) bool { return !setAside(j) })
	dropped := list.Filter(r.jobs, setAside)
	for _, old := range r.replaced {
		dropped = append(dropped, job{Job: old, declared: r.file.Match(old.Name)})
	}
	wasRunning := func(j job) bool { return ranAt(j.Job, a) }
	makers, others := list.Filter(counted, wasRunning), list.Filter(dropped, wasRunning)
	if len(makers)+len(others) == 0 {
		if r.Attempt == 1 || a.Created.IsZero() || !a.Created.Before(r.Started) {
			return upload{Artifact: a, run: r, mayBeOnlyWord: !s.accountedFor(counted)}, true
		}
		// Older servers date an artifact by the end of its attempt.
		makers, others = list.Filter(counted, func(j job) bool { return j.Started.Before(a.Created) }), dropped
	}
	suspect := slices.ContainsFunc(others, func(j job) bool {
		return (j.bad() || setAside(j)) && !j.declaredAs(purpose.Steps.RunNoTests)
	})
	accountedFor := s.accountedFor(makers)
	return upload{Artifact: a, run: r, doubtful: suspect && accountedFor, mayBeOnlyWord: !accountedFor}, len(makers) > 0
}

// accountedFor reports whether the jobs' logs hold the results of every step that may run tests.
func (s *survey) accountedFor(jobs []job) bool {
	return !slices.ContainsFunc(jobs, func(j job) bool {
		return j.pending() || hasSilentStep(s.logs[j.ID], purpose.Tests, purpose.UnknownScript)
	})
}

// ranAt reports whether a job was running when an artifact was made.
func ranAt(j github.Job, a github.Artifact) bool {
	if j.Started.IsZero() || a.Created.IsZero() || j.State == evidence.StateSkipped {
		return false
	}
	return !a.Created.Before(j.Started) && (j.Completed.IsZero() || !a.Created.After(j.Completed))
}

func (s *survey) readUpload(ctx context.Context, u upload) (evidence.Set, error) {
	var set evidence.Set
	scope := read.Scope{Runners: s.policy.Runners, Changed: s.code}
	err := s.client.DownloadArtifact(ctx, u.ID, func(stream io.Reader) error {
		head, stream := text.Head(stream, sniffed)
		// An upload that is not zipped has its file's name.
		if isWebPage(head) && !strings.Contains(path.Ext(u.Name), "htm") {
			set = u.problem(evidence.Malformed, notTheFile)
			return nil
		}
		// The listed size is what was agreed to. Before upload-artifact v4 it was the unpacked one.
		return spool(stream, 2*u.Size+spoolAbove, func(r io.ReaderAt, size int64) { set = scope.Artifact(u.origin(), r, size) })
	})
	switch {
	case errors.Is(err, github.ErrGone) || errors.Is(err, github.ErrNotFound):
		return s.expired(u), nil
	case errors.Is(err, github.ErrTooLarge):
		return u.problem(evidence.OverLimit, "it is far larger than GitHub lists it"), nil
	case err != nil:
		return evidence.Set{}, err
	case u.doubtful && !isClean(set):
		// The jobs that count have their results in their logs, and are judged on those.
		return u.problem(evidence.Unread, "its failures seem to come from a job that was re-run or is ignored"), nil
	}
	for i, problem := range set.Problems {
		if problem.Origin.File == u.Name && s.promiseOf(u) >= unremarkable && !u.namesCoverage() && problem.Detail != notTheFile {
			set.Problems[i].Kind = evidence.Unread
		}
	}
	return set, nil
}

func isClean(set evidence.Set) bool {
	return len(set.Problems) == 0 &&
		!slices.ContainsFunc(set.Executions, func(e evidence.Execution) bool { return !e.Clean() }) &&
		!slices.ContainsFunc(set.TaskRuns, func(r evidence.TaskRun) bool { return r.Counted && !r.Complete() })
}

// spool holds a stream of at most limit bytes for use, since a zip is read from its end.
func spool(stream io.Reader, limit int64, use func(io.ReaderAt, int64)) error {
	start, err := io.ReadAll(io.LimitReader(stream, spoolAbove))
	if err != nil {
		return err
	}
	if len(start) < spoolAbove {
		use(bytes.NewReader(start), int64(len(start)))
		return nil
	}
	file, err := os.CreateTemp("", "greenproof-artifact-")
	if err != nil {
		return err
	}
	defer func() { _, _ = file.Close(), os.Remove(file.Name()) }()
	size, err := io.Copy(file, io.LimitReader(io.MultiReader(bytes.NewReader(start), stream), limit+1))
	switch {
	case err != nil:
		return err
	case size > limit:
		return github.ErrTooLarge
	}
	use(file, size)
	return nil
}
