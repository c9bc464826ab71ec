package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

const latency = 50 * time.Millisecond

// benchAPI checks a pull request whose one workflow is a matrix of 100 jobs,
// in the worst case: the run's zip is missing, so each log is fetched by itself.
func benchAPI(b *bench) error {
	const legs, testsPerLeg = 100, 40
	output := fmt.Sprintf("===== test session starts =====\ncollected %d items\n\ntests/test_cart.py %s [100%%]\n\n===== %[1]d passed in 0.52s =====\n",
		testsPerLeg, strings.Repeat(".", testsPerLeg))
	var jobs []fakehub.Job
	for leg := range legs {
		jobs = append(jobs, fakehub.ScriptJob(fmt.Sprintf("test (%d)", leg), "pytest", output))
	}
	hub := fakehub.New()
	hub.Latency, hub.NoRunLogs = latency, true
	hub.Push("main", fakehub.Files{
		".github/workflows/ci.yml": "jobs: {test: {steps: [run: pytest]}}",
		"cart.py":                  "TOTAL = 1\n",
		"tests/test_cart.py":       "def test_total():\n    assert total()\n",
	})
	head := hub.Push("fix", fakehub.Files{"cart.py": "TOTAL = 2\n"})
	pull := hub.OpenPull(fakehub.Pull{Branch: "fix"})
	hub.AddRun(fakehub.Run{SHA: head, Jobs: jobs})
	apiURL, stop, err := hub.Listen()
	if err != nil {
		return err
	}
	defer stop()

	check, err := b.measure(process{
		name: "greenproof: check of a 100-job matrix",
		argv: []string{b.greenproof, "check", "--repo", fakehub.Repo, "--pr", fmt.Sprint(pull.Number), "--format", "json"},
		env:  hub.Env(apiURL),
		want: fmt.Sprintf(`"passed": %d,`, legs*testsPerLeg),
	})
	if err != nil {
		return err
	}
	// A log takes two requests, of which the one to the storage host costs no quota.
	serial := latency * time.Duration(len(hub.Requests(""))/b.runs)
	b.atMost("100-job matrix: API requests", float64(hub.Quota())/float64(b.runs), 120)
	b.atMost("100-job matrix at 50 ms a request: wall time over serial time", check.wall.Seconds()/serial.Seconds(), 0.2)
	return nil
}
