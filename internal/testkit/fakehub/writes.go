package fakehub

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"
	"unicode/utf8"
)

// Status is a commit status that was posted.
type Status struct {
	SHA         string `json:"-"`
	State       string `json:"state"`
	Context     string `json:"context"`
	Description string `json:"description"`
	TargetURL   string `json:"target_url"`
	// Created is by the real clock.
	Created time.Time `json:"-"`
}

// CheckRun is a check run that was created.
type CheckRun struct {
	ID         int64  `json:"-"`
	Name       string `json:"name"`
	SHA        string `json:"head_sha"`
	Status     string `json:"status"`
	Conclusion string `json:"conclusion"`
	DetailsURL string `json:"details_url"`
	Output     struct {
		Title       string       `json:"title"`
		Summary     string       `json:"summary"`
		Annotations []Annotation `json:"annotations"`
	} `json:"output"`
}

// Annotation is a line that a check run marks.
type Annotation struct {
	Path    string `json:"path"`
	Line    int    `json:"start_line"`
	Level   string `json:"annotation_level"`
	Title   string `json:"title"`
	Message string `json:"message"`
}

// Comment is a comment on a pull request.
type Comment struct {
	ID               int64
	Pull             int
	Author, Body     string
	Created, Updated time.Time
}

// Statuses returns the statuses posted on a commit, oldest first.
func (h *Hub) Statuses(sha string) []Status {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(h.statuses), func(s Status) bool { return s.SHA != sha })
}

// Status returns the newest status of a commit, or the zero value.
func (h *Hub) Status(sha string) Status {
	if statuses := h.Statuses(sha); len(statuses) > 0 {
		return statuses[len(statuses)-1]
	}
	return Status{}
}

// CheckRuns returns the check runs created on a commit, oldest first.
func (h *Hub) CheckRuns(sha string) []CheckRun {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(h.checkRuns), func(c CheckRun) bool { return c.SHA != sha })
}

// Comments returns a pull request's comments, oldest first.
func (h *Hub) Comments(pull int) []Comment {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.commentsOn(pull)
}

// AddComment adds somebody's comment.
func (h *Hub) AddComment(pull int, author, body string) *Comment {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.comment(pull, author, body)
}

func (h *Hub) comment(pull int, author, body string) *Comment {
	now := h.tick(time.Minute)
	comment := &Comment{ID: h.nextID(), Pull: pull, Author: author, Body: body, Created: now, Updated: now}
	h.comments = append(h.comments, comment)
	return comment
}

func (h *Hub) commentsOn(pull int) (comments []Comment) {
	for _, comment := range h.comments {
		if comment.Pull == pull {
			comments = append(comments, *comment)
		}
	}
	return comments
}

func (h *Hub) commentPayload(c Comment) object {
	return object{
		"id": c.ID, "body": c.Body, "user": user(c.Author), "created_at": c.Created, "updated_at": c.Updated,
		"html_url": fmt.Sprintf("%s#issuecomment-%d", h.pullURL(c.Pull), c.ID),
	}
}

func (h *Hub) listComments(r *http.Request, pull *Pull) answer {
	return h.page(r, "", each(h.commentsOn(pull.Number), h.commentPayload))
}

func invalid(why string) answer {
	return reply(http.StatusUnprocessableEntity, object{"message": "Validation Failed", "errors": []object{{"message": why}}})
}

func commentBody(r *http.Request) (body string, valid bool) {
	var sent struct{ Body string }
	err := json.NewDecoder(r.Body).Decode(&sent)
	return sent.Body, err == nil && sent.Body != "" && utf8.RuneCountInString(sent.Body) <= 65536
}

func (h *Hub) createComment(r *http.Request, pull *Pull) answer {
	body, valid := commentBody(r)
	if !valid {
		return invalid("body must hold 1 to 65536 characters")
	}
	return reply(http.StatusCreated, h.commentPayload(*h.comment(pull.Number, h.Login, body)))
}

func (h *Hub) editComment(r *http.Request) answer {
	i := slices.IndexFunc(h.comments, func(c *Comment) bool { return c.ID == pathID(r) })
	body, valid := commentBody(r)
	switch {
	case i < 0:
		return notFound()
	case !valid:
		return invalid("body must hold 1 to 65536 characters")
	}
	h.comments[i].Body, h.comments[i].Updated = body, h.tick(time.Minute)
	return ok(h.commentPayload(*h.comments[i]))
}

