package catalog

import (
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/read/coverage"
	"github.com/greenproof/greenproof/internal/tool"
)

// CoverageFormat tells a coverage report by its first bytes.
func CoverageFormat(head []byte) (coverage.Format, bool) {
	for _, format := range All.Coverage.Reports {
		if format.Sniff(head) {
			return format, true
		}
	}
	return coverage.Format{}, false
}

// CoverageFormats names the formats of coverage report.
func CoverageFormats() []string {
	return slices.Compact(list.Map(All.Coverage.Reports, func(f coverage.Format) string { return f.Name }))
}

var (
	coverageName  = lazyre.New(`^(?:` + strings.Join(list.Map(All.Coverage.Reports, func(f coverage.Format) string { return f.Usual }), "|") + `)$`)
	rawName       = All.Coverage.Raw.Whole()
	generatedName = All.Coverage.Generated.Whole()
)

// IsNamedLikeCoverage reports whether a file's name promises a coverage report.
func IsNamedLikeCoverage(file string) bool {
	return coverageName.MatchString(strings.ToLower(path.Base(file)))
}

// IsNamedLikeRawCoverage reports whether a file's name shows that it holds data from which a report is yet to be made.
func IsNamedLikeRawCoverage(file string) bool { return rawName.MatchString(path.Base(file)) }

// IsNamedLikeGenerated reports whether a file's name shows that a tool wrote it.
func IsNamedLikeGenerated(file string) bool { return generatedName.MatchString(path.Base(file)) }

// MeasuredAs returns what coverage needs to know of a file's language. It is empty for most.
func MeasuredAs(file string) tool.Measured {
	for _, measured := range All.Coverage.Languages {
		if measured.Language == WrittenIn(file) {
			return measured
		}
	}
	return tool.Measured{}
}
