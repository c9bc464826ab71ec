// Package fakehub is a stateful stand-in for one repository on GitHub. The tests
// and benchmarks run the real client against it.
//
//	hub := fakehub.New()
//	hub.Push("main", fakehub.Files{"cart.py": "..."})
//	head := hub.Push("fix", fakehub.Files{"cart.py": "...fixed"})
//	pull := hub.OpenPull(fakehub.Pull{Branch: "fix", Body: "All tests pass."})
//	hub.AddRun(fakehub.Run{SHA: head, Jobs: []fakehub.Job{fakehub.ScriptJob("test", "pytest", output)}})
//
// Listen serves it on loopback, and a Hub is also an in-memory http.RoundTripper.
// A declaration that makes no sense, such as a pull request from no branch, panics.
package fakehub

import (
	"cmp"
	"net/http"
	"sync"
	"time"
)

// The names of a new Hub.
const (
	Repo          = "octo/demo"
	DefaultBranch = "main"
	Token         = "fake-token-0123456789abcdef"
	// APIURL is the address to give a client that has the Hub as its transport.
	APIURL = "http://127.0.0.1:1"
	// WebURL starts the links to pages.
	WebURL = "https://github.invalid"
	// Maintainer has write access. Contributor, who opens pull requests, has none.
	Maintainer  = "maintainer"
	Contributor = "contributor"
	// ActionsBot is the author of what a workflow's token writes.
	ActionsBot = "github-actions[bot]"
)

// Hub is the repository. Once requests are under way, change its fields, and
// those of the pull requests and runs that it returned, inside Edit.
type Hub struct {
	// Repo is "owner/name".
	Repo string
	// Token is what requests must carry. When it is empty any request is served.
	Token string
	// Login is the token's user. A name that ends in "[bot]" makes it an app's token.
	Login string
	// ReadOnly refuses every write, as on a fork's pull request.
	ReadOnly bool
	// Denied lists permissions that the token lacks altogether: "actions", "checks",
	// "contents", "pull-requests", "statuses".
	Denied []string
	// Access holds each user's permission: "admin", "write" or "read".
	Access map[string]string
	// PageSize lowers the size of a page, so that a few items need several.
	PageSize int
	// TreeLimit cuts the listing of a tree after this many files.
	TreeLimit int
	// IgnoreRunFilter lists the runs of every commit, as older servers do.
	IgnoreRunFilter bool
	// Disabled lists the files in .github/workflows that are switched off.
	Disabled []string
	// NoRunLogs answers 404 for the zip of a run's logs.
	NoRunLogs bool
	// Limit is the quota. Without one, answers say nothing of it.
	Limit *RateLimit
	// Latency delays every answer.
	Latency time.Duration

	mu         sync.Mutex
	routes     *http.ServeMux
	storageURL string
	clock      time.Time
	lastID     int64

	commits  map[string]*commit
	branches map[string]*commit
	pulls    []*Pull
	runs     []*Run

	comments  []*Comment
	statuses  []Status
	checkRuns []CheckRun

	requests []Request
	hooks    []func(Request) Fault
}

// New returns a repository whose default branch has one commit, with a README.
func New() *Hub {
	h := &Hub{
		Repo: Repo, Token: Token, Login: ActionsBot,
		Access:     map[string]string{Maintainer: "write"},
		storageURL: "http://" + storageHost,
		clock:      time.Date(2026, time.December, 1, 9, 0, 0, 0, time.UTC),
		lastID:     100,
		commits:    map[string]*commit{},
		branches:   map[string]*commit{},
	}
	h.route()
	h.Push(DefaultBranch, Files{"README.md": "# demo\n"})
	return h
}

// Edit runs change while no request is being answered. change must not call the Hub.
func (h *Hub) Edit(change func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	change()
}

// Env returns the environment that points greenproof at the Hub, served at apiURL.
func (h *Hub) Env(apiURL string) []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return []string{"GITHUB_API_URL=" + apiURL, "GITHUB_REPOSITORY=" + h.Repo, "GITHUB_TOKEN=" + cmp.Or(h.Token, Token)}
}

func (h *Hub) nextID() int64 {
	h.lastID++
	return h.lastID
}

// tick moves the Hub's clock, so that things happen in the order of their declaration.
func (h *Hub) tick(by time.Duration) time.Time {
	h.clock = h.clock.Add(by)
	return h.clock
}

func (h *Hub) webURL() string { return WebURL + "/" + h.Repo }
