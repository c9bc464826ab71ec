// Package istanbul reads the coverage that jest, vitest, c8 and nyc write and print through Istanbul.
package istanbul

import (
	"encoding/json"
	"io"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/coverage"
	"github.com/greenproof/greenproof/internal/read/jsonstream"
)

// Report is the format of coverage-final.json.
var Report = coverage.Format{Name: "Istanbul JSON", Usual: `coverage-final\.json`, Sniff: reportStart.Match, Parse: parseReport}

// reportStart is an object whose first key is a path, which tells it from a test report that holds coverage too.
var reportStart = lazyre.New(`^\s*\{\s*"[^"]*[./\\][^"]*"\s*:\s*\{[\s\S]*"(?:statementMap|branchMap|fnMap)"\s*:`)

type entry struct {
	StatementMap map[string]struct{ Start struct{ Line int } }
	Counts       map[string]float64 `json:"s"`
	// InputSourceMap is set while the lines are still those of the compiled code.
	InputSourceMap *json.RawMessage
	// Data holds all of the above in what some versions of jest write.
	Data *entry
}

// parseReport counts a statement on the line where it starts, as Istanbul does.
func parseReport(r io.Reader, b *coverage.Builder) error {
	return coverage.EachFile(jsonstream.New(r, "a report of Istanbul"), b, func(file *coverage.Record, e entry) {
		if e.Data != nil {
			e = *e.Data
		}
		if e.InputSourceMap != nil {
			file.Unknown()
			return
		}
		for id, count := range e.Counts {
			file.Line(e.StatementMap[id].Start.Line, count != 0)
		}
	})
}
