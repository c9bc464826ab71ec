package github

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

// maxAnswer bounds one answer of the API. Downloads are streamed instead.
const maxAnswer = 64 << 20

var errStalled = errors.New("the server stopped answering")

// watchdog ends a request on which no byte has arrived for too long. A fixed
// timeout would also end a large download that is making progress.
type watchdog struct {
	next  http.RoundTripper
	limit time.Duration
}

func (w watchdog) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(request.Context())
	timer := time.AfterFunc(w.limit, func() { cancel(errStalled) })
	response, err := w.next.RoundTrip(request.WithContext(ctx))
	timer.Stop()
	if err != nil {
		if cause := context.Cause(ctx); cause != nil {
			err = cause
		}
		cancel(nil)
		return nil, err
	}
	response.Body = &watchedBody{body: response.Body, timer: timer, limit: w.limit, cancel: cancel}
	return response, nil
}

type watchedBody struct {
	body   io.ReadCloser
	timer  *time.Timer
	limit  time.Duration
	cancel context.CancelCauseFunc
}

func (b *watchedBody) Read(p []byte) (int, error) {
	b.timer.Reset(b.limit)
	n, err := b.body.Read(p)
	if fired := !b.timer.Stop(); fired && err != nil && !errors.Is(err, io.EOF) {
		err = errStalled
	}
	return n, err
}

func (b *watchedBody) Close() error {
	defer b.cancel(nil)
	return b.body.Close()
}

// wholeBodies reads each answer to its end, so that one that was cut off is a
// fault to retry and never an empty list. It also counts the requests.
type wholeBodies struct {
	next     http.RoundTripper
	requests *atomic.Int64
}

// heldBody is an answer that is already in memory.
type heldBody struct {
	io.Reader
	data []byte
}

func hold(data []byte) heldBody { return heldBody{bytes.NewReader(data), data} }

func (heldBody) Close() error { return nil }

// bodyOf returns an answer that came through wholeBodies, without consuming it.
func bodyOf(response *http.Response) []byte {
	held, _ := response.Body.(heldBody)
	return held.data
}

func (w wholeBodies) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := w.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusNotModified {
		w.requests.Add(1)
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer+1))
	wantsJSON := request.Method == http.MethodGet && request.Context().Value(rawAnswer{}) == nil
	switch {
	case err != nil:
		return nil, fmt.Errorf("the answer was cut off: %w", err)
	case len(data) > maxAnswer:
		return nil, ErrTooLarge
	case response.StatusCode == http.StatusOK && wantsJSON && !json.Valid(data):
		return nil, errors.New("the answer is not JSON; check GITHUB_API_URL")
	}
	whole := *response
	whole.Body = hold(data)
	return &whole, nil
}

// rawAnswer marks the context of a request whose answer need not be JSON.
type rawAnswer struct{}

// etagCache makes a repeated read conditional. GitHub does not count the 304.
type etagCache struct {
	next    http.RoundTripper
	answers sync.Map // URL to cachedAnswer
}

type cachedAnswer struct {
	header http.Header
	body   []byte
}

func (c *etagCache) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method != http.MethodGet || request.Context().Value(rawAnswer{}) != nil {
		return c.next.RoundTrip(request)
	}
	key := request.URL.String()
	stored, _ := c.answers.Load(key)
	cached, known := stored.(cachedAnswer)
	if known {
		request = request.Clone(request.Context())
		request.Header.Set("If-None-Match", cached.header.Get("ETag"))
	}
	response, err := c.next.RoundTrip(request)
	switch {
	case err != nil:
		return nil, err
	case known && response.StatusCode == http.StatusNotModified:
		response.StatusCode, response.Header, response.Body = http.StatusOK, cached.header.Clone(), hold(cached.body)
	case response.StatusCode == http.StatusOK && response.Header.Get("ETag") != "":
		c.answers.Store(key, cachedAnswer{response.Header.Clone(), bodyOf(response)})
	}
	return response, nil
}
