package github_test

import (
	"cmp"
	"fmt"
	"net/http"
	"testing"
)

func TestPagesAreFollowedWithoutALinkHeader(t *testing.T) {
	t.Parallel()
	client := connect(t, stub(t, func(w http.ResponseWriter, r *http.Request) {
		item := fmt.Sprintf(`[{"id": %s, "head_sha": "abc"}]`, cmp.Or(r.URL.Query().Get("page"), "1"))
		_, _ = fmt.Fprintf(w, `{"total_count": 3, "workflow_runs": %s, "jobs": %[1]s, "artifacts": %[1]s}`, item)
	}))
	runs, runsErr := client.Runs(t.Context(), "abc")
	jobs, jobsErr := client.Jobs(t.Context(), 1)
	artifacts, err := client.Artifacts(t.Context(), 1)
	if err := cmp.Or(runsErr, jobsErr, err); err != nil || len(runs) != 3 || len(jobs) != 3 || len(artifacts) != 3 {
		t.Errorf("want 3 of each, got %d runs, %d jobs and %d artifacts (%v)", len(runs), len(jobs), len(artifacts), err)
	}
}
