package coverage

import (
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
)

// Table gathers the rows of a table in a log. The zero value is no open table.
type Table struct {
	out      *console.Sink
	start    console.Place
	coverage evidence.Coverage
	// strays counts the lines since the last row.
	strays int
}

// maxStrays allows for what another pipe writes into the middle of a table.
const maxStrays = 10

// Begin ends the open table and starts another, of which like gives the format.
func (t *Table) Begin(out *console.Sink, at console.Place, like evidence.Coverage) {
	t.Close()
	like.Coarse = true
	*t = Table{out: out, start: at, coverage: like}
}

// Add takes a row.
func (t *Table) Add(file evidence.CoveredFile) {
	t.strays = 0
	if t.out.TakeRow(len(file.Path) + 8*(len(file.Executed)+len(file.Unexecuted)+len(file.Unknown))) {
		file.Path = console.Keep(file.Path)
		t.coverage.Files = append(t.coverage.Files, file)
	}
}

// OmitsExecuted notes that the table leaves out the files in which every line ran.
func (t *Table) OmitsExecuted() { t.coverage.OmitsExecuted = true }

// Stray takes a line that is no row.
func (t *Table) Stray() {
	if t.strays++; t.strays > maxStrays {
		t.Close()
	}
}

// Idle reports that no table is open.
func (t *Table) Idle() bool { return t.out == nil }

// Close reports the open table.
func (t *Table) Close() {
	if len(t.coverage.Files) > 0 {
		t.out.AddCoverage(t.coverage, t.start)
	}
	*t = Table{}
}

// Missing is the row of a file in which the lines of a list such as "3-5, 9" were not executed.
// The others were, unless the list is not whole or holds fewer lines than least.
func Missing(path string, items []string, whole bool, least int) evidence.CoveredFile {
	file := evidence.CoveredFile{Path: path, Others: evidence.LineExecuted}
	for _, item := range items {
		from, to, isRange := strings.Cut(strings.TrimSpace(item), "-")
		if !isRange {
			to = from
		}
		first, isFirst := Number([]byte(from))
		last, isLast := Number([]byte(to))
		if !isFirst || !isLast || last < first || last > MaxLine {
			whole = false
			continue
		}
		file.Unexecuted.Add(first, last)
		least -= last - first + 1
	}
	if !whole || least > 0 {
		file.Others = evidence.LineUnknown
	}
	return file
}
