package landed

import (
	"fmt"

	"github.com/greenproof/greenproof/internal/render"
	"github.com/greenproof/greenproof/internal/report"
)

// State says how a change is on a branch, or why it is not.
type State string

// The states. Only the first two are a landing.
const (
	Ancestor    State = "ancestor"
	SameContent State = "same-content"
	Absent      State = "absent"
	Partial     State = "partial"
	Reverted    State = "reverted"
	NoBranch    State = "no-branch"
)

// Result is the last look at the branch.
type Result struct {
	Landed      bool   `json:"landed"`
	State       State  `json:"state"`
	SHA         string `json:"sha"`
	PullRequest int    `json:"pull_request,omitempty"`
	// Since is the commit that the change was made on. It is set in a clone, where no pull request tells.
	Since string `json:"since,omitempty"`
	// On is "owner/name@branch" or a clone's branch, and Tip the commit that it was at.
	On  string `json:"on"`
	Tip string `json:"tip,omitempty"`
	// Files counts the paths that the change touches.
	Files int `json:"files"`
	// Missing lack their part of the change. In Unconfirmed it was not found either way.
	Missing     []string `json:"missing,omitempty"`
	Unconfirmed []string `json:"unconfirmed,omitempty"`
	// AlsoChanged got their part, and other commits changed them too.
	AlsoChanged []string `json:"also_changed,omitempty"`
	WaitEnded   bool     `json:"wait_ended,omitempty"`
}

// Outline is the result for a person.
func (r Result) Outline() render.Outline {
	what := fmt.Sprintf("commit %.7s", r.SHA)
	if r.PullRequest != 0 {
		what = fmt.Sprintf("pull request #%d (%.7s)", r.PullRequest, r.SHA)
	}
	where := fmt.Sprintf("%s (at %.7s)", report.Code(r.On), r.Tip)
	outline := render.Outline{Headline: map[State]string{
		Ancestor:    "LANDED: " + what + " is an ancestor of " + where + ".",
		SameContent: "LANDED: the whole change of " + what + " is on " + where + ", as the same content.",
		Absent:      "NOT LANDED: " + what + " is not on " + where + ".",
		Partial:     "NOT LANDED: only part of " + what + " is on " + where + ".",
		Reverted:    "NOT LANDED: " + what + " reached " + where + ", and was undone there.",
		NoBranch:    "NOT LANDED: the branch " + report.Code(r.On) + " does not exist.",
	}[r.State]}
	if r.State == Absent && len(r.Missing) == 0 && len(r.Unconfirmed) > 0 {
		outline.Headline = "NOT LANDED: " + what + " is not confirmed on " + where + ", as the history of its files is too long to search."
	}
	list := func(label string, paths []string) {
		const shown = 10
		for _, path := range paths[:min(len(paths), shown)] {
			outline.Lines = append(outline.Lines, label+": "+report.Code(path))
		}
		if len(paths) > shown {
			outline.Lines = append(outline.Lines, fmt.Sprintf("%s: %d more files", label, len(paths)-shown))
		}
	}
	list("Lacks the change", r.Missing)
	list("Not confirmed", r.Unconfirmed)
	list("Also changed by other commits", r.AlsoChanged)
	if r.State == Absent && r.Files == 0 {
		outline.Lines = append(outline.Lines, "It changes no file, so it can land only as an ancestor.")
	}
	if r.Since != "" {
		outline.Lines = append(outline.Lines, fmt.Sprintf("The change is everything since %.7s. Nothing was fetched, so run `git fetch` if the branch may have moved.", r.Since))
	}
	if r.WaitEnded {
		outline.Lines = append(outline.Lines, "The wait has ended. Look at the runs that should bring it there.")
	}
	return outline
}
