package testdiff

import (
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// Version is a file on one side of the change. Its Path is empty where there is no such file.
type Version struct {
	Path string
	testsource.File
	Code testsource.Code
	// Focus holds the lines of the marks that turn its other tests off.
	Focus []int

	// These are worked out on first use, since only a change that removes tests needs them.
	shared       testsource.Code
	declarations []testsource.Declaration
	words        map[string]bool
}

// Read makes a Version of a file that holds tests.
func Read(path string, src []byte) *Version {
	grammar := catalog.LanguageOf(path).Grammar
	v := &Version{Path: path, File: catalog.Parse(path, src), Code: grammar.Code(src)}
	if grammar.Checks != nil && grammar.Checks.Focus != nil {
		v.Focus = list.Map(grammar.Checks.Focus(v.Code), func(mark testsource.Code) int { return mark[0].Line })
	}
	return v
}

func (v *Version) outsideTests() testsource.Code {
	if v.shared == nil {
		v.shared = without(v.Code, list.Map(v.Tests, func(test testsource.Test) testsource.Span { return test.Span }))
	}
	return v.shared
}

func (v *Version) declared() []testsource.Declaration {
	if v.declarations == nil {
		v.declarations = append([]testsource.Declaration{}, v.Code.Declarations()...)
	}
	return v.declarations
}

func (v *Version) mentions(word string) bool {
	if v.words == nil {
		v.words = wordsIn(v.Code)
	}
	return v.words[word]
}

func without(c testsource.Code, spans []testsource.Span) testsource.Code {
	dropped := map[int]bool{}
	for _, span := range spans {
		for line := span.Start; line <= span.End; line++ {
			dropped[line] = true
		}
	}
	return list.Filter(c, func(token testsource.Piece) bool { return !dropped[token.Line] })
}
