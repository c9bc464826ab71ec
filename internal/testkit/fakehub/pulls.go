package fakehub

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// Pull declares a pull request. Its head is the tip of Branch.
type Pull struct {
	// Number defaults to 7 for the first pull request, and counts on from there.
	Number int
	// Base defaults to the default branch, and Author to Contributor.
	Branch, Base string
	Author       string
	Title, Body  string
	Labels       []string
	// Fork is the owner of the fork that holds Branch.
	Fork   string
	Closed bool
	// Conflict is set while it cannot be merged.
	Conflict bool
	// StackBase is the branch below the whole stack, when it is a layer of one.
	StackBase string
	// Merged is when a closed pull request was merged, if it was.
	Merged time.Time
}

// OpenPull adds a pull request.
func (h *Hub) OpenPull(pull Pull) *Pull {
	h.mu.Lock()
	defer h.mu.Unlock()
	pull.Number = cmp.Or(pull.Number, 7+len(h.pulls))
	pull.Base, pull.Author = cmp.Or(pull.Base, DefaultBranch), cmp.Or(pull.Author, Contributor)
	if h.branches[pull.Branch] == nil || h.branches[pull.Base] == nil {
		panic(fmt.Sprintf("fakehub: push to %q and %q before opening a pull request", pull.Base, pull.Branch))
	}
	h.pulls = append(h.pulls, &pull)
	return &pull
}

func (h *Hub) pullURL(number int) string { return fmt.Sprintf("%s/pull/%d", h.webURL(), number) }

// repoOf names the repository, or a fork of it.
func (h *Hub) repoOf(fork string) string {
	owner, name, _ := strings.Cut(h.Repo, "/")
	return cmp.Or(fork, owner) + "/" + name
}

func (h *Hub) pullPayload(p *Pull) object {
	payload := object{
		"number": p.Number, "html_url": h.pullURL(p.Number), "state": "open",
		"title": cmp.Or(p.Title, "Update files"), "body": orNull(p.Body), "user": user(p.Author),
		"labels": each(p.Labels, func(name string) object { return object{"name": name} }),
		"head":   object{"sha": h.branches[p.Branch].sha, "ref": p.Branch, "repo": object{"full_name": h.repoOf(p.Fork)}},
		"base":   object{"sha": h.branches[p.Base].sha, "ref": p.Base, "repo": object{"full_name": h.Repo}},
	}
	if p.StackBase != "" {
		payload["stack"] = object{"base": object{"ref": p.StackBase, "sha": h.branches[p.StackBase].sha}}
	}
	if p.Closed {
		payload["state"] = "closed"
	}
	if !p.Merged.IsZero() {
		payload["merged_at"], payload["updated_at"] = p.Merged.Format(time.RFC3339), p.Merged.Format(time.RFC3339)
	}
	return payload
}

func (h *Hub) pullChange(p *Pull) (commits []*commit, files []object) {
	head := h.branches[p.Branch]
	mergeBase, commits := since(h.branches[p.Base], head)
	return commits, changedFiles(mergeBase.files, head.files)
}

// withPull answers 404 unless the path names a pull request.
func (h *Hub) withPull(handle func(*http.Request, *Pull) answer) endpoint {
	return func(r *http.Request) answer {
		for _, pull := range h.pulls {
			if int64(pull.Number) == pathID(r) {
				return handle(r, pull)
			}
		}
		return notFound()
	}
}

func (h *Hub) getPull(_ *http.Request, pull *Pull) answer {
	commits, files := h.pullChange(pull)
	payload := h.pullPayload(pull)
	payload["commits"], payload["changed_files"], payload["mergeable"] = len(commits), len(files), !pull.Conflict
	return ok(payload)
}

func (h *Hub) listPullFiles(r *http.Request, pull *Pull) answer {
	_, files := h.pullChange(pull)
	return h.page(r, "", files[:min(len(files), 3000)])
}

func (h *Hub) listPullCommits(r *http.Request, pull *Pull) answer {
	commits, _ := h.pullChange(pull)
	return h.page(r, "", each(commits[:min(len(commits), 250)], (*commit).payload))
}

func (h *Hub) listPulls(r *http.Request) answer {
	head, state := r.URL.Query().Get("head"), cmp.Or(r.URL.Query().Get("state"), "open")
	var listed []object
	for _, pull := range slices.Backward(h.pulls) {
		owner, _, _ := strings.Cut(h.repoOf(pull.Fork), "/")
		if (head == "" || head == owner+":"+pull.Branch) && (state == "all" || pull.Closed == (state == "closed")) {
			listed = append(listed, h.pullPayload(pull))
		}
	}
	return h.page(r, "", listed)
}

// listCommitPulls leaves out forks, as GitHub does.
func (h *Hub) listCommitPulls(r *http.Request) answer {
	var listed []object
	for _, pull := range h.pulls {
		_, commits := since(h.branches[pull.Base], h.branches[pull.Branch])
		if pull.Fork == "" && slices.Contains(commits, h.lookUp(r.PathValue("ref"))) {
			listed = append(listed, h.pullPayload(pull))
		}
	}
	return h.page(r, "", listed)
}

func user(login string) object {
	if strings.HasSuffix(login, "[bot]") || login == "Copilot" {
		return object{"login": login, "type": "Bot"}
	}
	return object{"login": login, "type": "User"}
}

func (h *Hub) getPermission(r *http.Request) answer {
	login := r.PathValue("login")
	return ok(object{"permission": cmp.Or(h.Access[login], "read"), "user": user(login)})
}

func (h *Hub) isApp() bool { return strings.HasSuffix(h.Login, "[bot]") }

func (h *Hub) getUser(*http.Request) answer {
	if h.isApp() {
		return forbidden()
	}
	return ok(user(h.Login))
}
