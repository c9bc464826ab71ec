package fakehub

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// object is a JSON object. Payloads hold the fields that greenproof reads.
type object = map[string]any

// answer is a response before it is sent.
type answer struct {
	status int
	header http.Header
	body   []byte
	// rest follows the body.
	rest io.Reader
}

// endpoint answers a request while the Hub is locked.
type endpoint func(*http.Request) answer

func (h *Hub) route() {
	h.routes = http.NewServeMux()
	for _, route := range []struct {
		pattern, permission string
		serve               endpoint
	}{
		{"GET /pulls", "pull-requests", h.listPulls},
		{"GET /pulls/{id}", "pull-requests", h.withPull(h.getPull)},
		{"GET /pulls/{id}/files", "pull-requests", h.withPull(h.listPullFiles)},
		{"GET /pulls/{id}/commits", "pull-requests", h.withPull(h.listPullCommits)},
		{"GET /commits/{ref}/pulls", "pull-requests", h.listCommitPulls},
		{"GET /issues/{id}/comments", "pull-requests", h.withPull(h.listComments)},
		{"POST /issues/{id}/comments", "pull-requests", h.withPull(h.createComment)},
		{"PATCH /issues/comments/{id}", "pull-requests", h.editComment},
		{"DELETE /issues/comments/{id}", "pull-requests", h.deleteComment},
		{"GET /commits", "contents", h.listCommits},
		{"GET /commits/{ref}", "contents", h.getCommit},
		{"GET /compare/{basehead...}", "contents", h.compare},
		{"GET /contents/{path...}", "contents", h.getContents},
		{"GET /git/trees/{sha...}", "contents", h.getTree},
		{"GET /actions/workflows", "actions", h.listWorkflows},
		{"GET /actions/runs/{id}/attempts/{attempt}/logs", "actions", h.withRun(h.linkRunLogs)},
		{"GET /commits/{ref}/statuses", "statuses", h.listStatuses},
		{"GET /git/blobs/{sha}", "contents", h.getBlob},
		{"GET /actions/runs", "actions", h.listRuns},
		{"GET /actions/runs/{id}/jobs", "actions", h.withRun(h.listJobs)},
		{"GET /actions/runs/{id}/artifacts", "actions", h.withRun(h.listArtifacts)},
		{"GET /actions/jobs/{id}/logs", "actions", h.linkLog},
		{"GET /actions/artifacts/{id}/zip", "actions", h.linkArtifact},
		{"GET /collaborators/{login}/permission", "metadata", h.getPermission},
		{"POST /statuses/{sha}", "statuses", h.createStatus},
		{"POST /check-runs", "checks", h.createCheckRun},
		{"PATCH /check-runs/{id}", "checks", h.updateCheckRun},
		{"GET /commits/{ref}/check-runs", "checks", h.listCheckRuns},
	} {
		h.routes.Handle(strings.Replace(route.pattern, " ", " /repos/{owner}/{name}", 1), endpoint(func(r *http.Request) answer {
			switch {
			case !strings.EqualFold(r.PathValue("owner")+"/"+r.PathValue("name"), h.Repo):
				return notFound()
			case slices.Contains(h.Denied, route.permission) || h.ReadOnly && r.Method != http.MethodGet:
				return forbidden()
			}
			return route.serve(r)
		}))
	}
	h.routes.Handle("GET /user", endpoint(h.getUser))
	h.routes.Handle("/", endpoint(func(*http.Request) answer { return notFound() }))
}

func (e endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) { e(r).send(w) }

// api answers for the API's host.
func (h *Hub) api(r *http.Request) answer {
	_, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	switch {
	case h.Token != "" && token == "":
		// A private repository does not admit that it exists.
		return notFound()
	case h.Token != "" && token != h.Token:
		return refusal(http.StatusUnauthorized, "Bad credentials")
	}
	recorded := newRecorder()
	h.routes.ServeHTTP(recorded, r)
	a := recorded.answer
	if r.Method == http.MethodGet && a.status == http.StatusOK {
		etag := fmt.Sprintf(`W/"%x"`, sha256.Sum256(a.body))
		if r.Header.Get("If-None-Match") == etag {
			a = answer{status: http.StatusNotModified, header: http.Header{}}
		}
		a.header.Set("ETag", etag)
	}
	return a
}

// page answers with one page of items, inside an object under key if there is one.
func (h *Hub) page(r *http.Request, key string, items []object) answer {
	query := r.URL.Query()
	size := min(positive(query.Get("per_page"), 30), cmp.Or(h.PageSize, 100))
	number := positive(query.Get("page"), 1)
	start := min((number-1)*size, len(items))
	end := min(start+size, len(items))
	var payload any = append([]object{}, items[start:end]...)
	if key != "" {
		payload = object{"total_count": len(items), key: payload}
	}
	a := ok(payload)
	if end < len(items) {
		query.Set("page", strconv.Itoa(number+1))
		a.header.Set("Link", fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, r.Host, r.URL.Path, query.Encode()))
	}
	return a
}

func positive(text string, otherwise int) int {
	if n, err := strconv.Atoi(text); err == nil && n > 0 {
		return n
	}
	return otherwise
}

func pathID(r *http.Request) int64 { return int64(positive(r.PathValue("id"), 0)) }

func reply(status int, payload any) answer {
	body, err := json.Marshal(payload)
	must(err)
	return answer{status: status, header: http.Header{"Content-Type": {"application/json; charset=utf-8"}}, body: body}
}

func ok(payload any) answer { return reply(http.StatusOK, payload) }

func refusal(status int, message string) answer { return reply(status, object{"message": message}) }

func notFound() answer { return refusal(http.StatusNotFound, "Not Found") }

func forbidden() answer {
	return refusal(http.StatusForbidden, "Resource not accessible by integration")
}

func each[T any](items []T, payload func(T) object) []object {
	objects := make([]object, len(items))
	for i, item := range items {
		objects[i] = payload(item)
	}
	return objects
}

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// must guards writes to memory, which cannot fail.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
