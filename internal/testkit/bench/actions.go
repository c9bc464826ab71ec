package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/gate/workflow"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

// payload is a JSON object in an event.
type payload = map[string]any

const gateFile = workflow.Dir + "/greenproof.yml"

// gateWorkflow is the workflow that init writes, and the README shows.
type gateWorkflow struct {
	On   workflow.Triggers
	Jobs struct {
		Gate struct {
			If, Concurrency string
			Steps           []struct{ With map[string]string }
		}
	}
}

// actions plays GitHub Actions for the gate's workflow: it delivers events, starts
// the job where the triggers and its condition say so, and queues it by its concurrency group.
type actions struct {
	*fakehub.Hub
	bench    *bench
	apiURL   string
	workflow gateWorkflow
	lastRun  int
	// queued holds the jobs that have yet to run, each with its environment.
	queued []queuedJob
	// costs holds the requests of each job that ran.
	costs []int
}

type queuedJob struct {
	group string
	env   []string
	event payload
}

// deliver queues the gate's job for an event, unless it does not start. A group
// holds one running job and one waiting job, which a newer one replaces.
func (a *actions) deliver(name string, event payload) error {
	filters, listens := a.workflow.On[name]
	run, _ := event["workflow_run"].(payload)
	if !listens || !slices.Contains(filters.Types, asText(event["action"])) || run != nil && !a.workflow.On.Follows(asText(run["name"])) {
		return nil
	}
	a.lastRun++
	c := contexts{"github": payload{"event_name": name, "event": event, "repository": fakehub.Repo, "actor": fakehub.Contributor, "run_id": a.lastRun}}
	gate := a.workflow.Jobs.Gate
	if starts, err := c.holds(gate.If); !starts || err != nil {
		return err
	}
	job := queuedJob{event: event, env: []string{
		"GITHUB_EVENT_NAME=" + name, fmt.Sprint("GITHUB_RUN_ID=", a.lastRun), "GITHUB_JOB=gate", "GITHUB_SERVER_URL=" + fakehub.WebURL,
		"GITHUB_WORKFLOW_REF=" + fakehub.Repo + "/" + gateFile + "@refs/heads/main",
	}}
	var err error
	if job.group, err = c.expand(gate.Concurrency); err != nil {
		return err
	}
	for input, text := range gate.Steps[0].With {
		value, err := c.expand(text)
		if err != nil {
			return err
		}
		job.env = append(job.env, "INPUT_"+strings.ToUpper(input)+"="+value)
	}
	inGroup := func(q queuedJob) bool { return q.group == job.group }
	if first := slices.IndexFunc(a.queued, inGroup); first >= 0 {
		a.queued = append(a.queued[:first+1], slices.DeleteFunc(a.queued[first+1:], inGroup)...)
	}
	a.queued = append(a.queued, job)
	return nil
}

// drain runs the queued jobs to their ends.
func (a *actions) drain() error {
	for _, job := range a.queued {
		file := func(name string) string { return filepath.Join(a.bench.dir, name) }
		event, err := json.Marshal(job.event)
		if err = errors.Join(err, os.WriteFile(file("event.json"), event, 0o644)); err != nil {
			return err
		}
		cmd := exec.Command(a.bench.greenproof, "action")
		cmd.Env = slices.Concat(a.Env(a.apiURL), job.env, []string{
			"GITHUB_EVENT_PATH=" + file("event.json"), "GITHUB_OUTPUT=" + file("output"), "GITHUB_STEP_SUMMARY=" + file("summary"), "RUNNER_TEMP=" + a.bench.dir,
		})
		before := a.Quota()
		if output, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("the gate's job failed: %w\n%.2000s", err, output)
		}
		a.costs = append(a.costs, a.Quota()-before)
	}
	a.queued = nil
	return nil
}

func pullEvent(action string, pull *fakehub.Pull, sha string) payload {
	return payload{"action": action, "pull_request": payload{
		"number": pull.Number, "head": payload{"sha": sha, "repo": payload{"full_name": fakehub.Repo}},
	}}
}

func runEvent(action string, run *fakehub.Run) payload {
	return payload{"action": action, "workflow_run": payload{"id": int(run.ID), "name": run.Name, "run_attempt": 1, "status": action, "head_sha": run.SHA}}
}
