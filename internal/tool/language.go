package tool

import (
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/console"
)

// Language is a programming language.
type Language struct {
	// Extensions has the usual one first.
	Extensions words.List
	// Interpreters are the programs that run one of its files.
	Interpreters words.List
	// TestedFromOthers is set when its code is often tested from another language.
	TestedFromOthers bool

	// Packaging finds its packages. Without it, a change in the language is never
	// held against its tests, and the fields below are not used.
	Packaging *Packaging
	// IsTest reports whether a runner would take the file for tests, going by its path.
	IsTest func(file string) bool
	// InlineTests is set when tests also lie in ordinary source files. It holds
	// the likeliest of those, from a package's folder.
	InlineTests words.List
	// FolderFile is the name, without extension, of the file that stands for its folder.
	FolderFile string
	// Declarations is how the files end that hold no code to run.
	Declarations string
	// Grammar reads the tests in a source file.
	Grammar testsource.Grammar
	// Imports reports whether an import in a test file names a source file, whose owner may be nil.
	Imports func(test, imported, source string, owner *Package) bool
	// OwnNamesake reports whether an import says which file of this name, without extension, a test means.
	OwnNamesake func(imported, name string) bool

	Naming Naming
	// Advice is for an oracle that no runner was seen to run.
	Advice Advice
}

// Unknown stands for every language without Packaging.
var Unknown = new(Language)

// Extension is the language's usual extension.
func (l *Language) Extension() string { return l.Extensions.Fields()[0] }

// TestsWholePackage reports whether a test reaches its package's code without importing any file of it.
func (l *Language) TestsWholePackage() bool { return l.ByFolder() || l.InlineTests != "" }

// ByFolder reports whether each folder of its source files is a package.
func (l *Language) ByFolder() bool { return l.Packaging != nil && l.Packaging.ByFolder }

// Naming is how runners and people spell the name of a test.
type Naming struct {
	// Titles is set when a test's name is any text, and not an identifier.
	Titles bool
	// Dotted is set when people may write a file's path with dots and no extension.
	// Modules is set when runners do too, and Main is then their name for the file that was started.
	Dotted, Modules bool
	Main            string
	// Classes is set when runners name a test's class and not its file. A Test's Suite and a TestFile's
	// Path are then a class, which stands for the source file of that name: "com.acme.CartTest", "com/acme/CartTest".
	Classes bool
	// Split parts a runner's name for a test into what holds the test, and its own name.
	// Without it, " > " stands between them.
	Split func(evidence.Test) (outer, name string)
	// Holds, if it is set, decides whether outer means these suites of this file.
	Holds func(outer, file string, suites []string) bool
}

// SplitAt is a Naming.Split for runners that put separator between a test and what holds it.
func SplitAt(separator string) func(evidence.Test) (outer, name string) {
	return func(test evidence.Test) (string, string) {
		full := strings.ReplaceAll(strings.TrimSpace(test.FullName()), " > ", separator)
		if outer, name, found := console.CutLast(full, separator); found {
			return outer, strings.TrimSpace(name)
		}
		return "", full
	}
}
