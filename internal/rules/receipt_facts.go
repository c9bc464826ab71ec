package rules

import (
	"path"
	"slices"
	"time"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose/shell"
	"github.com/greenproof/greenproof/internal/report"
)

// ReceiptFacts is what receipts are held against.
type ReceiptFacts struct {
	// MaxAge is how old a working tree's receipt may be.
	MaxAge time.Duration
	// Refused holds the receipts that are not in Evidence, newest first.
	Refused []RefusedReceipt
}

// RefusedReceipt is a receipt that does not speak for what is judged.
type RefusedReceipt struct {
	Origin evidence.Origin
	Argv   []string
	// Proves is set on a receipt of greenproof prove.
	Proves bool
	Cause  Refusal
	// Age is the time since the command ended.
	Age time.Duration
	// Files are those that changed. Place is the other checkout or commit.
	Files []string
	Place string
}

// Refusal is the reason for which a receipt is no evidence.
type Refusal uint8

// The refusals.
const (
	// TreeChanged means that files changed since the command ran.
	TreeChanged Refusal = iota
	// RewroteSource means that code changed while the command ran.
	RewroteSource
	TooOld
	OtherCheckout
	OtherCommit
	// NoCommit means that git could not say what the command ran on.
	NoCommit
	StillRunning
	// EmptyLog means that a test command succeeded and printed nothing.
	EmptyLog
	// OnlyOldReport means that the command showed nothing but a report that predates it.
	OnlyOldReport
)

// dropRejectedReceipts takes out of the evidence the receipts of another commit,
// and those that a later run of the same command replaced.
func (c *Case) dropRejectedReceipts() {
	var dropped []evidence.Origin
	c.Refused = slices.Clone(c.Refused)
	for _, r := range c.Evidence.Receipts {
		switch {
		case c.Subject == Commit && !isOfCommit(r, c.SHA):
			refused := RefusedReceipt{Origin: r.Origin, Argv: r.Argv, Proves: r.Proof != nil, Cause: OtherCommit, Place: r.Commit}
			if r.Commit == "" {
				refused.Cause = NoCommit
			}
			c.Refused = append(c.Refused, refused)
		case !slices.ContainsFunc(c.Evidence.Receipts, func(later evidence.Receipt) bool { return replaces(later, r) }):
			continue
		}
		dropped = append(dropped, r.Origin)
	}
	c.Evidence = c.Evidence.Without(func(origin evidence.Origin) bool { return slices.ContainsFunc(dropped, origin.SameLog) })
	c.Evidence.Steps = list.Filter(c.Evidence.Steps, func(step evidence.Step) bool { return !c.failureIsInLog(step) })
}

// failureIsInLog reports whether the step is a receipt's, and its failed tests
// were joined into a job's log. Only the log knows whether that failure was
// meant, ignored or tried again.
func (c *Case) failureIsInLog(step evidence.Step) bool {
	return step.Failed && len(c.executionsIn(step.Origin)) == 0 &&
		slices.ContainsFunc(c.Evidence.Receipts, func(r evidence.Receipt) bool { return r.TestsFailed && r.Origin.SameLog(step.Origin) })
}

// receiptShowsResults reports whether the step is a receipt's, and that had
// results. They may since have been joined into a job's log.
func (c *Case) receiptShowsResults(step evidence.Step) bool {
	return slices.ContainsFunc(c.Evidence.Receipts, func(r evidence.Receipt) bool {
		return (r.RanTests || r.TestsFailed) && r.Origin.SameLog(step.Origin)
	})
}

// isOfCommit accepts a merge of the commit, which is what a pull_request run checks out.
func isOfCommit(r evidence.Receipt, sha string) bool {
	return r.Commit == sha || len(r.Parents) == 2 && slices.Contains(r.Parents, sha)
}

// replaces reports whether later is a second try in the same place. The legs of
// a matrix run the same command too, but upload it apart.
func replaces(later, earlier evidence.Receipt) bool {
	return later.Identity == earlier.Identity && later.Commit == earlier.Commit && later.Origin.Job == earlier.Origin.Job &&
		path.Dir(later.Origin.File) == path.Dir(earlier.Origin.File) &&
		later.Started.After(earlier.Started) && later.Started.After(earlier.Ended)
}

// recordedCommand returns the command of the receipt in this file, or "".
func (c *Case) recordedCommand(file string) string {
	for _, receipt := range c.Evidence.Receipts {
		if receipt.Origin.File == file {
			return shell.Quote(receipt.Argv)
		}
	}
	return ""
}

func describeReceipts(c *Case, r *report.Report) {
	for _, receipt := range c.Evidence.Receipts {
		row := report.Receipt{Command: shell.Quote(receipt.Argv), Result: receipt.Result, File: receipt.Origin.File, Stderr: receipt.Stderr}
		if receipt.Proof != nil {
			row.Result = string(receipt.Proof.Result)
		}
		r.Receipts = append(r.Receipts, row)
	}
}
