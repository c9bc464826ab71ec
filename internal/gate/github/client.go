// Package github is greenproof's view of one repository through the REST API.
//
// Every call reads all pages, retries passing faults within bounds, and returns
// an error that a person can act on. The token goes to the API host only, and
// no error holds it or a signed download link.
package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	gh "github.com/google/go-github/v66/github"
	"golang.org/x/oauth2"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
)

// DefaultAPIURL is the API of github.com.
const DefaultAPIURL = "https://api.github.com"

// Concurrency is how many calls to make at once. GitHub allows 100.
const Concurrency = 16

// Options configures a Client. Only Repo is required.
type Options struct {
	// Repo is "owner/name".
	Repo  string
	Token string
	// APIURL is used as given: nothing is appended for GitHub Enterprise Server.
	APIURL string
	// Transport replaces the network.
	Transport http.RoundTripper
	// Patience is DefaultPatience when it is zero.
	Patience Patience
	// Reserve is how many requests of the quota only calls under FromReserve may spend.
	Reserve int
	// Progress is told of long waits.
	Progress func(format string, args ...any)
}

// FromEnv returns the options that the environment gives.
func FromEnv(getenv func(string) string) Options {
	return Options{
		Repo:   getenv("GITHUB_REPOSITORY"),
		Token:  cmp.Or(strings.TrimSpace(getenv("GITHUB_TOKEN")), getenv("GH_TOKEN")),
		APIURL: getenv("GITHUB_API_URL"),
	}
}

// Client talks to one repository. It is safe for concurrent use.
type Client struct {
	owner, name string
	token       string
	patience    Patience

	api *gh.Client
	// authorized is what api sends through. storage knows no token.
	authorized, storage *http.Client
	requests            atomic.Int64
	// login is the token's user, once a write has shown it.
	login atomic.Pointer[string]
}

var repoName = lazyre.New(`^([\w-][\w.-]*)/(\.*[\w-][\w.-]*)$`)

// New makes a client. It sends no request.
func New(options Options) (*Client, error) {
	names := repoName.FindStringSubmatch(options.Repo)
	if names == nil {
		return nil, fmt.Errorf("the repository must be written OWNER/NAME, not %q", options.Repo)
	}
	root, err := url.Parse(strings.TrimRight(cmp.Or(strings.TrimSpace(options.APIURL), DefaultAPIURL), "/") + "/")
	if err != nil || root.Host == "" || root.User != nil || !words.List("https http").Has(root.Scheme) {
		return nil, errors.New("GITHUB_API_URL must be an address such as " + DefaultAPIURL)
	}
	c := &Client{
		owner: names[1], name: names[2],
		token:    strings.TrimSpace(options.Token),
		patience: cmp.Or(options.Patience, DefaultPatience),
	}
	if strings.ContainsFunc(c.token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, errors.New("the token holds a space or another character that no token has; check GITHUB_TOKEN")
	}

	network := watchdog{next: cmp.Or(options.Transport, pooledTransport()), limit: c.patience.Stall}
	c.storage = &http.Client{Transport: network}

	var transport http.RoundTripper = wholeBodies{next: network, requests: &c.requests}
	if c.token != "" {
		transport = &oauth2.Transport{Base: transport, Source: oauth2.StaticTokenSource(&oauth2.Token{AccessToken: c.token})}
	}
	if options.Progress == nil {
		options.Progress = func(string, ...any) {}
	}
	if options.Reserve > 0 {
		transport = &rationing{next: transport, reserve: options.Reserve, patience: c.patience, progress: options.Progress}
	}
	c.authorized = &http.Client{
		Transport:     &etagCache{next: retrying(transport, c.patience, options.Progress)},
		CheckRedirect: followMoves,
	}
	c.api = gh.NewClient(c.authorized)
	c.api.BaseURL, c.api.UserAgent = root, "greenproof"
	return c, nil
}

// Repo returns "owner/name".
func (c *Client) Repo() string { return c.owner + "/" + c.name }

// Requests returns the number of requests so far that counted against the quota.
func (c *Client) Requests() int { return int(c.requests.Load()) }

// Pause waits as long as the client would before its nth repeat of a request, counted from 0.
func (c *Client) Pause(ctx context.Context, attempt int) error {
	return Sleep(ctx, c.patience.pause(attempt))
}

// followMoves follows a renamed repository within the API's host. Any other
// redirect goes back to the caller, so that the token never travels with it.
func followMoves(next *http.Request, via []*http.Request) error {
	first := via[0]
	moved := next.Response.StatusCode != http.StatusFound && next.Method == first.Method
	if moved && len(via) < 5 && next.URL.Scheme == first.URL.Scheme && next.URL.Host == first.URL.Host {
		return nil
	}
	return http.ErrUseLastResponse
}

func pooledTransport() http.RoundTripper {
	return &http.Transport{Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: 2 * Concurrency}
}

// maxPages ends a listing that a faulty server would never end.
const maxPages = 200

// allPages joins the pages of a listing.
func allPages[T any](fetch func(gh.ListOptions) ([]T, *gh.Response, error)) ([]T, error) {
	var all []T
	options := gh.ListOptions{PerPage: 100}
	for range maxPages {
		items, response, err := fetch(options)
		if err != nil {
			return nil, err
		}
		all = append(all, items...)
		if response.NextPage == 0 {
			return all, nil
		}
		options.Page = response.NextPage
	}
	return nil, fmt.Errorf("the list is longer than %d pages", maxPages)
}

// pageCounter goes by a listing's total where a proxy has dropped the Link
// header. A page left unread could hold the failure.
type pageCounter struct{ pages, items int }

func (p *pageCounter) follow(response *gh.Response, items, total int) *gh.Response {
	p.pages, p.items = p.pages+1, p.items+items
	if response.Header.Get("Link") == "" && items > 0 && p.items < total {
		response.NextPage = p.pages + 1
	}
	return response
}
