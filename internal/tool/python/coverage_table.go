package python

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/coverage"
)

var coverageTable = &console.Format{
	Cues: []console.Cue{console.Starting("Name ").Ending("Cover", "Missing")}, Turn: console.First,
	New: func(out *console.Sink) console.Reader { return &tableReader{out: out} },
}

var (
	tableHeader = lazyre.New(`^Name +Stmts +Miss +(?:Branch +BrPart +)?Cover(?: +Missing)?$`)
	tableRow    = lazyre.New(`^(\S.*?) +(\d{1,9}) +(\d{1,9})(?: +\d+ +\d+)? +[\d.]+%(?: +(.*))?$`)
)

// tableReader reads the table of "coverage report", which pytest-cov prints too.
type tableReader struct {
	coverage.Table
	out *console.Sink
}

func (t *tableReader) Feed(l *console.Line) bool {
	switch {
	case l.Starts("Name ") && tableHeader.Match(l.Text):
		t.Begin(t.out, l.Place, evidence.Coverage{Format: "coverage.py's table"})
	case t.Idle():
	case l.Ends("skipped due to complete coverage."):
		t.OmitsExecuted()
	default:
		t.row(tableRow.FindStringSubmatch(l.String()))
	}
	return false
}

func (t *tableReader) row(cells []string) {
	if cells == nil || cells[1] == "TOTAL" {
		t.Stray()
		return
	}
	name, statements, missed := cells[1], console.LeadingNumber(cells[2]), console.LeadingNumber(cells[3])
	switch {
	case statements == 0:
		t.Add(evidence.CoveredFile{Path: name})
	case missed == 0:
		t.Add(evidence.CoveredFile{Path: name, Others: evidence.LineExecuted})
	case missed == statements:
		t.Add(evidence.CoveredFile{Path: name, Others: evidence.LineUnexecuted})
	default:
		// "12->14" is a branch that was not taken, from a line that did run.
		lines := slices.DeleteFunc(strings.Split(cells[4], ","), func(item string) bool { return strings.Contains(item, "->") })
		t.Add(coverage.Missing(name, lines, true, missed))
	}
}
