package fakehub

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
)

func withState(payload object, state State) object {
	payload["status"], payload["conclusion"] = state, nil
	if state.completed() {
		payload["status"], payload["conclusion"] = "completed", state
	}
	return payload
}

func (h *Hub) runURL(run *Run) string { return fmt.Sprintf("%s/actions/runs/%d", h.webURL(), run.ID) }

func (h *Hub) runPayload(run *Run) object {
	fork := ""
	for _, pull := range h.pulls {
		if pull.Branch == run.Branch {
			fork = pull.Fork
		}
	}
	return withState(object{
		"id": run.ID, "run_attempt": len(run.attempts), "html_url": h.runURL(run), "event": run.Event,
		"name": cmp.Or(run.Name, strings.TrimSuffix(run.Workflow, path.Ext(run.Workflow))),
		"path": ".github/workflows/" + run.Workflow, "head_sha": run.SHA, "head_branch": orNull(run.Branch),
		"head_repository": object{"full_name": h.repoOf(fork)},
		"created_at":      run.created, "run_started_at": run.latest().started,
	}, run.state())
}

func (h *Hub) listRuns(r *http.Request) answer {
	sha := r.URL.Query().Get("head_sha")
	var listed []object
	for _, run := range slices.Backward(h.runs) {
		if sha == "" || h.IgnoreRunFilter || run.SHA == sha {
			listed = append(listed, h.runPayload(run))
		}
	}
	return h.page(r, "workflow_runs", listed)
}

func (h *Hub) listWorkflows(r *http.Request) answer {
	var listed []object
	for _, file := range slices.Sorted(maps.Keys(h.branches[DefaultBranch].files)) {
		if name, isWorkflow := strings.CutPrefix(file, ".github/workflows/"); isWorkflow {
			state := "active"
			if slices.Contains(h.Disabled, name) {
				state = "disabled_manually"
			}
			listed = append(listed, object{"path": file, "state": state})
		}
	}
	return h.page(r, "workflows", listed)
}

// withRun answers 404 unless the path names a run.
func (h *Hub) withRun(handle func(*http.Request, *Run) answer) endpoint {
	return func(r *http.Request) answer {
		for _, run := range h.runs {
			if run.ID == pathID(r) {
				return handle(r, run)
			}
		}
		return notFound()
	}
}

func (h *Hub) listJobs(r *http.Request, run *Run) answer {
	var listed []object
	for i, attempt := range run.attempts {
		if i == len(run.attempts)-1 || r.URL.Query().Get("filter") == "all" {
			listed = append(listed, each(attempt.jobs, func(job Job) object { return h.jobPayload(run, i+1, job) })...)
		}
	}
	return h.page(r, "jobs", listed)
}

func (h *Hub) jobPayload(run *Run, attempt int, job Job) object {
	steps := []object{}
	add := func(index int, name string, state State) {
		step := object{"number": index + 2, "name": name, "started_at": job.stepStart(index), "completed_at": nil}
		if state.completed() {
			step["completed_at"] = job.stepStart(index + 1)
		}
		steps = append(steps, withState(step, state))
	}
	for i, state := range job.stepStates() {
		if i == 0 {
			add(-1, "Set up job", Success)
		}
		add(i, cmp.Or(job.Steps[i].Name, job.Steps[i].defaultName()), state)
	}
	payload := object{
		"id": job.ID, "run_id": run.ID, "run_attempt": attempt, "head_sha": run.SHA, "name": job.Name,
		"html_url": fmt.Sprintf("%s/job/%d", h.runURL(run), job.ID), "runner_name": orNull(job.Runner),
		"started_at": job.started, "completed_at": nil, "labels": []string{"ubuntu-latest"},
	}
	if job.CheckRun {
		payload["labels"] = []string{}
	}
	if job.state().completed() {
		payload["completed_at"] = job.stepStart(len(job.Steps) + 1)
		if len(steps) > 0 {
			add(len(job.Steps), "Complete job", Success)
		}
	}
	payload["steps"] = steps
	return withState(payload, job.state())
}

func (h *Hub) listArtifacts(r *http.Request, run *Run) answer {
	return h.page(r, "artifacts", each(run.artifacts, func(a Artifact) object {
		return object{
			"id": a.id, "name": a.Name, "size_in_bytes": cmp.Or(a.Size, int64(len(a.Raw))),
			"expired": a.Expired, "created_at": a.created,
		}
	}))
}

func (h *Hub) job(id int64) (Job, bool) {
	for _, run := range h.runs {
		for _, attempt := range run.attempts {
			if i := slices.IndexFunc(attempt.jobs, func(job Job) bool { return job.ID == id }); i >= 0 {
				return attempt.jobs[i], true
			}
		}
	}
	return Job{}, false
}

func (h *Hub) artifact(id int64) (Artifact, bool) {
	for _, run := range h.runs {
		if i := slices.IndexFunc(run.artifacts, func(a Artifact) bool { return a.id == id }); i >= 0 {
			return run.artifacts[i], true
		}
	}
	return Artifact{}, false
}

// Signature is the secret part of every download link.
const Signature = "sig=c2lnbmVkLWxpbms"

func (h *Hub) redirect(kind string, id int64) answer {
	link := fmt.Sprintf("%s/%s/%d?%s", h.storageURL, kind, id, Signature)
	return answer{status: http.StatusFound, header: http.Header{"Location": {link}}}
}

func (h *Hub) linkLog(r *http.Request) answer {
	job, found := h.job(pathID(r))
	switch {
	case !found || job.State == Skipped:
		return notFound()
	case job.LogStatus != 0:
		return refusal(job.LogStatus, http.StatusText(job.LogStatus))
	}
	return h.redirect("logs", job.ID)
}

func (h *Hub) linkArtifact(r *http.Request) answer {
	artifact, found := h.artifact(pathID(r))
	switch {
	case !found:
		return notFound()
	case artifact.Expired:
		return refusal(http.StatusGone, "Artifact has expired")
	}
	return h.redirect("artifacts", artifact.id)
}

// stored answers for the second host, which takes a signed link and no token.
func (h *Hub) stored(r *http.Request) answer {
	failure := func(status int, code string) answer {
		return answer{status: status, body: []byte("<Error><Code>" + code + "</Code></Error>")}
	}
	if r.Header.Get("Authorization") != "" || r.URL.RawQuery != Signature {
		return failure(http.StatusForbidden, "AuthenticationFailed")
	}
	r.SetPathValue("id", path.Base(r.URL.Path))
	if artifact, found := h.artifact(pathID(r)); found && strings.HasPrefix(r.URL.Path, "/artifacts/") {
		if artifact.Stream != nil {
			return answer{status: http.StatusOK, rest: io.NewSectionReader(artifact.Stream, 0, artifact.Size)}
		}
		return answer{status: http.StatusOK, body: artifact.Raw}
	}
	if strings.HasPrefix(r.URL.Path, "/runs/") {
		return h.withRun(h.storedRunLogs)(r)
	}
	if job, found := h.job(pathID(r)); found && job.hasLog() {
		return answer{status: http.StatusOK, body: []byte(JobLog(job))}
	}
	return failure(http.StatusNotFound, "BlobNotFound")
}

// Zip packs files as an upload does.
func Zip(files Files) []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry, err := archive.Create(name)
		must(err)
		_, err = io.WriteString(entry, files[name])
		must(err)
	}
	must(archive.Close())
	return packed.Bytes()
}
