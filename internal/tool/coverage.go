package tool

import (
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/coverage"
)

// Measuring is how an ecosystem's tools tell which lines ran.
type Measuring struct {
	Reports []coverage.Format
	// Tables are what they print. Such a reader leaves every line to the runners' readers too.
	Tables    []*console.Format
	Languages []Measured
	// Generated matches the names of the source files that its tools write.
	Generated Pattern
	// Raw matches the names of the data files that only its own tools can read.
	Raw Pattern
	// Artifacts are words in the names of artifacts that hold coverage, and Pages the folders of HTML reports.
	Artifacts, Pages words.List
}

// Measured is what coverage needs to know of a language.
type Measured struct {
	Language *Language
	// Statements returns the lines on which a statement starts, for the formats that do not tell.
	// Without it, or when it reports false, they are the lines that hold a word outside a comment.
	Statements func(src []byte) (lines []int, ok bool)
	// Conditional reports whether a build may leave the file out of its package.
	Conditional func(file string, src []byte) bool
	// Advice is the one thing to do to get coverage in CI, and LocalAdvice in a receipt.
	Advice, LocalAdvice string
}
