package verify

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/local/receipt"
	"github.com/greenproof/greenproof/internal/purpose/shell"
	"github.com/greenproof/greenproof/internal/report"
)

// Standing is a receipt, and what the verdict makes of it.
type Standing struct {
	ID      string `json:"id"`
	File    string `json:"file"`
	Kind    string `json:"kind"`
	Command string `json:"command"`
	// Dir is relative to the repository's root.
	Dir     string    `json:"dir"`
	Started time.Time `json:"started,omitzero"`
	Result  string    `json:"result"`
	Counts  bool      `json:"counts"`
	// Why is a clause that says why it counts or not.
	Why string `json:"why"`
}

// Line tells the standing to a person.
func (s Standing) Line(now time.Time) string {
	verdict := "does not count"
	if s.Counts {
		verdict = "counts"
	}
	if s.Kind == "" {
		return fmt.Sprintf("%s  cannot be read: %s", s.ID, s.Why)
	}
	command := report.Code(s.Command)
	if s.Dir != "" {
		command += " in " + report.Code(s.Dir)
	}
	return fmt.Sprintf("%s  %s %s, %s ago, %s; %s: %s", s.ID, s.Kind, command, now.Sub(s.Started).Round(time.Second), s.Result, verdict, s.Why)
}

// List returns every receipt in the folder, newest first, and then those that cannot be read.
func List(ctx context.Context, request Request) ([]Standing, error) {
	c, err := gather(ctx, request)
	if err != nil {
		return nil, err
	}
	results, standings := analysis.Of(c.facts), []Standing{}
	for _, r := range c.receipts {
		standing := Standing{
			ID: receipt.IDOf(r.path), File: r.origin.File, Kind: string(r.Kind), Command: shell.Quote(r.Argv),
			Dir: r.Folder(), Started: r.Started, Result: r.Outcome(),
		}
		standing.Counts, standing.Why = r.standing(results)
		standings = append(standings, standing)
	}
	for _, u := range c.unreadable {
		standings = append(standings, Standing{ID: receipt.IDOf(u.path), File: u.Origin.File, Result: "unreadable", Why: u.Detail})
	}
	return standings, nil
}

func (r *stored) standing(results *analysis.Results) (counts bool, why string) {
	refusal := slices.IndexFunc(results.Refused, func(refused analysis.RefusedReceipt) bool { return refused.Origin.SameLog(r.origin) })
	_, evaded := results.Evasions[r.origin.File]
	switch {
	case refusal >= 0:
		return false, results.Refused[refusal].Why()
	case r.refusal != nil:
		return false, r.refusal.Why()
	case !slices.ContainsFunc(results.Evidence.Receipts, func(counted evidence.Receipt) bool { return counted.Origin.SameLog(r.origin) }):
		return false, "a later run took its place"
	case evaded:
		return true, "no later run of the command ran the tests that failed"
	default:
		return true, "it is of this tree"
	}
}

// Forget takes receipts out of the verdict, by their ids or files, and tells what became of each.
// One that shows a failure is only marked, so that the verdict can still name it.
// When any cannot be forgotten, none is.
func Forget(ctx context.Context, request Request, ids []string) error {
	c, err := gather(ctx, request)
	if err != nil {
		return err
	}
	var chosen []*stored
	for _, id := range ids {
		r, err := c.find(id)
		if err != nil {
			return err
		}
		// Otherwise an earlier failure of the same command would take its place.
		for _, also := range append([]*stored{r}, c.earlierFailures(r)...) {
			if !slices.ContainsFunc(chosen, func(known *stored) bool { return known.path == also.path }) {
				chosen = append(chosen, also)
			}
		}
	}
	for _, r := range chosen {
		err = errors.Join(err, c.forget(r))
	}
	return err
}

func (c *checkout) find(id string) (*stored, error) {
	all := slices.Concat(c.receipts, list.Map(c.unreadable, func(u unreadable) *stored { return &stored{path: u.path} }))
	i := slices.IndexFunc(all, func(r *stored) bool { return receipt.IDOf(r.path) == receipt.IDOf(filepath.FromSlash(id)) })
	switch {
	case i < 0:
		return nil, fmt.Errorf("no receipt has the id %q; 'greenproof receipts' lists them", id)
	case receipt.Running(all[i].path):
		return nil, fmt.Errorf("the command of receipt %s is still running; wait for it, or stop it", id)
	default:
		return all[i], nil
	}
}

func (c *checkout) earlierFailures(r *stored) []*stored {
	return list.Filter(c.receipts, func(other *stored) bool {
		return r.failed() && other.admitted && other.failed() && other.Identity() == r.Identity() && other.Started.Before(r.Started)
	})
}

func (c *checkout) forget(r *stored) (err error) {
	id := receipt.IDOf(r.path)
	if r.Kind == "" {
		c.request.Tell("deleted %s, which could not be read", id)
		return os.Remove(r.path)
	}
	// A stale failure is marked too, since its tree may come back.
	if r.set, err = c.readEvidence(r); err != nil {
		return err
	}
	if !r.failed() {
		c.request.Tell("deleted %s: %s", id, shell.Quote(r.Argv))
		return os.Remove(r.path)
	}
	c.request.Tell("forgot %s: %s (%s). It did not pass, so verify still names it for the tree that it ran on", id, shell.Quote(r.Argv), r.Outcome())
	return receipt.MarkForgotten(r.path)
}
