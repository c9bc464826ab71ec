package github

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	gh "github.com/google/go-github/v66/github"
)

// DownloadLog streams a job's log to consume. When the stream breaks, consume
// is called again from the start, so it must keep only its last result.
func (c *Client) DownloadLog(ctx context.Context, job int64, consume func(io.Reader) error) error {
	err := c.download(ctx, fmt.Sprintf("repos/%s/actions/jobs/%d/logs", c.Repo(), job), consume)
	return c.explain(err, readActions, "download the log of job %d", job)
}

// DownloadRunLogs streams the zip of the logs of the jobs that one attempt ran.
// Each log can also be had on its own, so a fault is soon given up on.
func (c *Client) DownloadRunLogs(ctx context.Context, run int64, attempt int, consume func(io.Reader) error) error {
	path := fmt.Sprintf("repos/%s/actions/runs/%d/attempts/%d/logs", c.Repo(), run, attempt)
	_, err := c.downloadOnce(context.WithValue(ctx, unrepeatable{}, true), path, consume)
	return c.explain(err, readActions, "download the logs of run %d", run)
}

// DownloadArtifact streams an artifact, zipped or not, as DownloadLog does a log.
func (c *Client) DownloadArtifact(ctx context.Context, id int64, consume func(io.Reader) error) error {
	err := c.download(ctx, fmt.Sprintf("repos/%s/actions/artifacts/%d/zip", c.Repo(), id), consume)
	return c.explain(err, readActions, "download artifact %d", id)
}

// download asks for a new link on each try, because one lasts only a minute.
func (c *Client) download(ctx context.Context, path string, consume func(io.Reader) error) error {
	return c.patience.again(ctx, func() (bool, error) { return c.downloadOnce(ctx, path, consume) })
}

func (c *Client) downloadOnce(ctx context.Context, path string, consume func(io.Reader) error) (passing bool, err error) {
	request, err := c.api.NewRequest(http.MethodGet, path, nil)
	if err != nil {
		return false, err
	}
	response, err := c.authorized.Do(request.WithContext(context.WithValue(ctx, rawAnswer{}, true)))
	if err != nil {
		return false, err
	}
	defer response.Body.Close()
	if link, err := response.Location(); err == nil {
		return c.fetch(ctx, link.String(), consume)
	}
	if err := gh.CheckResponse(response); err != nil {
		return false, err
	}
	return false, consume(response.Body)
}

func (c *Client) fetch(ctx context.Context, link string, consume func(io.Reader) error) (passing bool, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, link, nil)
	if err != nil {
		return false, err
	}
	response, err := c.storage.Do(request)
	if err != nil {
		return passingError(err), err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK:
	case http.StatusNotFound, http.StatusGone:
		return false, &gh.ErrorResponse{Response: response}
	default:
		// A 403 here is a link that ran out, not a permission of the token.
		return true, fmt.Errorf("GitHub's storage answered %d", response.StatusCode)
	}
	body := &breakable{Reader: response.Body}
	err = consume(body)
	if body.broke != nil {
		return true, fmt.Errorf("the download was cut off: %w", body.broke)
	}
	return false, err
}

// breakable remembers a fault of the stream, which a reader may take for a short file.
type breakable struct {
	io.Reader
	broke error
}

func (b *breakable) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		b.broke = err
	}
	return n, err
}
