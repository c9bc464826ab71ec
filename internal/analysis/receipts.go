package analysis

import (
	"path"
	"slices"
	"time"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/purpose/shell"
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

// rejectedReceipts finds the receipts of another commit, which are refused, and
// those that a later run of the same command replaced.
func rejectedReceipts(facts Facts) (rejects func(evidence.Origin) bool, refused []RefusedReceipt) {
	var rejected []evidence.Origin
	receipts := InScope(evidence.Set{Runs: facts.Evidence.Runs, Steps: facts.Evidence.Steps, Receipts: facts.Evidence.Receipts}, facts.Policy).Receipts
	for _, r := range receipts {
		switch {
		case facts.Subject == Commit && !isOfCommit(r, facts.SHA):
			refusal := RefusedReceipt{Origin: r.Origin, Argv: r.Argv, Proves: r.Proof != nil, Cause: OtherCommit, Place: r.Commit}
			if r.Commit == "" {
				refusal.Cause = NoCommit
			}
			refused = append(refused, refusal)
		case !slices.ContainsFunc(receipts, func(later evidence.Receipt) bool { return replaces(later, r) }):
			continue
		}
		rejected = append(rejected, r.Origin)
	}
	return func(origin evidence.Origin) bool { return slices.ContainsFunc(rejected, origin.SameLog) }, refused
}

// failureIsInLog reports whether the step is a receipt's, and its failed tests
// were joined into a job's log. Only the log knows whether that failure was
// meant, ignored or tried again.
func (v view) failureIsInLog(step evidence.Step) bool {
	return step.Failed && len(v.ExecutionsIn(step.Origin)) == 0 &&
		slices.ContainsFunc(v.Evidence.Receipts, func(r evidence.Receipt) bool { return r.TestsFailed && r.Origin.SameLog(step.Origin) })
}

// receiptShowsResults reports whether the step is a receipt's, and that had
// results. They may since have been joined into a job's log.
func (rs *Results) receiptShowsResults(step evidence.Step) bool {
	return slices.ContainsFunc(rs.Evidence.Receipts, func(r evidence.Receipt) bool {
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

// RecordedCommand returns the command of the receipt in this file, or "".
func (rs *Results) RecordedCommand(file string) string {
	for _, receipt := range rs.Evidence.Receipts {
		if receipt.Origin.File == file {
			return shell.Quote(receipt.Argv)
		}
	}
	return ""
}
