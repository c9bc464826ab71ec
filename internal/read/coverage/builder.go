package coverage

import (
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
)

// The limits on what is kept of one report.
const (
	// sampleFiles is how many files are kept although they are not wanted.
	sampleFiles = 500
	sampleBytes = 1 << 20
	maxBytes    = 32 << 20
	// fileBytes is roughly what a file costs beyond its name and lines.
	fileBytes = 200
	maxRoots  = 1000
	// MaxLine is the last line of a source file that is kept.
	MaxLine = 1 << 20
)

// Builder gathers the files of one report, in bounded memory.
type Builder struct {
	wanted  Wanted
	records []*Record
	byName  map[string]*Record
	roots   []string
	spent   int
}

// Record takes the lines of one file. A nil Record drops them.
type Record struct {
	file    evidence.CoveredFile
	builder *Builder
}

// File returns the record of a file, which a report may name many times. It is nil for one that is not kept.
func (b *Builder) File(name string) *Record {
	if known := b.byName[name]; known != nil {
		return known
	}
	inSample := len(b.records) < sampleFiles && b.spent < sampleBytes
	if name == "" || b.spent > maxBytes || !inSample && !b.wanted[baseName(name)] {
		return nil
	}
	if b.byName == nil {
		b.byName = map[string]*Record{}
	}
	record := &Record{file: evidence.CoveredFile{Path: strings.Clone(name)}, builder: b}
	b.records, b.byName[record.file.Path], b.spent = append(b.records, record), record, b.spent+fileBytes+len(name)
	return record
}

// Root notes a folder that the names may start from.
func (b *Builder) Root(folder string) {
	if folder = strings.TrimSpace(folder); folder != "" && len(b.roots) < maxRoots {
		b.roots = append(b.roots, folder)
	}
}

func (b *Builder) files() []evidence.CoveredFile {
	return list.Map(b.records, func(r *Record) evidence.CoveredFile { return r.file })
}

// Unknown notes that the report cannot tell of the file's lines.
func (r *Record) Unknown() { r.file.Others = evidence.LineUnknown }

// Line notes whether a statement on a line was executed.
func (r *Record) Line(line int, executed bool) { r.Lines(line, line, executed) }

// Lines is Line for each line from first to last.
func (r *Record) Lines(first, last int, executed bool) {
	if r == nil || first < 1 || last < first || last > MaxLine || r.builder.spent > maxBytes {
		return
	}
	lines := &r.file.Unexecuted
	if executed {
		lines = &r.file.Executed
	}
	r.builder.spent += lines.Add(first, last)
}