func (h *Hub) deleteComment(r *http.Request) answer {
	i := slices.IndexFunc(h.comments, func(c *Comment) bool { return c.ID == pathID(r) })
	if i < 0 {
		return notFound()
	}
	h.comments = slices.Delete(h.comments, i, i+1)
	return answer{status: http.StatusNoContent}
}

func (h *Hub) listStatuses(r *http.Request) answer {
	var listed []object
	for _, s := range slices.Backward(h.statuses) {
		if s.SHA == r.PathValue("ref") {
			listed = append(listed, object{
				"state": s.State, "context": s.Context, "description": orNull(s.Description), "target_url": orNull(s.TargetURL),
				"created_at": s.Created.UTC().Format(time.RFC3339),
			})
		}
	}
	return h.page(r, "", listed)
}

func (h *Hub) createStatus(r *http.Request) answer {
	status := Status{SHA: r.PathValue("sha"), Created: time.Now()}
	err := json.NewDecoder(r.Body).Decode(&status)
	switch {
	case h.commits[status.SHA] == nil:
		return refusal(http.StatusUnprocessableEntity, "No commit found for SHA: "+status.SHA)
	case err != nil || !slices.Contains([]string{"error", "failure", "pending", "success"}, status.State):
		return invalid("state is not included in the list")
	case utf8.RuneCountInString(status.Description) > 140:
		return invalid("description is too long (maximum is 140 characters)")
	case slices.ContainsFunc([]rune(status.Description), func(r rune) bool { return r > 0xFFFF }):
		return invalid("description doesn't accept 4-byte Unicode")
	}
	h.statuses = append(h.statuses, status)
	return reply(http.StatusCreated, object{"id": h.nextID(), "state": status.State, "context": status.Context, "creator": user(h.Login)})
}

func (h *Hub) createCheckRun(r *http.Request) answer {
	if !h.isApp() {
		return refusal(http.StatusForbidden, "You must authenticate via a GitHub App.")
	}
	var check CheckRun
	err := json.NewDecoder(r.Body).Decode(&check)
	output := check.Output
	switch {
	case err != nil || check.Name == "" || output.Title == "" || output.Summary == "":
		return invalid("name, output.title and output.summary are required")
	case h.commits[check.SHA] == nil:
		return refusal(http.StatusUnprocessableEntity, "No commit found for SHA: "+check.SHA)
	case len(output.Summary) > 65535:
		return invalid("summary exceeds a maximum bytesize of 65535")
	case len(output.Annotations) > 50:
		return invalid("no more than 50 annotations are allowed")
	case slices.ContainsFunc(output.Annotations, Annotation.invalid):
		return invalid("an annotation needs a path, a line, a level and a message within the limits")
	}
	check.ID = h.nextID()
	h.checkRuns = append(h.checkRuns, check)
	return reply(http.StatusCreated, h.checkRunPayload(check))
}

func (h *Hub) checkRunPayload(c CheckRun) object {
	return object{
		"id": c.ID, "name": c.Name, "status": c.Status, "conclusion": orNull(c.Conclusion),
		"html_url": fmt.Sprintf("%s/runs/%d", h.webURL(), c.ID),
	}
}

func (h *Hub) listCheckRuns(r *http.Request) answer {
	name := r.URL.Query().Get("check_name")
	listed := slices.DeleteFunc(slices.Clone(h.checkRuns), func(c CheckRun) bool {
		return c.SHA != r.PathValue("ref") || name != "" && c.Name != name
	})
	return h.page(r, "check_runs", each(listed, h.checkRunPayload))
}

func (h *Hub) updateCheckRun(r *http.Request) answer {
	i := slices.IndexFunc(h.checkRuns, func(c CheckRun) bool { return c.ID == pathID(r) })
	if i < 0 {
		return notFound()
	}
	check := h.checkRuns[i]
	if err := json.NewDecoder(r.Body).Decode(&check); err != nil || len(check.Output.Summary) > 65535 {
		return invalid("summary exceeds a maximum bytesize of 65535")
	}
	h.checkRuns[i] = check
	return ok(h.checkRunPayload(check))
}

func (a Annotation) invalid() bool {
	return a.Path == "" || a.Line < 1 || a.Message == "" || len(a.Message) > 64<<10 ||
		utf8.RuneCountInString(a.Title) > 255 || !slices.Contains([]string{"notice", "warning", "failure"}, a.Level)
}
