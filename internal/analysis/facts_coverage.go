package analysis

import (
	"strings"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// CoverageFacts is the changed code, with what each coverage report says of it.
type CoverageFacts struct {
	// BaseTip is the commit of the base branch that GitHub names for the pull request.
	BaseTip string
	// Code holds the files of CodeFiles that are not generated.
	Code []ChangedCode
}

// ChangedCode is a source file to which the change adds lines.
type ChangedCode struct {
	Path  string
	Added bool
	// Lines are the new and edited ones, without those that are blank or comments. Unread is set when they are not known.
	Lines  []CodeLine
	Unread bool
	// Readings holds what the reports and tables that name the file say of Lines.
	Readings []Reading
	// AmongMeasured is set when a report covers other files like it, in its folder or one above.
	AmongMeasured bool
}

// CodeLine is a line after the change.
type CodeLine struct {
	Number int
	Text   string
	// Statement is set when one seems to start on it.
	Statement bool
}

// Reading is what one report or table says of one file.
type Reading struct {
	Origin evidence.Origin
	Format string
	Coarse bool
	// States has one for each of the file's changed lines. Doubt says why some may be unknown.
	States []evidence.LineState
	Doubt  Doubt
}

// Doubt is a reason why it is not known whether a line ran.
type Doubt uint8

// The doubts, from the one that is most worth telling.
const (
	// ShiftedByMerge means that the tests ran on a merge in which the line cannot be found.
	ShiftedByMerge Doubt = iota + 1
	// AmbiguousName means that the report's name fits this file and another.
	AmbiguousName
	// LinesNotListed means that a table gives only a percentage, or part of its list.
	LinesNotListed
	// DiffNotRead means that it is not known which lines changed.
	DiffNotRead
	// FileLeftOut means that no report names the file, and NoCoverage that there is no report.
	FileLeftOut
	NoCoverage
)

// CodeFiles returns the changed source files that tests could execute, going by their paths.
func (f *Facts) CodeFiles() []change.File {
	if !f.KnowsChange() {
		return nil
	}
	return list.Filter(f.Change.Files, func(file change.File) bool {
		addsNothing := file.Status == change.Removed || file.Status == change.Renamed && file.Patch == ""
		return !addsNothing && isProductCode(file.Path) && !f.Policy.Exempt.Matches(file.Path)
	})
}

// CodePaths returns the paths of CodeFiles.
func (f *Facts) CodePaths() []string {
	return list.Map(f.CodeFiles(), func(file change.File) string { return file.Path })
}

func isProductCode(file string) bool {
	declarations := catalog.LanguageOf(file).Declarations
	onlyDeclares := declarations != "" && strings.HasSuffix(file, declarations)
	forTests := catalog.IsTestFile(file) || catalog.IsSupport(file)
	return catalog.IsSource(file) && !onlyDeclares && !forTests && !catalog.IsNamedLikeGenerated(file)
}
