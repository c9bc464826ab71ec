package inspect

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// How many files are read for coverage. Any other is judged by its patch alone.
const (
	// fewCoverageReads keeps a push whose logs merely show a table within its requests.
	fewCoverageReads  = 10
	mostCoverageReads = 80
)

// coverageInspector holds the changed code against the coverage reports.
type coverageInspector struct {
	facts     *analysis.Facts
	trees     Trees
	readsLeft int
	// attributes is the repository's .gitattributes, once it has been needed.
	attributes *attributes
}

// inspectCoverage reads no file unless a report names one that changed.
func inspectCoverage(ctx context.Context, facts *analysis.Facts, trees Trees) error {
	files := facts.CodeFiles()
	if len(files) == 0 || trees.Head == nil {
		return nil
	}
	names, err := nameCoveredFiles(ctx, facts, trees.Head)
	if err != nil {
		return err
	}
	in := coverageInspector{facts: facts, trees: trees, readsLeft: fewCoverageReads}
	isReport := func(c evidence.Coverage) bool { return c.Origin.File != "" }
	if facts.Policy.Coverage.Min > 0 || slices.ContainsFunc(facts.Evidence.Coverage, isReport) {
		in.readsLeft = mostCoverageReads
	}
	for _, file := range files {
		code, generated, err := in.inspect(ctx, file, names.entries[file.Path])
		if err != nil {
			return fmt.Errorf("reading %s for its coverage: %w", file.Path, err)
		}
		if code.AmongMeasured = names.isAmongMeasured(file.Path); !generated {
			facts.Code = append(facts.Code, code)
		}
	}
	return nil
}

func (in *coverageInspector) inspect(ctx context.Context, file change.File, entries []entry) (code analysis.ChangedCode, generated bool, err error) {
	code = analysis.ChangedCode{Path: file.Path, Added: file.Status == change.Added}
	source := codeSource{File: file}
	if len(entries) > 0 || in.facts.Policy.Coverage.Min > 0 {
		if source, err = in.readSource(ctx, file); err != nil {
			return code, false, err
		}
		if generated, err = in.isMarkedGenerated(ctx, file.Path); generated || err != nil {
			return code, generated, err
		}
	}
	if !source.parse() {
		// Without coverage, nobody asks which lines of a file without a patch changed.
		code.Unread = !source.whole && (len(entries) > 0 || in.facts.Policy.Coverage.Min > 0)
		return code, false, nil
	}
	if source.saysGenerated() {
		return code, true, nil
	}
	code.Lines = source.changedLines()
	conditional := catalog.MeasuredAs(file.Path).Conditional
	shifts := map[merge][]int{}
	for _, e := range entries {
		if e.file.Package && conditional != nil && conditional(file.Path, source.text) {
			continue
		}
		reading, err := in.reading(ctx, e, source, code.Lines, shifts)
		if err != nil {
			return code, false, err
		}
		code.Readings = append(code.Readings, reading)
	}
	return code, false, nil
}

// reading looks the changed lines up in a report's entry. shifts remembers their numbers in each merge.
func (in *coverageInspector) reading(ctx context.Context, e entry, source codeSource, lines []analysis.CodeLine, shifts map[merge][]int) (r analysis.Reading, err error) {
	r = analysis.Reading{Origin: e.report.Origin, Format: e.report.Format, Coarse: e.report.Coarse, Doubt: analysis.LinesNotListed}
	numbers := list.Map(lines, func(line analysis.CodeLine) int { return line.Number })
	switch m := in.mergeOf(e.report.Origin); {
	case e.ambiguous:
		numbers, r.Doubt = nil, analysis.AmbiguousName
	case m.base != "" && e.file.NamesLines() && source.Status != change.Added:
		if _, known := shifts[m]; !known {
			if shifts[m], err = in.numbersIn(ctx, m, source, numbers); err != nil {
				return r, err
			}
		}
		if numbers = shifts[m]; numbers == nil {
			r.Doubt = analysis.ShiftedByMerge
		}
	}
	r.States = slices.Repeat([]evidence.LineState{evidence.LineUnknown}, len(lines))
	for i, number := range numbers {
		r.States[i] = e.file.At(number)
	}
	return r, nil
}

// read returns nil for a file that is not there, or that would cost too much.
func (in *coverageInspector) read(ctx context.Context, tree change.Tree, path string) ([]byte, error) {
	if in.readsLeft--; tree == nil || in.readsLeft < 0 && in.facts.Subject == analysis.Commit {
		return nil, nil
	}
	data, err := tree.Read(ctx, path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, change.ErrNotRead) {
		return nil, nil
	}
	return append([]byte{}, data...), err
}
