package fakehub

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"maps"
	"net"
	"net/http"
	"strconv"
	"time"
)

const storageHost = "127.0.0.1:2"

// ServeHTTP answers as the API's host.
func (h *Hub) ServeHTTP(w http.ResponseWriter, r *http.Request) { h.serve(w, r, false) }

func (h *Hub) serve(w http.ResponseWriter, r *http.Request, storage bool) {
	a, cut := h.exchange(r, storage)
	if a.status == 0 {
		panic(http.ErrAbortHandler)
	}
	if !cut {
		a.send(w)
		return
	}
	w.Header().Set("Content-Length", strconv.Itoa(2*len(a.body)+1))
	a.send(w)
	// The connection is dropped whether or not the flush works.
	_ = http.NewResponseController(w).Flush()
	panic(http.ErrAbortHandler)
}

// RoundTrip answers for both hosts without a network.
func (h *Hub) RoundTrip(r *http.Request) (*http.Response, error) {
	a, cut := h.exchange(r.Clone(r.Context()), r.URL.Host == storageHost)
	if a.status == 0 {
		return nil, cmp.Or(r.Context().Err(), errors.New("connection reset by peer"))
	}
	var body io.Reader = bytes.NewReader(a.body)
	if cut {
		body = io.MultiReader(body, brokenReader{})
	}
	header := http.Header{}
	maps.Copy(header, a.header)
	return &http.Response{StatusCode: a.status, Header: header, Body: io.NopCloser(body), Request: r}, nil
}

type brokenReader struct{}

func (brokenReader) Read([]byte) (int, error) { return 0, io.ErrUnexpectedEOF }

// exchange records a request and answers it. A status of 0 means no answer at all.
func (h *Hub) exchange(r *http.Request, storage bool) (a answer, cut bool) {
	request := Request{Method: r.Method, URI: r.URL.RequestURI(), Storage: storage, Authorized: r.Header.Get("Authorization") != ""}
	if r.Body != nil {
		body, err := io.ReadAll(r.Body)
		if errors.Join(err, r.Body.Close()) != nil {
			return answer{}, false
		}
		request.Body, r.Body = string(body), io.NopCloser(bytes.NewReader(body))
	}
	h.mu.Lock()
	request.N = len(h.requests) + 1
	h.requests = append(h.requests, request)
	hooks, latency := h.hooks, h.Latency
	h.mu.Unlock()

	fault := NoFault
	for _, hook := range hooks {
		fault = cmp.Or(fault, hook(request))
	}
	time.Sleep(latency)
	if fault == Stall {
		<-r.Context().Done()
	}

	h.mu.Lock()
	defer h.mu.Unlock()
	a, replaced := fault.answer()
	switch {
	case replaced:
	case storage:
		a = h.stored(r)
	default:
		a = h.Limit.apply(func() answer { return h.api(r) })
	}
	h.requests[request.N-1].Status = a.status
	switch fault {
	case LostAnswer:
		return answer{}, false
	case CutBody:
		a.body = a.body[:len(a.body)/2]
	default:
	}
	return a, fault == CutBody
}

func (a answer) send(w http.ResponseWriter) {
	maps.Copy(w.Header(), a.header)
	w.WriteHeader(a.status)
	// A client that hung up needs no answer.
	_, _ = w.Write(a.body)
	if a.rest != nil {
		_, _ = io.Copy(w, a.rest)
	}
}

// recorder keeps what a handler writes.
type recorder struct{ answer }

func newRecorder() *recorder { return &recorder{answer{header: http.Header{}}} }

func (r *recorder) Header() http.Header    { return r.header }
func (r *recorder) WriteHeader(status int) { r.status = status }

func (r *recorder) Write(p []byte) (int, error) {
	r.body = append(r.body, p...)
	return len(p), nil
}

// Listen serves the API and its storage on two loopback ports until stop is called.
func (h *Hub) Listen() (apiURL string, stop func(), err error) {
	apiURL, stopAPI, err := listen(h)
	if err != nil {
		return "", nil, err
	}
	storageURL, stopStorage, err := listen(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { h.serve(w, r, true) }))
	if err != nil {
		stopAPI()
		return "", nil, err
	}
	h.Edit(func() { h.storageURL = storageURL })
	return apiURL, func() { stopAPI(); stopStorage() }, nil
}

func listen(handler http.Handler) (url string, stop func(), err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
	// Serve ends only when stop closes the server, and by then nobody is listening for errors.
	go func() { _ = server.Serve(listener) }()
	return "http://" + listener.Addr().String(), func() { _ = server.Close() }, nil
}
