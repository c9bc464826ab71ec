package inspect

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// codeSource is a changed file after the change.
type codeSource struct {
	change.File
	hunks []change.Hunk
	// Unless it is whole, text has only the lines that the patch shows, each at its number.
	text  []byte
	whole bool
}

// readSource reads a file, and makes the patch that GitHub leaves out of a large change.
func (in *coverageInspector) readSource(ctx context.Context, file change.File) (s codeSource, err error) {
	if s.File = file; file.Status == change.Added && file.Patch != "" {
		return s, nil
	}
	if s.text, err = in.read(ctx, in.trees.Head, file.Path); s.text == nil || err != nil {
		return s, err
	}
	before := []byte{}
	if file.Patch == "" && file.Status != change.Added {
		if before, err = in.read(ctx, in.trees.Base, file.PathBefore()); before == nil {
			return s, err
		}
	}
	if s.whole = true; file.Patch == "" {
		s.Patch = change.Diff(before, s.text)
	}
	return s, nil
}

// parse reports whether there is a patch.
func (s *codeSource) parse() bool {
	var err error
	if s.hunks, err = change.ParsePatch(s.Patch); err != nil || len(s.hunks) == 0 {
		return false
	}
	if s.whole {
		return true
	}
	const lastLine = 1 << 20
	s.text, s.whole = nil, s.Status == change.Added
	next := 1
	for _, hunk := range s.hunks {
		for _, line := range hunk.Lines {
			if line.Kind != change.Deletion && line.New >= next && line.New <= lastLine {
				s.text = append(append(s.text, strings.Repeat("\n", line.New-next)...), line.Text+"\n"...)
				next = line.New + 1
			}
		}
	}
	return true
}

// changedLines returns the added lines that hold code, without those of the file's own tests.
func (s *codeSource) changedLines() (lines []analysis.CodeLine) {
	code, statements := s.codeLines()
	var tests []testsource.Span
	if catalog.LanguageOf(s.Path).InlineTests != "" {
		for _, test := range catalog.Parse(s.Path, s.text).Tests {
			tests = append(tests, test.Span)
		}
	}
	for _, hunk := range s.hunks {
		for _, line := range hunk.Lines {
			inTest := slices.ContainsFunc(tests, func(span testsource.Span) bool { return span.Contains(line.New) })
			if line.Kind == change.Addition && code.Has(line.New) && !inTest {
				lines = append(lines, analysis.CodeLine{Number: line.New, Text: strings.TrimSpace(line.Text), Statement: statements.Has(line.New)})
			}
		}
	}
	return lines
}

// codeLines returns the lines that are neither blank nor comments, and those on which a statement seems to start.
func (s *codeSource) codeLines() (code, statements evidence.Lines) {
	for _, token := range catalog.LanguageOf(s.Path).Grammar.Lex(s.text) {
		if token.Kind == testsource.Comment {
			continue
		}
		if code.Add(token.Line, token.EndLine()); token.Kind == testsource.Word {
			statements.Add(token.Line, token.Line)
		}
	}
	if find := catalog.MeasuredAs(s.Path).Statements; find != nil && s.whole {
		if found, ok := find(bytes.TrimPrefix(s.text, []byte("\uFEFF"))); ok {
			statements = nil
			for _, line := range found {
				statements.Add(line, line)
			}
		}
	}
	return code, statements
}
