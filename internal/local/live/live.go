// Package live runs a policy's scenarios against the real application, and
// leaves a receipt for each scenario and backend.
package live

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/local/receipt"
	"github.com/greenproof/greenproof/internal/local/record"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/render"
	"github.com/greenproof/greenproof/internal/report"
)

// Runner runs trials in one checkout.
type Runner struct {
	Recorder record.Recorder
	// Root is the repository's root, where every command starts.
	Root string
	Env  []string
	// Interrupted is the signal that asked to stop, once one has.
	Interrupted string
}

// Result is a trial that has ended.
type Result struct {
	receipt.Scenario
	receipt.Live
	// Said is the end of what the step that settled the result printed.
	Said []string `json:"said,omitempty"`
	// LeftUnknown is set when the store could not be looked at after the clean-up.
	LeftUnknown bool   `json:"left_unknown,omitempty"`
	Receipt     string `json:"receipt"`
}

// Passed reports whether the marker was shown to be durable.
func (r Result) Passed() bool { return r.Result == string(evidence.LivePass) }

func (r Result) title() string {
	if r.Backend == "" {
		return r.Name
	}
	return r.Name + " on " + r.Backend
}

// Outline is the result for a person.
func (r Result) Outline() render.Outline {
	outline := render.Outline{Headline: r.Result + " " + r.title()}
	if r.Cause != "" {
		outline.Headline += ": " + r.Cause
	}
	add := func(format string, args ...any) { outline.Lines = append(outline.Lines, fmt.Sprintf(format, args...)) }
	for _, cited := range r.Cites {
		add("line %d, %s: %s", cited.Line, cited.Step, report.Code(cited.Text))
	}
	for _, line := range r.Said {
		add("printed: %s", report.Code(line))
	}
	for _, left := range r.Left {
		add("left: %s", left)
	}
	if len(r.Left) == 0 && r.LeftUnknown {
		add("left: not known, as `read` fails after the clean-up; give the scenario a `leftovers` command")
	} else if len(r.Left) == 0 {
		add("left: nothing")
	}
	add("receipt: %s", report.Code(r.Receipt))
	return outline
}

func (r *Runner) stopped() string {
	r.Interrupted = cmp.Or(r.Interrupted, r.Recorder.Signals.Pending())
	return r.Interrupted
}

// Run runs one trial. An error means that it left no whole receipt.
func (r *Runner) Run(ctx context.Context, definition policy.Trial) (Result, error) {
	spool, err := os.MkdirTemp("", "greenproof-live-")
	if err != nil {
		return Result{}, err
	}
	defer func() {
		if err := os.RemoveAll(spool); err != nil {
			r.Recorder.Tell("cannot remove the scratch folder: %v", err)
		}
	}()
	scratch := filepath.Join(spool, "greenproof-scratch")
	if err := os.Mkdir(scratch, 0o777); err != nil {
		return Result{}, err
	}
	command := record.Command{Argv: definition.Argv(), Dir: r.Root}
	command.Env = environment(append(slices.Clone(r.Env), "GREENPROOF_SCRATCH="+scratch, "GREENPROOF_BACKEND="+definition.Backend.Name), definition.Backend)
	scenario := receipt.Scenario{Name: definition.Name, Backend: definition.Backend.Name, Definition: definition.Digest(), Marker: newMarker()}
	recording, err := r.Recorder.Begin(ctx, receipt.Header{Kind: receipt.KindLive, Scenario: &scenario}, command)
	if err != nil {
		return Result{}, err
	}
	t := trial{
		Trial: definition, result: Result{Scenario: scenario}, transcript: &transcript{recording: recording},
		shell:   &shell{dir: r.Root, spool: spool, env: command.Env, timeout: definition.StepTimeout()},
		stopped: r.stopped, tell: r.Recorder.Tell,
	}
	t.run()
	// A signal that came during the clean-up keeps the next trial from starting.
	r.stopped()
	return r.finish(ctx, recording, t.result)
}

func (r *Runner) finish(ctx context.Context, recording *record.Recording, result Result) (Result, error) {
	const exitFail = 2
	end := receipt.End{Ended: time.Now().UTC(), Live: &result.Live}
	if !result.Passed() {
		end.Code, end.Interrupted = exitFail, r.Interrupted
	}
	if err := recording.NoteWrites(ctx, &end); err != nil {
		r.Recorder.Tell("cannot read the working tree after the scenario: %v", err)
	}
	path, err := r.Recorder.Finish(recording, end)
	if result.Receipt = path; recording.Repo != nil {
		if rel, inside := recording.Repo.Rel(path); inside {
			result.Receipt = rel
		}
	}
	return result, err
}

var reference = lazyre.New(`\$\{\w+\}`)

// environment adds a backend's variables. A bare $ stays, as passwords have it.
func environment(inherited []string, backend policy.Backend) []string {
	env, outer := slices.Clone(inherited), record.Command{Env: inherited}
	for _, name := range slices.Sorted(maps.Keys(backend.Env)) {
		env = append(env, name+"="+reference.ReplaceAllStringFunc(backend.Env[name], func(found string) string {
			return outer.Getenv(found[2 : len(found)-1])
		}))
	}
	return env
}
