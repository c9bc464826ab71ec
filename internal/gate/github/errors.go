package github

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	gh "github.com/google/go-github/v66/github"

	"github.com/greenproof/greenproof/internal/kit/list"
)

// The causes that callers tell apart, with errors.Is.
var (
	// ErrUnauthorized is a token that GitHub does not accept.
	ErrUnauthorized = errors.New("the token was rejected")
	// ErrForbidden is a token that lacks a permission, as on a fork's pull request.
	ErrForbidden = errors.New("the token lacks a permission")
	// ErrNotFound is a thing that does not exist, or that the token cannot see.
	ErrNotFound = errors.New("not found")
	// ErrGone is a log or artifact that has expired.
	ErrGone = errors.New("expired")
	// ErrRateLimited is a rate limit that outlasted the client's patience.
	ErrRateLimited = errors.New("GitHub's rate limit is reached")
	// ErrFolder is a folder where a file was asked for.
	ErrFolder = errors.New("it is a folder")
	// ErrTooLarge is a file or answer over a limit.
	ErrTooLarge = errors.New("the answer is too large")
)

// Error is a call that failed.
type Error struct {
	// Status is GitHub's HTTP status. It is 0 when no whole answer came.
	Status int
	// Permission is what the call needs: "statuses: write".
	Permission string
	// Said is GitHub's own message.
	Said string

	text  string
	cause error
}

func (e *Error) Error() string { return e.text }
func (e *Error) Unwrap() error { return e.cause }

// Refused reports whether GitHub gave a lasting no: the token may not make the
// call, or this server or repository has no such thing. A fault is not a refusal.
func Refused(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Status >= http.StatusBadRequest && failure.Status != http.StatusUnauthorized &&
		!passingStatus(failure.Status)
}

// The permissions that calls need, as a workflow file writes them.
const (
	readActions   = "actions: read"
	readContents  = "contents: read"
	readPulls     = "pull-requests: read"
	writePulls    = "pull-requests: write"
	writeStatuses = "statuses: write"
	writeChecks   = "checks: write"
)

// explain turns the error of a call into an *Error. doing completes "cannot ...".
func (c *Client) explain(err error, permission, doing string, args ...any) error {
	if err == nil {
		return nil
	}
	failure := &Error{Permission: permission, cause: withoutURL(err)}
	why := failure.cause.Error()
	if answer, ok := errors.AsType[*gh.ErrorResponse](err); ok {
		failure.Status, failure.Said = answer.Response.StatusCode, c.quote(answer)
		var advice string
		advice, failure.cause = c.advise(failure.Status, permission)
		why = strings.TrimSpace(fmt.Sprintf("GitHub answered %d %s", failure.Status, failure.Said)) + advice
	}
	failure.text = c.redact(fmt.Sprintf("cannot %s in %s: %s", fmt.Sprintf(doing, args...), c.Repo(), why))
	return failure
}

func (c *Client) advise(status int, permission string) (advice string, cause error) {
	access := fmt.Sprintf("that the token can see the repository and has the permission %q", permission)
	if c.token == "" {
		access = fmt.Sprintf("that GITHUB_TOKEN or GH_TOKEN is set to a token with the permission %q", permission)
	}
	switch status {
	case http.StatusUnauthorized:
		return "; set GITHUB_TOKEN or GH_TOKEN to a valid token for " + c.api.BaseURL.Host, ErrUnauthorized
	case http.StatusForbidden:
		return "; check " + access, ErrForbidden
	case http.StatusNotFound:
		return "; check the name, and " + access, ErrNotFound
	case http.StatusGone:
		return "", ErrGone
	default:
		return "", nil
	}
}

// quote gives GitHub's message on one short line.
func (c *Client) quote(answer *gh.ErrorResponse) string {
	said := answer.Message + " " + strings.Join(list.Map(answer.Errors, func(detail gh.Error) string { return detail.Message }), " ")
	runes := []rune(c.redact(strings.Join(strings.Fields(said), " ")))
	return string(runes[:min(len(runes), 300)])
}

// redact guards against a proxy that echoes the request. A very short token is
// a placeholder, and hiding it would garble every word that holds its letters.
func (c *Client) redact(text string) string {
	if len(c.token) < 8 {
		return text
	}
	return strings.ReplaceAll(text, c.token, "***")
}

// withoutURL drops the address that net/http adds, which may be a signed link.
func withoutURL(err error) error {
	for {
		wrapped, ok := errors.AsType[*url.Error](err)
		if !ok {
			return err
		}
		err = wrapped.Err
	}
}
