package github

import (
	"context"
	"strings"
	"time"

	gh "github.com/google/go-github/v66/github"

	"github.com/greenproof/greenproof/internal/kit/list"
)

// OwnCheckName names the check run that holds the report.
const OwnCheckName = "greenproof report"

// StatusState is the state of a commit status.
type StatusState string

// The states of a commit status.
const (
	StatusSuccess StatusState = "success"
	StatusFailure StatusState = "failure"
	StatusPending StatusState = "pending"
	StatusError   StatusState = "error"
)

// Status is a commit status.
type Status struct {
	State                     StatusState
	Context, Description, URL string
}

// PastStatus is a status that was set. Created is in whole seconds.
type PastStatus struct {
	Status
	Created time.Time
}

// Statuses returns those of a commit's last 100 statuses that have this context, newest first.
func (c *Client) Statuses(ctx context.Context, sha, name string) ([]PastStatus, error) {
	listed, _, err := c.api.Repositories.ListStatuses(ctx, c.owner, c.name, sha, &gh.ListOptions{PerPage: 100})
	listed = list.Filter(listed, func(s *gh.RepoStatus) bool { return strings.EqualFold(s.GetContext(), name) })
	return list.Map(listed, func(s *gh.RepoStatus) PastStatus {
		return PastStatus{Status{StatusState(s.GetState()), name, s.GetDescription(), s.GetTargetURL()}, s.GetCreatedAt().Time}
	}), c.explain(err, writeStatuses, "list the statuses of commit %s", sha)
}

// SetStatus sets a commit's status. The newest of a context counts, so a
// repeat after a fault does no harm.
func (c *Client) SetStatus(ctx context.Context, sha string, status Status) error {
	created, _, err := c.api.Repositories.CreateStatus(ctx, c.owner, c.name, sha, &gh.RepoStatus{
		State: new(string(status.State)), Context: &status.Context,
		Description: optional(status.Description), TargetURL: optional(status.URL),
	})
	if login := created.GetCreator().GetLogin(); login != "" {
		c.login.Store(&login)
	}
	return c.explain(err, writeStatuses, "set the status of commit %s", sha)
}

// CheckRun is a check run with its output.
type CheckRun struct {
	Name, SHA string
	// Conclusion is "success" or "failure". When it is empty the check is in progress.
	Conclusion     string
	DetailsURL     string
	Title, Summary string
	// Annotations may number MaxAnnotations at most.
	Annotations []Annotation
}

// MaxAnnotations is the most that GitHub takes with one check run.
const MaxAnnotations = 50

// Annotation marks a line of a file.
type Annotation struct {
	Path string
	// EndLine is 0 for a single line.
	Line, EndLine int
	// Level is "notice", "warning" or "failure".
	Level          string
	Title, Message string
}

// CreateCheckRun adds a check run and returns the address of its page.
func (c *Client) CreateCheckRun(ctx context.Context, check CheckRun) (string, error) {
	status := "completed"
	if check.Conclusion == "" {
		status = "in_progress"
	}
	created, _, err := c.api.Checks.CreateCheckRun(ctx, c.owner, c.name, gh.CreateCheckRunOptions{
		Name: check.Name, HeadSHA: check.SHA, Status: &status,
		Conclusion: optional(check.Conclusion), DetailsURL: optional(check.DetailsURL),
		Output: &gh.CheckRunOutput{
			Title: &check.Title, Summary: &check.Summary,
			Annotations: list.Map(check.Annotations, func(a Annotation) *gh.CheckRunAnnotation {
				line := max(a.Line, 1)
				return &gh.CheckRunAnnotation{
					Path: &a.Path, StartLine: &line, EndLine: new(max(line, a.EndLine)),
					AnnotationLevel: &a.Level, Title: optional(a.Title), Message: &a.Message,
				}
			}),
		},
	})
	return created.GetHTMLURL(), c.explain(err, writeChecks, "create a check run on commit %s", check.SHA)
}

func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
