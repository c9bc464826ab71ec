package github

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

// Patience bounds how long the client puts up with faults.
type Patience struct {
	// Retries is how often one request is repeated.
	Retries int
	// Backoff is the wait before the first repeat. It doubles each time, up to maxBackoff.
	Backoff time.Duration
	// Stall is how long a request may go without a byte.
	Stall time.Duration
	// RateLimit is the wait for a rate limit that names none. A limit that asks
	// for more than twice as long is an error at once, unless it ends before Until.
	RateLimit time.Duration
	Until     time.Time
}

// DefaultPatience waits a minute for a rate limit, as GitHub asks.
var DefaultPatience = Patience{Retries: 4, Backoff: 500 * time.Millisecond, Stall: 20 * time.Second, RateLimit: time.Minute}

// Unattended is the patience of a gate that nobody will start again: over two
// minutes for a fault, and for the quota as long as the job can last.
func Unattended(lasts time.Duration) Patience {
	p := DefaultPatience
	p.Retries, p.Until = 12, time.Now().Add(lasts)
	return p
}

const maxBackoff = 16 * time.Second

func (p Patience) pause(attempt int) time.Duration { return min(p.Backoff<<attempt, maxBackoff) }

// outlasts reports whether a rate limit of this length is waited for.
func (p Patience) outlasts(wait time.Duration) bool {
	return wait <= max(2*p.RateLimit, time.Until(p.Until))
}

// unrepeatable marks the context of a request that is not sent again after a
// fault, such as a write that must not take effect twice.
type unrepeatable struct{}

func retrying(next http.RoundTripper, patience Patience, progress func(string, ...any)) http.RoundTripper {
	return &retryablehttp.RoundTripper{Client: &retryablehttp.Client{
		HTTPClient: &http.Client{
			Transport:     next,
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		RetryMax:   patience.Retries,
		CheckRetry: patience.shouldRetry,
		Backoff: func(_, _ time.Duration, attempt int, response *http.Response) time.Duration {
			wait, limited := patience.rateLimitWait(response)
			if limited {
				progress("GitHub's rate limit is reached; trying again in %s", wait.Round(time.Second))
			}
			return max(wait, patience.pause(attempt))
		},
		ErrorHandler: func(response *http.Response, err error, _ int) (*http.Response, error) {
			if wait, limited := patience.rateLimitWait(response); limited {
				return nil, &QuotaError{time.Now().Add(wait)}
			}
			if err != nil {
				return nil, err
			}
			return response, nil
		},
	}}
}

func (p Patience) shouldRetry(ctx context.Context, response *http.Response, err error) (bool, error) {
	if ctx.Err() != nil {
		return false, ctx.Err()
	}
	// A rate limit refuses a request before it takes effect, so any may be repeated.
	if wait, limited := p.rateLimitWait(response); limited {
		return p.outlasts(wait), ErrRateLimited
	}
	if err == nil {
		// go-github would refuse to send once this reaches 0, where the client waits.
		response.Header.Del("X-Ratelimit-Reset")
	}
	passing := err == nil && passingStatus(response.StatusCode) || err != nil && passingError(err)
	return passing && ctx.Value(unrepeatable{}) == nil, nil
}

func passingStatus(status int) bool {
	return status >= http.StatusInternalServerError && status != http.StatusNotImplemented ||
		status == http.StatusRequestTimeout || status == http.StatusTooManyRequests
}

func passingError(err error) bool {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return !untrusted && !errors.Is(err, ErrTooLarge) && !errors.Is(err, ErrRateLimited)
}

// rateLimitWait tells a rate limit from a plain refusal, and says how long it lasts.
func (p Patience) rateLimitWait(response *http.Response) (wait time.Duration, limited bool) {
	if response == nil || response.StatusCode != http.StatusForbidden && response.StatusCode != http.StatusTooManyRequests {
		return 0, false
	}
	header := response.Header
	if seconds, err := strconv.ParseInt(header.Get("Retry-After"), 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if at, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return at.Sub(serverTime(header)), true
	}
	spent := header.Get("X-Ratelimit-Remaining") == "0"
	if wait, known := untilReset(header); known && spent {
		return wait, true
	}
	body := bytes.ToLower(bodyOf(response))
	named := bytes.Contains(body, []byte("rate limit")) || bytes.Contains(body, []byte("abuse detection"))
	if spent || named || response.StatusCode == http.StatusTooManyRequests {
		return p.RateLimit, true
	}
	return 0, false
}

// again repeats try while it says that its error may pass, within the bounds.
func (p Patience) again(ctx context.Context, try func() (passing bool, err error)) error {
	for attempt := 0; ; attempt++ {
		passing, err := try()
		if err == nil || !passing || attempt == p.Retries {
			return err
		}
		if err := Sleep(ctx, p.pause(attempt)); err != nil {
			return err
		}
	}
}

// Sleep waits between two requests, unless the context ends first.
func Sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pause):
		return nil
	}
}
