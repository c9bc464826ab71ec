package evidence

import (
	"cmp"
	"fmt"
	"strings"
)

// JobRef identifies a job. An artifact has only Run, a job in a saved log has
// only Name, and any other file has neither.
type JobRef struct {
	Run  int64
	ID   int64
	Name string
}

// Origin is the place where a piece of evidence was found.
type Origin struct {
	Job JobRef
	// File is a path on disk or "artifact/entry". It is empty for a job's own log.
	File string
	// Step counts the log's steps from 1. It is 0 outside any step.
	Step int
	// Line counts the lines of the whole log or file from 1. It is 0 when unknown.
	Line int
	// URL is the closest link there is to this place.
	URL string
}

// SameLog reports whether both places lie in one job's log or in one file.
func (o Origin) SameLog(other Origin) bool {
	return o.Job == other.Job && o.File == other.File
}

// SameStep reports whether one step printed both places.
func (o Origin) SameStep(other Origin) bool {
	return o.SameLog(other) && o.Step == other.Step
}

// Compare orders places by source and then by position.
func (o Origin) Compare(other Origin) int {
	return cmp.Or(
		cmp.Compare(o.Job.Run, other.Job.Run),
		cmp.Compare(o.Job.Name, other.Job.Name),
		cmp.Compare(o.Job.ID, other.Job.ID),
		cmp.Compare(o.File, other.File),
		cmp.Compare(o.Line, other.Line),
	)
}

// Source names the job, the file or both.
func (o Origin) Source() string {
	var parts []string
	if o.File != "" {
		parts = append(parts, o.File)
	}
	if o.Job.Name != "" {
		parts = append(parts, "job "+o.Job.Name)
	}
	return strings.Join(parts, ", ")
}

// String names the place for a person: "job test, line 212".
func (o Origin) String() string {
	if o.Line == 0 {
		return o.Source()
	}
	return strings.TrimPrefix(fmt.Sprintf("%s, line %d", o.Source(), o.Line), ", ")
}

// Form is a kind of record that can describe an execution.
type Form uint8

// The forms of record. A joined item has several of them set.
const (
	FromLog Form = 1 << iota
	FromJUnit
	FromJSON
	// FromPlan is a list of what would run, which proves nothing alone.
	FromPlan
	FromReceipt
)

// Has reports whether any of forms is set.
func (f Form) Has(forms Form) bool { return f&forms != 0 }
