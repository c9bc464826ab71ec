package console

import (
	"sort"

	"github.com/greenproof/greenproof/internal/evidence"
)

// rowBytes bounds the coverage tables of one log.
const rowBytes = 12 << 20

// TakeRow reports whether a coverage table's row of this size may still be kept.
func (s *Sink) TakeRow(size int) bool {
	s.budget.rows += entryBytes + size
	return s.budget.rows <= rowBytes
}

// placedCoverage is a table, and the position at which it began.
type placedCoverage struct {
	evidence.Coverage
	seq int
}

// AddCoverage reports a coverage table that began at a line.
func (s *Sink) AddCoverage(table evidence.Coverage, at Place) {
	table.Origin = s.origin
	table.Origin.Line = at.Number
	s.tables = append(s.tables, placedCoverage{table, at.Seq})
}

// Coverage returns the tables, each tied to the run that began last before it. It is called after Close.
func (s *Stream) Coverage() []evidence.Coverage {
	var tables []evidence.Coverage
	for _, table := range s.out.tables {
		runs := s.out.runs
		if next := sort.Search(len(runs), func(i int) bool { return runs[i].First > table.seq }); next > 0 {
			table.RunLine = runs[next-1].Origin.Line
		}
		tables = append(tables, table.Coverage)
	}
	return tables
}
