package python

import (
	"bytes"
	"io"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/coverage"
	"github.com/greenproof/greenproof/internal/read/jsonstream"
	"github.com/greenproof/greenproof/internal/tool"
)

var measuring = tool.Measuring{
	Reports: []coverage.Format{{Name: "coverage.py JSON", Usual: `coverage\.json`, Sniff: coverageJSONStart.Match, Parse: parseCoverageJSON}},
	Tables:  []*console.Format{coverageTable},
	Languages: []tool.Measured{{
		Language: Language, Statements: measuredLines,
		Advice: printMissing, LocalAdvice: printMissing,
	}},
	Raw:       `\.coverage(?:[.*].*)?`,
	Generated: `.*_pb2(?:_grpc)?\.py`,
}

const printMissing = "Add pytest-cov's `--cov --cov-report=term-missing`, or run `coverage report -m` after `coverage run`."

var coverageJSONStart = lazyre.New(`^\s*\{\s*"(?:meta|files|totals)"\s*:\s*\{[\s\S]*"(?:branch_coverage|executed_lines|num_statements)"\s*:`)

func parseCoverageJSON(r io.Reader, b *coverage.Builder) error {
	type entry struct {
		Executed []int `json:"executed_lines"`
		Missing  []int `json:"missing_lines"`
	}
	s := jsonstream.New(r, "a report of coverage.py")
	return s.Object(func(key string) error {
		if key != "files" {
			return s.Skip()
		}
		return coverage.EachFile(s, b, func(file *coverage.Record, lines entry) {
			for _, line := range lines.Executed {
				file.Line(line, true)
			}
			for _, line := range lines.Missing {
				file.Line(line, false)
			}
		})
	})
}

// excluded matches the lines that coverage.py leaves out by default, each with the block that it opens.
var excluded = lazyre.New(`(?i)#\s*pragma[:\s]?\s*no\s*cover|^\s*if (?:typing\.)?TYPE_CHECKING:`)

// measuredLines returns the lines that coverage.py takes for statements.
func measuredLines(src []byte) (lines []int, ok bool) {
	const noCode words.List = "else finally global nonlocal ..."
	text := bytes.Split(src, []byte("\n"))
	var excludedBy testsource.Code
	for _, line := range logicalLines(syntax.Code(src)) {
		first := line[0]
		if excludedBy != nil && first.Column > excludedBy[0].Column {
			continue
		}
		excludedBy = nil
		isDocstring := len(line) == 1 && first.Kind == testsource.String
		switch {
		case excluded.Match(text[first.Line-1]) || excluded.Match(text[line.Span().End-1]):
			excludedBy = line
		case !isDocstring && !noCode.Has(first.Text):
			lines = append(lines, first.Line)
		}
	}
	return lines, true
}
