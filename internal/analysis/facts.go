// Package analysis derives from the facts of a commit what the rules ask about:
// which evidence counts, what was retried or allowed to fail, and what no job
// ran. It does no I/O, and never changes the facts.
package analysis

import (
	"fmt"
	"slices"
	"time"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/difflint"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
)

// Facts is all that the rules may look at.
type Facts struct {
	Subject Subject
	Now     time.Time
	SHA     string

	Policy policy.Policy
	// PolicyPath is where the repository keeps its policy, whether or not it has one.
	PolicyPath string

	// Evidence has been joined.
	Evidence evidence.Set
	// WaitEnded is set when the caller waited for CI and the time ran out.
	WaitEnded bool

	// PullRequest is nil for a merge group and for a commit that has none.
	PullRequest *PullRequest
	// Description is the text whose claims are checked: a pull request's body,
	// or what an agent said.
	Description string
	// Change is nil when it is not known.
	Change *change.Change
	// Queued is set for a merge group.
	Queued bool
	// Override is set once its author and commit have been checked.
	Override *report.Override

	// Base is nil when the base commit was not looked at.
	Base *CommitEvidence
	// Earlier holds earlier commits of the pull request whose runs failed, newest first.
	Earlier []CommitEvidence

	// Signs are the lines of the diff that suggest an echo test or a weakened one.
	Signs []difflint.Sign

	RunFacts
	CommandFacts
	ChangeFacts
	CoverageFacts
	AnswerFacts
	ReceiptFacts
}

// Subject is the kind of thing that is judged.
type Subject uint8

// The subjects of a verdict.
const (
	// Files are logs and reports on disk.
	Files Subject = iota
	// Commit is a commit on GitHub.
	Commit
	// WorkTree is a local checkout with its receipts.
	WorkTree
)

// PullRequest is what the rules need of a pull request besides its description.
type PullRequest struct {
	Number  int
	URL     string
	Author  string
	Branch  string
	Labels  []string
	Commits []PullCommit
}

// PullCommit is one commit of a pull request.
type PullCommit struct {
	SHA string
	// Author is a login or, where GitHub knows none, the name in the commit.
	Author  string
	Message string
}

// CommitEvidence is the evidence of another commit than the one judged.
type CommitEvidence struct {
	SHA string
	// Evidence has been joined. It has no runs when CI never ran on the commit,
	// and holds the logs of only those jobs that were worth the requests.
	Evidence evidence.Set
	// OverBudget is set when jobs that matter were left unread.
	OverBudget bool
}

// Exempt reports whether the change is known to lie wholly in exempt paths.
func (f *Facts) Exempt() bool {
	if f.Change == nil || f.Change.Truncated || len(f.Change.Files) == 0 {
		return false
	}
	for _, path := range f.Change.Paths() {
		if !f.Policy.Exempt.Matches(path) {
			return false
		}
	}
	return true
}

// KnowsChange reports whether there is a change to hold the evidence against.
func (f *Facts) KnowsChange() bool { return f.Subject != Files && f.Change != nil && !f.Exempt() }

// NeedsLive reports whether the change is in a class that needs live scenarios.
func (f *Facts) NeedsLive() bool {
	return slices.ContainsFunc(f.Policy.Live.Classes, func(class policy.Class) bool {
		_, touched := f.TouchesClass(class)
		return touched
	})
}

// TouchesClass also says why, in words that the class's name completes.
func (f *Facts) TouchesClass(class policy.Class) (why string, touched bool) {
	if f.Change == nil {
		return "", false
	}
	if paths := list.Filter(f.Change.Paths(), class.Paths.Matches); len(paths) > 0 {
		return fmt.Sprintf("The change to %s is in", report.CodeList(paths, 3)), true
	}
	return "The list of changed files is cut short, so the change may be in", f.Change.Truncated
}
