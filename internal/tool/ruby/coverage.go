package ruby

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/coverage"
	"github.com/greenproof/greenproof/internal/read/jsonstream"
	"github.com/greenproof/greenproof/internal/tool"
)

var measuring = tool.Measuring{
	Reports: []coverage.Format{
		{Name: "SimpleCov", Usual: `\.resultset\.json`, Sniff: resultSetStart.Match, Parse: parseResultSet},
		{Name: "SimpleCov", Usual: `coverage\.json`, Sniff: formattedStart.Match, Parse: parseFormatted},
	},
	Languages: []tool.Measured{{
		Language:    Language,
		Advice:      "Upload SimpleCov's `coverage/.resultset.json` as an artifact named `coverage`, with `include-hidden-files: true`.",
		LocalAdvice: "Run the tests with SimpleCov.",
	}},
	Artifacts: "simplecov resultset",
	Generated: `.*_pb\.rb`,
}

var (
	resultSetStart = lazyre.New(`^\s*\{\s*"[^"]*"\s*:\s*\{\s*(?:"timestamp"\s*:\s*\d+\s*,\s*)?"coverage"\s*:\s*\{\s*(?:\}|"[^"]+"\s*:\s*(?:\[|\{\s*"(?:lines|branches)"))`)
	formattedStart = lazyre.New(`^\s*\{[^{]*"meta"\s*:\s*\{[^{}]*"simplecov_version"`)
)

const simpleCovReport = "a SimpleCov report"

// parseResultSet reads .resultset.json, which has one result for each suite.
func parseResultSet(r io.Reader, b *coverage.Builder) error {
	s := jsonstream.New(r, simpleCovReport)
	return s.Object(func(string) error { return readResult(s, b) })
}

// parseFormatted reads what the JSON formatter writes.
func parseFormatted(r io.Reader, b *coverage.Builder) error {
	return readResult(jsonstream.New(r, simpleCovReport), b)
}

func readResult(s *jsonstream.Stream, b *coverage.Builder) error {
	return s.Object(func(key string) error {
		if key != "coverage" {
			return s.Skip()
		}
		return coverage.EachFile(s, b, func(file *coverage.Record, counts lineCounts) {
			for i, count := range counts {
				// A line without a statement has null or "ignored".
				if n, counted := count.(float64); counted {
					file.Line(i+1, n != 0)
				}
			}
		})
	})
}

// lineCounts has a count for each line. Before SimpleCov 0.18, the list stood by itself.
type lineCounts []any

func (c *lineCounts) UnmarshalJSON(data []byte) error {
	var file struct{ Lines []any }
	if json.Unmarshal(data, &file) != nil && json.Unmarshal(data, &file.Lines) != nil {
		return errors.New("the JSON is not " + simpleCovReport + ": a file has no list of lines")
	}
	for _, count := range file.Lines {
		if text, isText := count.(string); isText && text != "ignored" {
			return fmt.Errorf("the JSON is not %s: %.40q is no count of a line", simpleCovReport, text)
		}
	}
	*c = file.Lines
	return nil
}
