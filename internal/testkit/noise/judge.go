package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"

	"github.com/greenproof/greenproof/internal/cli"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

const workflow = ".github/workflows/noise.yml"

// judge asks the gate about head, as a pull request on base. One workflow runs the command, and the project's own are disabled.
func judge(base, head commit, command string) (report.Report, error) {
	command = cmp.Or(command, "./run-tests")
	hub := fakehub.New()
	hub.Push("main", fakehub.Files{"README.md": fakehub.Removed, workflow: fmt.Sprintf("on: [push, pull_request]\njobs: {test: {steps: [run: %q]}}", command)})
	baseSHA := hub.Push("main", base.files)
	changed := maps.Clone(head.files)
	for name := range base.files {
		if _, kept := head.files[name]; !kept {
			changed[name] = fakehub.Removed
		}
	}
	for name := range changed {
		if path.Dir(name) != path.Dir(workflow) {
			continue
		}
		hub.Disabled = append(hub.Disabled, path.Base(name))
		// A workflow that the default branch lacks cannot be disabled.
		if _, old := base.files[name]; !old {
			delete(changed, name)
		}
	}
	headSHA := hub.Push("change", changed)
	pull := hub.OpenPull(fakehub.Pull{Branch: "change"})
	hub.AddRun(fakehub.Run{SHA: baseSHA, Workflow: path.Base(workflow), Event: "push", Jobs: []fakehub.Job{fakehub.ScriptJob("test", command, base.Output)}})
	hub.AddRun(fakehub.Run{SHA: headSHA, Workflow: path.Base(workflow), Jobs: []fakehub.Job{fakehub.ScriptJob("test", command, head.Output)}})
	apiURL, stop, err := hub.Listen()
	if err != nil {
		return report.Report{}, err
	}
	defer stop()

	env := map[string]string{"GITHUB_API_URL": apiURL, "GITHUB_TOKEN": fakehub.Token}
	var out, stderr bytes.Buffer
	cli.Main([]string{"check", "--repo", fakehub.Repo, "--pr", fmt.Sprint(pull.Number), "--format", "json"},
		cli.Process{Stdout: &out, Stderr: &stderr, Getenv: func(name string) string { return env[name] }})
	var r report.Report
	if json.Unmarshal(out.Bytes(), &r) != nil || r.Verdict == report.Pending {
		return r, fmt.Errorf("no verdict: %s%s", &stderr, &out)
	}
	return r, nil
}
