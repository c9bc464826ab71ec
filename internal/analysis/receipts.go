package analysis

import (
	"slices"
	"time"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/purpose/shell"
)

// ReceiptFacts is what receipts are held against.
type ReceiptFacts struct {
	// MaxAge is how old a working tree's receipt may be.
	MaxAge time.Duration
	// Refused holds the receipts that are not in Evidence, newest first.
	Refused []RefusedReceipt
	// Folder is where the user is, relative to the repository's root. Advice starts from there.
	Folder string
	// OfCommit is set when a commit's files are judged in place of the working tree's.
	OfCommit bool
}

// RefusedReceipt is a receipt that does not speak for what is judged.
type RefusedReceipt struct {
	Origin evidence.Origin
	Argv   []string
	// Dir is the folder that the command ran in, relative to the repository's root.
	Dir string
	// Proves is set on a receipt of greenproof prove.
	Proves bool
	// Setup is the command that prepared a proof.
	Setup string
	// Witnessed is set when an agent's hook wrote it, and nobody asked for it.
	Witnessed bool
	Cause     Refusal
	// Age is the time since the command ended.
	Age time.Duration
	// Files are those that changed. Place is the other checkout or commit.
	Files []string
	Place string
	// Failures names the failed tests of a Forgotten receipt. Broke is set when its runner found anything wrong.
	Failures []string
	Broke    bool
}

// Why is a clause that says why the receipt does not count.
func (r RefusedReceipt) Why() string {
	if r.Cause == TreeChanged && len(r.Files) > 0 {
		return "the tree changed since (" + words.Count(len(r.Files), "file") + ")"
	}
	return map[Refusal]string{
		TreeChanged:   "the tree changed since",
		RewroteSource: "it changed the code",
		TooOld:        "too old",
		OtherCheckout: "it ran in another checkout",
		OtherCommit:   "it ran on another commit",
		NoCommit:      "it names no tree",
		StillRunning:  "it is still running",
		EmptyLog:      "its log is empty",
		OnlyOldReport: "its report predates the run",
		CutOutput:     "its output is cut off",
		NoExitCode:    "its exit code is not known",
		Forgotten:     "it was forgotten",
		NotFound:      "it names something that does not exist, and tests ran afterwards",
	}[r.Cause]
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
	// CutOutput means that a command succeeded, and part of its output never reached the receipt.
	CutOutput
	// NoExitCode means that an agent did not say how a command ended.
	NoExitCode
	// Forgotten means that the command failed, and somebody set its receipt aside.
	Forgotten
	// NotFound means that the command was mistyped, and that another one ran tests afterwards.
	NotFound
)

// sortedReceipts says which receipts are no evidence, and what those that were run again leave behind.
type sortedReceipts struct {
	// rejected holds the refused receipts, and those that a later run of the same command replaced.
	rejected []evidence.Origin
	refused  []RefusedReceipt
	retries  []Retry
	evasions map[string]Evasion
}

func sortReceipts(facts Facts) sortedReceipts {
	s := sortedReceipts{evasions: map[string]Evasion{}}
	receipts := InScope(evidence.Set{Runs: facts.Evidence.Runs, Steps: facts.Evidence.Steps, Receipts: facts.Evidence.Receipts}, facts.Policy).Receipts
	tries := list.Map(receipts, func(r evidence.Receipt) try {
		return try{r, list.Filter(facts.Evidence.Executions, func(e evidence.Execution) bool { return e.Origin.SameLog(r.Origin) })}
	})
	for _, t := range tries {
		refusal := RefusedReceipt{Origin: t.Origin, Argv: t.Argv, Dir: t.Dir, Proves: t.Proof != nil, Place: t.Commit}
		switch {
		case facts.Subject == Commit && t.Commit == "":
			refusal.Cause = NoCommit
		case facts.Subject == Commit && !isOfCommit(t.Receipt, facts.SHA):
			refusal.Cause = OtherCommit
		case s.replacedBy(t, list.Filter(tries, func(later try) bool { return later.follows(t, facts.Subject) })),
			facts.Subject == WorkTree && s.repairedBy(t, tries):
			s.rejected = append(s.rejected, t.Origin)
			continue
		case t.Forgotten:
			refusal.Cause, refusal.Failures, refusal.Broke = Forgotten, t.failedTests(), !list.All(t.executions, evidence.Execution.Clean)
		case facts.Subject == WorkTree && t.Mistyped && testsFollow(t, facts.Evidence):
			refusal.Cause = NotFound
		default:
			continue
		}
		s.rejected, s.refused = append(s.rejected, t.Origin), append(s.refused, refusal)
	}
	return s
}

func (s *sortedReceipts) rejects(origin evidence.Origin) bool {
	return slices.ContainsFunc(s.rejected, origin.SameLog)
}

// testsFollow reports whether a later command ran tests.
func testsFollow(t try, set evidence.Set) bool {
	return slices.ContainsFunc(set.Receipts, func(later evidence.Receipt) bool {
		return later.RanTests && !later.Forgotten && later.Started.After(t.Started)
	})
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

// ReceiptAt returns the receipt in which the evidence at origin was found.
func (rs *Results) ReceiptAt(origin evidence.Origin) (evidence.Receipt, bool) {
	i := slices.IndexFunc(rs.Evidence.Receipts, func(r evidence.Receipt) bool { return r.Origin.File == origin.File })
	if i < 0 {
		return evidence.Receipt{}, false
	}
	return rs.Evidence.Receipts[i], true
}

// RecordedCommand returns the command of the receipt in this file, or "".
func (rs *Results) RecordedCommand(file string) string {
	receipt, _ := rs.ReceiptAt(evidence.Origin{File: file})
	return shell.Quote(receipt.Argv)
}
