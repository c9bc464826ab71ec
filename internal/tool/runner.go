package tool

import (
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/junit"
)

// Runner is a test runner or a task runner.
type Runner struct {
	// Name is what the evidence and the report call it. Its log and its report share it,
	// which is how they count once.
	Name evidence.Runner
	// Language is that of the tests that it runs. Without one, it may run any.
	Language *Language
	// Logs are the ways in which it prints results, and JUnit how it writes a report.
	Logs  []*console.Format
	JUnit *junit.Dialect
	// Tasks is set for a task runner, which may be a test runner too. Its task runs come from
	// the ecosystem's Marks, or from a reader in Logs that embeds taskrun.Builder.
	Tasks *Tasks

	Unit     Unit
	Subtests Subtests
	// NoPackage is what it calls tests that were chosen by file and not by package.
	NoPackage string
	// ListsFiles is set when it prints every file that ran, though without numbers.
	ListsFiles bool
	// ReportOmitsSkips is set when its report leaves out skipped tests.
	ReportOmitsSkips bool
	// ReportsAs lists the other runners whose dialect its reports may have, because it wraps or imitates them.
	ReportsAs []evidence.Runner
	// Browser is set when it tests a running application, and not a package's code.
	Browser bool
	// CountsPrograms is set when each of its tests is a whole program, which may be
	// in any language and hold any number of tests.
	CountsPrograms bool
	// Imports are the modules by which a test file shows that it is written for this runner.
	Imports words.List

	Advice Advice
}

// Unit is what a runner reports its results by.
type Unit uint8

// The units. Only ByFile tells in which file a test lies.
const (
	// ByFile collects the test files below the folder that it starts in.
	ByFile Unit = iota
	// ByFolder has one result for each folder, which it names by an import path.
	ByFolder
	// ByTarget has one result for each target of a package, which it names by its first file.
	ByTarget
	// ByProgram has one result for each compiled program. The folder that it starts in says nothing of its source.
	ByProgram
)

// Subtests is how a runner names a test inside a test.
type Subtests uint8

// The ways to name subtests.
const (
	NoSubtests Subtests = iota
	// Slashed subtests follow their parent's name and a slash.
	Slashed
	// Nested subtests are printed under their parent, which counts as a test too.
	Nested
)

// Advice holds whole sentences that tell a user how to get more from a runner.
type Advice struct {
	// Names gets each test or task named, Reasons the reasons for skips, and Subtest a subtest's name checked.
	Names, Reasons, Subtest string
	// Fresh ends the sentence "For fresh results, run".
	Fresh string
}

// Tasks is what is particular to a task runner.
type Tasks struct {
	// Noun is what it calls a task, if not "task".
	Noun string
	// Command starts tasks by name. Filter, if it is set, follows the name and chooses a package.
	Command words.List
	Filter  func(pkg string) string
	// Alone, if it is set, is the command that runs just this task.
	Alone func(evidence.Task) string
	// Output is advice on getting the tasks' output into the log, without a full stop.
	Output string
	// Empty is the whole advice for a run that started no tests.
	Empty string
}
