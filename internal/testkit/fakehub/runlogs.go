package fakehub

import (
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
)

func (h *Hub) linkRunLogs(r *http.Request, run *Run) answer {
	number := positive(r.PathValue("attempt"), 0)
	unfinished := number == len(run.attempts) && !run.state().completed()
	switch {
	case h.NoRunLogs || number < 1 || number > len(run.attempts) || unfinished:
		return notFound()
	case slices.ContainsFunc(run.attempts[number-1].jobs, func(job Job) bool { return job.LogStatus == http.StatusGone }):
		return refusal(http.StatusGone, "Gone")
	}
	return h.redirect(fmt.Sprint("runs/", number), run.ID)
}

var entryName = strings.NewReplacer("/", "_", ":", "")

// storedRunLogs packs the logs of the jobs that one attempt ran. Each job also has a folder of other files.
func (h *Hub) storedRunLogs(r *http.Request, run *Run) answer {
	attempt := run.attempts[positive(path.Base(path.Dir(r.URL.Path)), 1)-1]
	files := Files{}
	for i, job := range attempt.jobs {
		if job.hasLog() && job.LogStatus == 0 && !job.NotInRunLogs && job.started.After(attempt.started) {
			name := entryName.Replace(job.Name)
			files[fmt.Sprintf("%d_%s.txt", i, name)], files[name+"/system.txt"] = JobLog(job), "Waiting for a runner to pick up this job...\n"
		}
	}
	return answer{status: http.StatusOK, body: Zip(files)}
}

// hasLog is false for a job that was cancelled before it reached a runner.
func (j Job) hasLog() bool {
	return j.state().completed() && j.State != Skipped && (j.Log != "" || len(j.Steps) > 0)
}
