// Package demo runs the real gate over a recorded pull request, which a fake
// GitHub serves from memory.
//
// The logs in recording/ are what turbo and vitest printed. Each txtar archive
// holds the files of one commit, and incident.txtar starts with the description.
package demo

import (
	"context"
	"embed"
	"errors"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/greenproof/greenproof/internal/gate"
	"github.com/greenproof/greenproof/internal/gate/collect"
	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

//go:embed recording
var recording embed.FS

const branch = "claude/archive-todos"

// Scene is one commit of the pull request, and the gate's verdict on it.
type Scene struct {
	Title, Story string
	Report       report.Report
}

// Play pushes each recorded commit in turn and judges it.
func Play(ctx context.Context) ([]Scene, error) {
	hub := fakehub.New()
	base, err := recording.ReadFile("recording/base.txtar")
	if err != nil {
		return nil, err
	}
	hub.Push(fakehub.DefaultBranch, filesOf(txtar.Parse(base)))

	stage := stage{hub: hub}
	incident, err := stage.push(ctx, "incident", "pnpm test 2>&1 | tail -60")
	if err != nil {
		return nil, err
	}
	repaired, err := stage.push(ctx, "repaired", "pnpm test")
	return []Scene{{
		Title: "The incident",
		Story: "An agent changes three packages and writes \"All tests pass.\"\n" +
			"CI ran `pnpm test 2>&1 | tail -60`, and the job is green.",
		Report: incident,
	}, {
		Title:  "The repair",
		Story:  "The next commit fixes the failing test and drops the pipe.",
		Report: repaired,
	}}, err
}

type stage struct {
	hub  *fakehub.Hub
	pull *fakehub.Pull
}

// push adds a recorded commit with its green job, and judges it.
func (s *stage) push(ctx context.Context, name, script string) (report.Report, error) {
	archive, archiveErr := recording.ReadFile("recording/" + name + ".txtar")
	log, logErr := recording.ReadFile("recording/" + name + ".log")
	client, clientErr := github.New(github.Options{Repo: fakehub.Repo, Token: fakehub.Token, APIURL: fakehub.APIURL, Transport: s.hub})
	if err := errors.Join(archiveErr, logErr, clientErr); err != nil {
		return report.Report{}, err
	}
	commit := txtar.Parse(archive)
	head := s.hub.Push(branch, filesOf(commit))
	if s.pull == nil {
		s.pull = s.hub.OpenPull(fakehub.Pull{Branch: branch, Author: "claude[bot]", Body: string(commit.Comment)})
	}
	s.hub.AddRun(fakehub.Run{SHA: head, Name: "CI", Jobs: []fakehub.Job{fakehub.ScriptJob("test", script, string(log))}})
	result, err := gate.Run(ctx, client, collect.Request{Pull: s.pull.Number}, gate.Options{})
	return result.Report, err
}

func filesOf(archive *txtar.Archive) fakehub.Files {
	files := fakehub.Files{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return files
}
