package read

import (
	"bytes"
	"fmt"
	"io"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/local/receipt"
	"github.com/greenproof/greenproof/internal/read/coverage"
	"github.com/greenproof/greenproof/internal/read/text"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// IsCoverage reports whether head, in any encoding, is the start of a coverage report.
func IsCoverage(head []byte) bool {
	decoded, _ := text.Head(text.Decode(bytes.NewReader(head)), headSize)
	_, found := catalog.CoverageFormat(decoded)
	return found
}

// coverageReader returns the reader of a file that is a coverage report or is named like one, or nil.
func (rd *reader) coverageReader(name string, head []byte) readFunc {
	format, found := catalog.CoverageFormat(head)
	if !found && !catalog.IsNamedLikeCoverage(name) {
		return nil
	}
	return func(origin evidence.Origin, r io.Reader) evidence.Set {
		switch {
		case found:
			return evidence.Set{Coverage: []evidence.Coverage{format.Read(origin, r, rd.wanted)}}
		case string(bytes.TrimSpace(head)) == "{}":
			// What is written for a package whose tests load none of its files.
			return evidence.Set{}
		default:
			return evidence.Set{Coverage: []evidence.Coverage{brokenPromise(origin, head)}}
		}
	}
}

// readKeptCoverage reads a report in a receipt, if it is one of coverage.
func (rd *reader) readKeptCoverage(origin evidence.Origin, report receipt.Report, head []byte, whole io.Reader) evidence.Set {
	format, found := catalog.CoverageFormat(head)
	if !found {
		return evidence.Set{}
	}
	kept := format.Read(origin, whole, rd.wanted)
	kept.Origin.Line, kept.Path = 0, report.Path
	return evidence.Set{Coverage: []evidence.Coverage{kept}}
}

// brokenPromise is the fault of a file that is named like a coverage report, and does not begin like one.
func brokenPromise(origin evidence.Origin, head []byte) evidence.Coverage {
	fault := evidence.Problem{Origin: origin, Detail: "the file is empty"}
	if len(bytes.TrimSpace(head)) > 0 {
		fault.Detail = fmt.Sprintf("it does not begin like a report in %s format", words.Join(catalog.CoverageFormats(), "or"))
	}
	return coverage.Failed(fault)
}
