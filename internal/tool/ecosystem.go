// Package tool is the contract between greenproof and the ecosystems whose
// tests it judges. Each folder below it fills in one Ecosystem, and catalog
// lists them. No code outside these folders names a runner or a language.
//
// The zero value of every field is the usual case, so an ecosystem states only
// what is particular to it.
package tool

import (
	"io"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/junit"
	"github.com/greenproof/greenproof/internal/read/output"
)

// Ecosystem is all that is known of one language and its tools.
type Ecosystem struct {
	Languages []*Language
	Runners   []*Runner
	Programs  []*Program
	// Chores are the programs that never run tests, such as linters and installers.
	Chores   words.List
	Wrappers []Wrapper
	// Marks say how its tools label the output of the programs that they start.
	Marks   []func(output.Tools) output.Marks
	Reports []Report
	// Linters recognise the JUnit XML that is no report of tests.
	Linters []junit.Linter
	// Tokens are the shapes of its registries' access tokens, which receipts must not keep.
	Tokens []Token

	Files      Files
	Settings   Settings
	Strictness Strictness
	Names      Names
	Outlook    Outlook
	Coverage   Measuring
	Prose      Prose
	Sandbox    Sandbox
}

// Pattern is a regular expression, which the catalog joins to those of other ecosystems with '|'.
type Pattern string

// Whole matches a text that is the pattern and nothing else.
func (p Pattern) Whole() lazyre.Regexp { return lazyre.New(`^(?:` + string(p) + `)$`) }

// Report is a format of report besides JUnit XML.
type Report struct {
	// Writers are the tools that write it.
	Writers words.List
	// Sniff tells it by its first bytes. Read never fails: it returns a Problem.
	Sniff func(head []byte) bool
	Read  func(evidence.Origin, io.Reader) evidence.Set
}

// Token is a secret that has a fixed opening.
type Token struct {
	Opening string
	Rest    Pattern
}

// Files names the folders and files that an ecosystem's tools make.
type Files struct {
	// Installed folders hold other people's code. Copies are those of them that
	// may also hold an installed copy of the repository's own.
	Installed, Copies words.List
	// Private folders are a tool's own, and hold no results.
	Private words.List
	// Scratch folders are where a tool runs tests. A report may be left in one,
	// but an upload of it repeats what the log says.
	Scratch words.List
	// Built matches the names of caches and outputs that were made from the code.
	Built Pattern
	// Resources are paths of folders that hold the input of tests.
	Resources words.List
	// Archives are the extensions of archives that hold a program, never results.
	Archives words.List
	// Sources are the extensions of source code in none of the Languages.
	Sources words.List
	// Scripts are the extensions of files that can be run, in none of the Languages.
	Scripts words.List
	// Manifests make their folder a project, in a language that has no Packaging.
	Manifests words.List
	// Suites are the extensions of the files after which a report may name a suite.
	Suites words.List
	// Helpers matches the names, without extension, of files that serve tests.
	Helpers Pattern
	// EventKeys are the keys with which a line of a tool's JSON output begins.
	EventKeys words.List
}

// Settings tells the configuration that decides which tests run from the rest.
type Settings struct {
	// Discovery matches the names of files that only say which tests a runner
	// finds, and Commands those of other files that may too.
	Discovery, Commands Pattern
	// Linters matches the files in the root that only linters and formatters read.
	Linters Pattern
	// ExcludingFlags matches a flag whose value leaves tests out. OtherTools
	// matches a line on which such a flag is not a runner's.
	ExcludingFlags, OtherTools Pattern
	// ExcludingKeys hold lists of tests to leave out. So do "exclude" and "ignore"
	// inside a Section, and anywhere in a file that OwnFiles matches.
	ExcludingKeys, Sections words.List
	OwnFiles                Pattern
}

// Names holds the words that give away what a script, step, action or artifact is for.
type Names struct {
	// Tests and Chores are words in the names of scripts, and ChoreActions in those of actions.
	Tests, Chores, ChoreActions words.List
	// Reviewers are review bots and AI agents, as programs or as words in the names of actions.
	Reviewers words.List
	// Reports and Builds are words in the names of artifacts and folders.
	Reports, Builds words.List
}

// Prose is how people write of an ecosystem's tests. See the package claims.
type Prose struct {
	// Names may stand before "tests" without narrowing them. Versioned ones are
	// followed by a number that is no count.
	Names, Versioned words.List
	// Checks can pass without being tests.
	Checks words.List
	// A test command in plain text is a Launcher, if any, and then either one of
	// Commands, or one of Tools with the word "test".
	Launchers, Commands, Tools Pattern
	// Harmless matches the flags and variables that turn on no further test.
	Harmless Pattern
	// Summaries read the lines of pasted output that are not plain counts.
	Summaries []func(line string) (Pasted, bool)
}

// Pasted is a line of a tool's output in a description.
type Pasted struct {
	// Plain is the line in plain words: "12 passed". Without it, the line says only Green or not.
	Plain string
	Green bool
	// Package is what the line speaks of. AnyTasks is set when that need not be tests.
	Package  string
	AnyTasks bool
}

// Sandbox is what prove must know to run tests in a copy of the checkout.
type Sandbox struct {
	// Folders, and the folders that hold one of the Markers, are installed packages.
	Folders, Markers words.List
	// Pointers matches the paths of files in which installers write the checkout's
	// path, and Stale those of installed files that must not be copied.
	Pointers, Stale Pattern
	// Preloads lead a program's imports into the sandbox.
	Preloads []Preload
	// AbsentCode matches an error that only says that the code does not build or load.
	// Crashes matches one that reads like that or like a missing name, but is a fault of running code.
	AbsentCode, Crashes Pattern
	// MissingNames matches an error about a name, which a test may have asked of code that lacks it, or
	// the code of itself. The group "member" holds a name in an object or module, and "bare" any other.
	// "ofUndefined" holds one that was read from something that is itself missing. Without any, the error is cut short.
	MissingNames Pattern
}

// Preload is a file for a folder that comes first in the search path that Variable holds.
type Preload struct{ Variable, Name, Content string }
