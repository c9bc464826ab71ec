package fakehub

import (
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

// Request is a request that the Hub received.
type Request struct {
	// N counts the requests to both hosts from 1.
	N           int
	Method, URI string
	Body        string
	// Storage is set for the second host, which serves logs and artifacts.
	Storage bool
	// Authorized is set when the request carried a token.
	Authorized bool
	// Status is 0 until an answer is made.
	Status int
}

// String is "GET /repos/octo/demo/pulls/7".
func (r Request) String() string { return r.Method + " " + r.URI }

// Matches reports whether every word of pattern occurs in String: "POST /comments".
func (r Request) Matches(pattern string) bool {
	return !slices.ContainsFunc(strings.Fields(pattern), func(word string) bool { return !strings.Contains(r.String(), word) })
}

// Requests returns the requests that match a pattern. The empty one matches all.
func (h *Hub) Requests(pattern string) []Request {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(h.requests), func(r Request) bool { return !r.Matches(pattern) })
}

// Writes returns every request that was not a read, refused ones included.
func (h *Hub) Writes() []Request {
	return slices.DeleteFunc(h.Requests(""), func(r Request) bool { return r.Method == http.MethodGet })
}

// Quota returns the number of requests that GitHub would have counted.
func (h *Hub) Quota() int {
	return len(slices.DeleteFunc(h.Requests(""), func(r Request) bool { return r.Storage || r.Status == http.StatusNotModified }))
}

// Fault is a way for one request to go wrong.
type Fault string

// The faults. Under CutBody and LostAnswer a write takes effect.
const (
	NoFault         Fault = ""
	ServerError     Fault = "502"
	TooManyRequests Fault = "429"
	// PrimaryLimit is a spent quota that resets at once, and QuotaSpent in an hour.
	PrimaryLimit Fault = "primary rate limit"
	QuotaSpent   Fault = "quota spent"
	// SecondaryLimit has no Retry-After, so a client waits for a minute.
	SecondaryLimit Fault = "secondary rate limit"
	Forbidden      Fault = "403"
	NotFound       Fault = "404"
	Reset          Fault = "reset"
	// ErrorPage is a proxy's page of HTML, with status 200.
	ErrorPage Fault = "error page"
	// Stall never answers.
	Stall      Fault = "stall"
	CutBody    Fault = "cut body"
	LostAnswer Fault = "lost answer"
)

// Intercept calls hook before each request is answered, from many goroutines.
// The hook may change the Hub, and may return a fault.
func (h *Hub) Intercept(hook func(Request) Fault) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.hooks = append(h.hooks, hook)
}

// Always is the number of times for a fault that never lets up.
const Always = -1

// Fail gives a fault to the next so many requests that match a pattern.
func (h *Hub) Fail(pattern string, fault Fault, times int) {
	var seen atomic.Int64
	h.Intercept(func(r Request) Fault {
		if r.Matches(pattern) && (times == Always || seen.Add(1) <= int64(times)) {
			return fault
		}
		return NoFault
	})
}

// Before calls do, which may change the Hub, ahead of the nth request that
// matches a pattern.
func (h *Hub) Before(pattern string, nth int, do func()) {
	var seen atomic.Int64
	h.Intercept(func(r Request) Fault {
		if r.Matches(pattern) && seen.Add(1) == int64(nth) {
			do()
		}
		return NoFault
	})
}

// answer returns what the fault sends in place of the real answer, if anything.
func (f Fault) answer() (a answer, replaces bool) {
	spent := func(reset time.Time) answer {
		return (&RateLimit{Reset: reset}).stamp(refusal(http.StatusForbidden, "API rate limit exceeded for installation"))
	}
	switch f {
	case ServerError:
		return answer{status: http.StatusBadGateway, body: []byte("<html><h1>502 Bad Gateway</h1></html>")}, true
	case ErrorPage:
		return answer{status: http.StatusOK, body: []byte("<!DOCTYPE html>\n<html><h1>We could not respond in time</h1></html>")}, true
	case TooManyRequests:
		a = refusal(http.StatusTooManyRequests, "Too many requests")
		a.header.Set("Retry-After", "0")
		return a, true
	case PrimaryLimit:
		return spent(time.Now()), true
	case QuotaSpent:
		return spent(time.Now().Add(time.Hour)), true
	case SecondaryLimit:
		return refusal(http.StatusForbidden, "You have exceeded a secondary rate limit."), true
	case Forbidden:
		return forbidden(), true
	case NotFound:
		return notFound(), true
	default:
		return answer{}, f == Reset || f == Stall
	}
}
