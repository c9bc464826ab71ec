// Package coverage streams coverage reports, and gathers the tables that logs
// show. It holds the formats that belong to no single ecosystem.
package coverage

import (
	"errors"
	"fmt"
	"io"
	"path"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/read/text"
)

// Format is a format of coverage report.
type Format struct {
	Name string
	// Usual matches the lower-case names that promise such a report, whatever the file holds.
	Usual string
	// Coarse is as in evidence.Coverage.
	Coarse bool
	// Sniff tells it by its first bytes, and Parse reads it from UTF-8.
	Sniff func(head []byte) bool
	Parse func(io.Reader, *Builder) error
}

// Wanted holds the names, without folders, of the files whose lines matter.
type Wanted map[string]bool

// Want returns the names of these paths.
func Want(paths []string) Wanted {
	wanted := Wanted{}
	for _, file := range paths {
		wanted[path.Base(file)] = true
	}
	return wanted
}

// Read reads a report. Of one that cannot be read to its end, only the fault is kept.
func (f Format) Read(origin evidence.Origin, r io.Reader, wanted Wanted) evidence.Coverage {
	b := Builder{wanted: wanted}
	err := f.Parse(r, &b)
	if err == nil && b.spent > maxBytes {
		err = text.LimitError(fmt.Sprintf("its lines of the changed files take more than %d MiB", maxBytes>>20))
	}
	if err != nil {
		if at, ok := errors.AsType[*lineError](err); ok {
			origin.Line = at.line
		}
		return Failed(text.Problem(origin, err))
	}
	return evidence.Coverage{Origin: origin, Format: f.Name, Coarse: f.Coarse, Roots: b.roots, Files: b.files()}
}

// Failed is a report that was not read.
func Failed(fault evidence.Problem) evidence.Coverage {
	return evidence.Coverage{Origin: fault.Origin, Fault: &evidence.CoverageFault{Kind: fault.Kind, Detail: fault.Detail}}
}

// lineError is an error at a line of the report.
type lineError struct {
	error
	line int
}

func (e *lineError) Unwrap() error { return e.error }

// EachLine calls visit with each line that is not blank, until it fails.
func EachLine(r io.Reader, visit func(line []byte) error) (err error) {
	readErr := text.EachLine(r, func(l *text.Line) {
		if line := trimSpace(l.Text); err == nil && len(line) > 0 {
			if err = visit(line); err != nil {
				err = &lineError{err, l.Number}
			}
		}
	})
	if readErr != nil {
		return readErr
	}
	return err
}

// trimSpace is bytes.TrimSpace for ASCII, which the compiler inlines.
func trimSpace(line []byte) []byte {
	for len(line) > 0 && line[len(line)-1] <= ' ' {
		line = line[:len(line)-1]
	}
	for len(line) > 0 && line[0] <= ' ' {
		line = line[1:]
	}
	return line
}

func baseName(printed string) string { return path.Base(slash.From(printed)) }
