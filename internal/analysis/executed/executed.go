// Package executed merges what the coverage reports say of the changed lines.
package executed

import (
	"cmp"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// Change is the coverage of the changed code.
type Change struct {
	Files []File
	// Faults are the reports that were not read.
	Faults []evidence.Coverage
}

// File is the coverage of one file's changed statements.
type File struct {
	analysis.ChangedCode
	// Measured is set when a report tells of the file. Origin is then one that does.
	Measured bool
	Origin   evidence.Origin
	Executed int
	// Unexecuted holds stretches of lines, between which a changed line ran or the change pauses.
	Unexecuted [][]analysis.CodeLine
	// Unknown counts the lines of which Doubt says why they are in neither.
	Unknown int
	Doubt   analysis.Doubt
}

// Of merges the readings of the evidence that counts.
func Of(rs *analysis.Results) *Change {
	c := &Change{Faults: list.Filter(rs.Evidence.Coverage, func(report evidence.Coverage) bool { return report.Fault != nil })}
	counts, events := map[evidence.Origin]bool{}, map[int64]string{}
	for _, report := range rs.Evidence.Coverage {
		counts[report.Origin] = counts[report.Origin] || report.Fault == nil
	}
	for _, run := range rs.Evidence.Runs {
		events[run.ID] = run.Event
	}
	absence := analysis.FileLeftOut
	if len(c.Faults) == len(rs.Evidence.Coverage) {
		absence = analysis.NoCoverage
	}
	for _, code := range rs.Code {
		code.Readings = list.Filter(code.Readings, func(r analysis.Reading) bool { return counts[r.Origin] })
		// Nobody expects coverage of a shell script or a query, though some have it.
		if len(code.Readings) > 0 || catalog.WrittenIn(code.Path) != nil {
			c.Files = append(c.Files, merge(code, events, absence))
		}
	}
	return c
}

func merge(code analysis.ChangedCode, events map[int64]string, absence analysis.Doubt) File {
	file := File{ChangedCode: code}
	if code.Unread {
		file.Unknown, file.Doubt = 1, analysis.DiffNotRead
		return file
	}
	const longestPause = 3
	stretchEnd := -longestPause
	for i, line := range code.Lines {
		switch state, by := stateOf(code, i, events); state {
		case evidence.LineExecuted:
			file.Executed, stretchEnd = file.Executed+1, -longestPause
		case evidence.LineUnexecuted:
			if line.Number > stretchEnd+longestPause {
				file.Unexecuted = append(file.Unexecuted, nil)
			}
			last := &file.Unexecuted[len(file.Unexecuted)-1]
			*last, file.Origin, stretchEnd = append(*last, line), by.Origin, line.Number
		case evidence.LineUnknown:
			file.Unknown, file.Doubt = file.Unknown+1, cmp.Or(by.Doubt, absence)
		case evidence.NoStatement:
		}
	}
	file.Measured = file.Executed+len(file.Unexecuted) > 0 || len(code.Readings) > 0 && file.Unknown == 0
	return file
}

// stateOf merges the readings of one line, and returns the one that decides.
func stateOf(code analysis.ChangedCode, line int, events map[int64]string) (evidence.LineState, analysis.Reading) {
	saying := func(state evidence.LineState) []analysis.Reading {
		return list.Filter(code.Readings, func(r analysis.Reading) bool { return r.States[line] == state })
	}
	executed, unexecuted, unknown := saying(evidence.LineExecuted), saying(evidence.LineUnexecuted), saying(evidence.LineUnknown)
	// An exact report knows better than the source's looks which lines hold a statement.
	isStatement := code.Lines[line].Statement
	if slices.ContainsFunc(slices.Concat(executed, unexecuted), isExact) {
		isStatement = true
	} else if slices.ContainsFunc(saying(evidence.NoStatement), isExact) {
		isStatement = false
	}
	// What cannot tell in the same format and for the same event may be another shard, which ran the line.
	// In another format or event it more likely repeats the same tests.
	isUndoubted := func(r analysis.Reading) bool {
		return !slices.ContainsFunc(unknown, func(other analysis.Reading) bool {
			return other.Format == r.Format && events[other.Origin.Job.Run] == events[r.Origin.Job.Run] && other.Doubt != analysis.AmbiguousName
		})
	}
	switch sure := list.Filter(unexecuted, isUndoubted); {
	case !isStatement:
		return evidence.NoStatement, analysis.Reading{}
	case len(executed) > 0:
		return evidence.LineExecuted, executed[0]
	case len(sure) > 0:
		return evidence.LineUnexecuted, sure[0]
	case len(unknown) > 0:
		return evidence.LineUnknown, slices.MinFunc(unknown, func(a, b analysis.Reading) int { return cmp.Compare(a.Doubt, b.Doubt) })
	case len(code.Readings) > 0:
		return evidence.NoStatement, analysis.Reading{}
	default:
		return evidence.LineUnknown, analysis.Reading{}
	}
}

func isExact(r analysis.Reading) bool { return !r.Coarse }

// UnexecutedLines returns the lines of all stretches.
func (f File) UnexecutedLines() []analysis.CodeLine { return slices.Concat(f.Unexecuted...) }

// Measured reports whether any coverage is known of the change.
func (c *Change) Measured() bool {
	hasCounts := func(f File) bool { return f.Executed+len(f.Unexecuted) > 0 }
	return slices.ContainsFunc(c.Files, hasCounts) || len(c.Unknown()) == 0 && slices.ContainsFunc(c.Files, func(f File) bool { return f.Measured })
}

// Counts returns how many changed lines ran, and of how many it is known whether they did.
func (c *Change) Counts() (executed, known int) {
	for _, file := range c.Files {
		executed, known = executed+file.Executed, known+file.Executed+len(file.UnexecutedLines())
	}
	return executed, known
}

// Unexecuted returns the files with lines that no test executed.
func (c *Change) Unexecuted() []File {
	return list.Filter(c.Files, func(f File) bool { return len(f.Unexecuted) > 0 })
}

// Unknown returns the files with lines of which it is not known, the one that is most worth telling first.
func (c *Change) Unknown() []File {
	unknown := list.Filter(c.Files, func(f File) bool { return f.Unknown > 0 })
	slices.SortStableFunc(unknown, func(a, b File) int { return cmp.Compare(a.Doubt, b.Doubt) })
	return unknown
}

// Undecided returns those of the Unknown files that a minimum is meant for. A file that the
// reports leave out is so only if it is new and lies among measured ones, as one does that no test loads.
func (c *Change) Undecided() []File {
	return list.Filter(c.Unknown(), func(f File) bool {
		return f.Doubt != analysis.FileLeftOut || f.Added && f.AmongMeasured || len(c.Faults) > 0
	})
}
