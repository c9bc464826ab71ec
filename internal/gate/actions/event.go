package actions

import (
	"encoding/json"
	"fmt"
	"os"
)

// Event is what started the workflow. It holds the parts of the payload that
// say which commit is meant; all else is read afresh from the API.
type Event struct {
	Name string `json:"-"`
	// SHA is the commit that the workflow runs on, which is often not the one meant.
	SHA string `json:"-"`

	// Action is the kind of event within its name, such as "opened".
	Action string
	// Before is the commit that a push replaced.
	Before string

	PullRequest struct {
		Number int
		Head   struct{ SHA string }
	} `json:"pull_request"`

	WorkflowRun struct {
		ID      int64
		Attempt int `json:"run_attempt"`
		Status  string
		HeadSHA string `json:"head_sha"`
	} `json:"workflow_run"`

	MergeGroup struct {
		HeadSHA string `json:"head_sha"`
		BaseSHA string `json:"base_sha"`
		BaseRef string `json:"base_ref"`
		HeadRef string `json:"head_ref"`
	} `json:"merge_group"`

	// A push. After is a tag's own id when an annotated tag was pushed.
	After      string
	Deleted    bool
	HeadCommit struct{ ID string } `json:"head_commit"`

	// A comment. An issue's PullRequest is nil unless it is one.
	Issue struct {
		Number      int
		PullRequest *struct{} `json:"pull_request"`
	}
	Comment struct{ Body string }
	Changes struct{ Body struct{ From string } }
}

// Event reads the event that started the workflow.
func (r *Runtime) Event() (Event, error) {
	event := Event{Name: r.getenv("GITHUB_EVENT_NAME"), SHA: r.getenv("GITHUB_SHA")}
	path := r.getenv("GITHUB_EVENT_PATH")
	if path == "" {
		return event, nil
	}
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &event)
	}
	if err != nil {
		return Event{}, fmt.Errorf("reading the %s event from GITHUB_EVENT_PATH: %w", event.Name, err)
	}
	return event, nil
}

// RunURL returns the page of the run that this step is in, or "" when it is not known.
func (r *Runtime) RunURL() string {
	server, repository, id := r.getenv("GITHUB_SERVER_URL"), r.getenv("GITHUB_REPOSITORY"), r.getenv("GITHUB_RUN_ID")
	if server == "" || repository == "" || id == "" {
		return ""
	}
	return server + "/" + repository + "/actions/runs/" + id
}
