package report

import (
	"fmt"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
)

// Finding is one thing that a rule found.
//
// Message and Fix are plain sentences. Text from outside goes between
// backticks, through Code; renderers show it as code and escape the rest.
type Finding struct {
	// ID stays the same for as long as the finding says the same thing, whatever the commit.
	ID    string `json:"id"`
	Rule  string `json:"rule"`
	Level Level  `json:"level"`
	// Subject is the job, task, package, file or field that it is about.
	Subject string `json:"subject"`
	// Message says what was expected and what was found.
	Message string `json:"message"`
	// Items names the things that Message counts, one plain line each.
	Items []string `json:"items,omitempty"`
	// Fix says what to do next, with the command where there is one.
	Fix string `json:"fix"`
	// Paste is a block of text that is ready to copy.
	Paste string `json:"paste,omitempty"`
	// Where and URL lead to the evidence: "job test, line 212".
	Where string `json:"where,omitempty"`
	URL   string `json:"url"`
	// Path and Line are the place in the repository to annotate.
	Path string `json:"path,omitempty"`
	Line int    `json:"line,omitempty"`
	// Ranges are all the places to annotate, for a finding that has several. Path and Line are then the first.
	Ranges []Range `json:"ranges,omitempty"`
	// Pending is set when the verdict waits for the subject.
	Pending bool `json:"pending,omitempty"`
	// AcceptedBy is the person who accepted the finding, which made it a note.
	AcceptedBy     string `json:"accepted_by,omitempty"`
	AcceptedReason string `json:"accepted_reason,omitempty"`
	AcceptedURL    string `json:"accepted_url,omitempty"`

	// About names every thing that the finding is about, in any order. A rule sets it
	// where the text leaves some out, or holds what differs from run to run. The ID is then made from it alone.
	About []string `json:"-"`
}

// NeedsReview reports whether a reviewer should look at a finding that does not block.
// A changed expectation is no fault, and only a person can tell whether it is right.
func (f Finding) NeedsReview() bool {
	return f.Level == Warn || f.Level == Note && f.Rule == "expectation-changed" && f.AcceptedBy == ""
}

// Level is how much a finding weighs.
type Level string

// The levels of a finding. Only Block fails the gate.
const (
	Block Level = "block"
	Warn  Level = "warn"
	Note  Level = "note"
)

// Weight orders levels from Note up to Block.
func (l Level) Weight() int {
	switch l {
	case Note:
		return 1
	case Warn:
		return 2
	default:
		return 3
	}
}

// Code marks text from outside for use in a Message or Fix.
func Code(text string) string {
	return "`" + strings.ReplaceAll(strings.Join(strings.Fields(text), " "), "`", "'") + "`"
}

// CodeList writes up to limit names as code: "`a`, `b` and 3 more".
func CodeList(names []string, limit int) string {
	parts := list.Map(names[:min(limit, len(names))], Code)
	if len(names) > limit {
		parts = append(parts, fmt.Sprintf("%d more", len(names)-limit))
	}
	return words.And(parts)
}

// ShortSHA abbreviates a commit for a sentence.
func ShortSHA(sha string) string { return sha[:min(len(sha), 7)] }

const (
	// IDLength is the number of hex digits in a finding's id.
	IDLength = 8
	// ReasonPlaceholder stands in the line that accepts a finding for what its writer must fill in.
	ReasonPlaceholder = "REASON"
)
