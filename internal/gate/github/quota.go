package github

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"time"
)

// QuotaError is a rate limit that outlasts the client's patience.
type QuotaError struct{ Reset time.Time }

func (e *QuotaError) Error() string {
	return fmt.Sprintf("%v; try again in %s", ErrRateLimited, time.Until(e.Reset).Round(time.Second))
}

func (*QuotaError) Unwrap() error { return ErrRateLimited }

type fromReserve struct{}

// FromReserve marks the calls that may spend the requests which Options.Reserve keeps back.
func FromReserve(ctx context.Context) context.Context {
	return context.WithValue(ctx, fromReserve{}, true)
}

// rationing stops reading while there is still enough of the quota to post.
type rationing struct {
	next     http.RoundTripper
	reserve  int
	patience Patience
	progress func(string, ...any)

	mu sync.Mutex
	// remaining is as of the newest answer, and says nothing after reset.
	remaining, inFlight int
	reset               time.Time
}

func (r *rationing) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	// A conditional request is nearly always answered for free.
	exempt := ctx.Value(fromReserve{}) != nil || request.Header.Get("If-None-Match") != ""
	for wait := r.take(exempt); wait > 0; wait = r.take(exempt) {
		if !r.patience.outlasts(wait) {
			return nil, &QuotaError{time.Now().Add(wait)}
		}
		r.progress("GitHub's quota is nearly spent; waiting %s for it to reset", wait.Round(time.Second))
		if err := Sleep(ctx, wait); err != nil {
			return nil, err
		}
	}
	response, err := r.next.RoundTrip(request)
	r.settle(response)
	return response, err
}

// take counts a request in, or says how long it must wait.
func (r *rationing) take(exempt bool) time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()
	if wait := time.Until(r.reset); !exempt && wait > 0 && r.remaining-r.inFlight <= r.reserve {
		return wait
	}
	r.inFlight++
	return 0
}

func (r *rationing) settle(response *http.Response) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.inFlight--
	if response == nil {
		return
	}
	remaining, err := strconv.Atoi(response.Header.Get("X-Ratelimit-Remaining"))
	wait, known := untilReset(response.Header)
	if err != nil || !known {
		return
	}
	reset := time.Now().Add(wait)
	if reset.Sub(r.reset).Abs() < time.Minute && time.Now().Before(r.reset) {
		// Answers overtake each other.
		remaining = min(remaining, r.remaining)
	}
	r.remaining, r.reset = remaining, reset
}

func untilReset(header http.Header) (wait time.Duration, known bool) {
	reset, err := strconv.ParseInt(header.Get("X-Ratelimit-Reset"), 10, 64)
	return max(time.Unix(reset, 0).Sub(serverTime(header)), 0), err == nil
}

// serverTime is the clock that set the reset time. This machine's may differ.
func serverTime(header http.Header) time.Time {
	if now, err := http.ParseTime(header.Get("Date")); err == nil {
		return now
	}
	return time.Now()
}
