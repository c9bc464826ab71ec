// Package demo runs the real gate over a recorded pull request.
//
// Each archive in scenes/ starts with a title and a story. Its files are
// GitHub's answers, named by the address that was asked for. The package's
// test records them.
package demo

import (
	"bytes"
	"context"
	"embed"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/greenproof/greenproof/internal/gate"
	"github.com/greenproof/greenproof/internal/gate/collect"
	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/report"
)

//go:embed scenes
var scenes embed.FS

// The pull request that the scenes are about.
const (
	repo = "octo/demo"
	pull = 7
)

// Scene is one commit of the pull request, and the gate's verdict on it.
type Scene struct {
	Title, Story string
	Report       report.Report
}

// Play judges each recorded commit in turn.
func Play(ctx context.Context) ([]Scene, error) {
	entries, err := scenes.ReadDir("scenes")
	if err != nil {
		return nil, err
	}
	var played []Scene
	for _, entry := range entries {
		data, err := scenes.ReadFile("scenes/" + entry.Name())
		if err != nil {
			return nil, err
		}
		archive := txtar.Parse(data)
		verdict, err := judge(ctx, answers(archive.Files))
		if err != nil {
			return nil, err
		}
		title, story, _ := strings.Cut(strings.TrimSpace(string(archive.Comment)), "\n")
		played = append(played, Scene{Title: title, Story: story, Report: verdict})
	}
	return played, nil
}

func judge(ctx context.Context, network http.RoundTripper) (report.Report, error) {
	client, err := github.New(github.Options{Repo: repo, APIURL: "http://127.0.0.1:1", Transport: network})
	if err != nil {
		return report.Report{}, err
	}
	result, err := gate.Run(ctx, client, collect.Request{Pull: pull}, gate.Options{})
	return result.Report, err
}

// answers stands in for the network. What was not recorded does not exist.
type answers []txtar.File

func (a answers) RoundTrip(request *http.Request) (*http.Response, error) {
	response := &http.Response{Header: http.Header{"Etag": {"recorded"}}, Body: http.NoBody, Request: request}
	i := slices.IndexFunc(a, func(f txtar.File) bool { return f.Name == request.URL.RequestURI() })
	switch {
	case i < 0:
		response.StatusCode = http.StatusNotFound
	case request.Header.Get("If-None-Match") != "":
		response.StatusCode = http.StatusNotModified
	default:
		response.StatusCode, response.Body = http.StatusOK, io.NopCloser(bytes.NewReader(a[i].Data))
	}
	return response, nil
}
