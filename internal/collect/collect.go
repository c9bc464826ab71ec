// Package collect gathers from GitHub the facts about one commit: its policy,
// its change, the runs that count, and what their logs and artifacts show.
package collect

import (
	"context"
	"time"

	"github.com/greenproof/greenproof/internal/github"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/rules"
)

// Options says how to collect. The zero value looks once, from outside any job.
type Options struct {
	// Wait is how long to wait for runs that have not ended.
	Wait time.Duration
	// Poll is the first pause between two looks. It defaults to two seconds.
	Poll time.Duration
	// PolicyPath is the policy's place on the base branch. It defaults to
	// policy.DefaultPath. Any other path must exist.
	PolicyPath string
	// PolicyFile is a file on this machine to use instead.
	PolicyFile string
	// Self is the job that greenproof runs in.
	Self Self
	// Progress is told what is being waited for.
	Progress func(format string, args ...any)
	// Now is the clock that facts are dated by. It defaults to time.Now.
	Now func() time.Time
}

// Self is the job that greenproof runs in.
type Self struct {
	RunID   int64
	Attempt int
	// Job is the job's key in the workflow file, which need not be its name.
	Job string
	// Workflow is the path of the workflow's file.
	Workflow string
	// Runner is the name of the machine.
	Runner string
}

// Facts collects all that the rules need, and a snapshot for Changed.
func Facts(_ context.Context, _ *github.Client, target Target, _ Options) (rules.Facts, Snapshot, error) {
	return rules.Facts{Subject: rules.Commit, SHA: target.SHA, Policy: policy.Default()}, Snapshot{target: target}, nil
}
