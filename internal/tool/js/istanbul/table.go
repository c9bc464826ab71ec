package istanbul

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/coverage"
)

// Table is the text reporter's table, which bun imitates.
var Table = &console.Format{
	Cues: []console.Cue{console.Starting("File ").Ending("Line #s", "Lines |", "Line #s |")}, Turn: console.First,
	New: func(out *console.Sink) console.Reader { return &tableReader{out: out} },
}

type tableReader struct {
	coverage.Table
	out *console.Sink
	// percentAt is the column of "% Lines", which the list of lines follows.
	percentAt int
	// nameWidth is that of the first column. A row's is less by its indentation.
	nameWidth int
	// folder is the last row that was indented once. It is a file unless rows follow that are indented further.
	folder string
}

func (t *tableReader) Feed(l *console.Line) bool {
	cells := strings.Split(l.String(), "|")
	width := utf8.RuneCountInString(cells[0])
	cells = list.Map(cells, strings.TrimSpace)
	switch percentAt := slices.Index(cells, "% Lines"); {
	case cells[0] == "File" && percentAt > 0:
		t.Begin(t.out, l.Place, evidence.Coverage{Format: "Istanbul's table", Floating: slices.Contains(cells, "% Stmts")})
		t.percentAt, t.nameWidth, t.folder = percentAt, width, ""
	case t.Idle() || cells[0] == "All files":
	case len(cells) <= t.percentAt+1 || strings.HasPrefix(cells[t.percentAt], "-"):
		t.Stray()
	case t.nameWidth-width > 1:
		t.add(path.Join(t.folder, cells[0]), cells[t.percentAt], cells[t.percentAt+1])
	default:
		if t.folder = strings.ReplaceAll(cells[0], `\`, "/"); path.Ext(strings.TrimPrefix(t.folder, evidence.Cut)) != "" {
			t.add(t.folder, cells[t.percentAt], cells[t.percentAt+1])
		}
	}
	return false
}

func (t *tableReader) add(name, percent, lines string) {
	switch share, err := strconv.ParseFloat(percent, 64); {
	case err != nil:
		t.Add(evidence.CoveredFile{Path: name, Others: evidence.LineUnknown})
	case share == 100:
		// The list then holds the lines of branches that were not taken.
		t.Add(evidence.CoveredFile{Path: name, Others: evidence.LineExecuted})
	case share == 0 && lines == "":
		t.Add(evidence.CoveredFile{Path: name})
	case share == 0:
		t.Add(evidence.CoveredFile{Path: name, Others: evidence.LineUnexecuted})
	default:
		items := strings.Split(lines, ",")
		whole := !strings.HasPrefix(lines, evidence.Cut)
		if !whole {
			// The cut may run through a number.
			items = items[1:]
		}
		t.Add(coverage.Missing(name, items, whole, 1))
	}
}
