package evidence

// Coverage is what one report, or one table in a log, says of the lines that ran.
type Coverage struct {
	Origin Origin
	Format string
	// Files holds those that may be in the change, and enough others to tell where the names start from.
	Files []CoveredFile
	// Coarse is set when the format speaks of stretches of lines, whether or not each holds a statement.
	Coarse bool
	// OmitsExecuted is set when a table says that it leaves out the files in which every line ran.
	OmitsExecuted bool
	// Fault is set, and Files empty, for a report that was not read. It is no Problem of
	// the Set, since a coverage report cannot hide a failed test.
	Fault *CoverageFault

	// Roots are the folders that the report says its names start from.
	Roots []string
	// Floating is set when the names start from the folder that all of them share, wherever the tool ran.
	Floating bool
	// RunLine is the line of the execution that a table belongs to, or 0.
	RunLine int
	// A receipt knows the Checkout's absolute path, and the Path of a report in it.
	Checkout, Path string
}

// CoverageFault says why a coverage report was not read.
type CoverageFault struct {
	Kind   ProblemKind
	Detail string
}

// Cut stands at the start of a file's or folder's name that a table has shortened.
const Cut = "..."

// CoveredFile is what a Coverage says of one file.
type CoveredFile struct {
	// Path is as it was printed. With Package, it is the name of a package, for each of whose files this holds.
	Path    string
	Package bool
	// A line that is in several sets is in the state of the first. One that is in none is in that of Others.
	Executed, Unexecuted, Unknown Lines
	Others                        LineState
}

// LineState is what is known of one line.
type LineState uint8

// The states of a line.
const (
	NoStatement LineState = iota
	LineUnknown
	LineUnexecuted
	LineExecuted
)

// At returns the state of a line.
func (f *CoveredFile) At(line int) LineState {
	switch {
	case f.Executed.Has(line):
		return LineExecuted
	case f.Unexecuted.Has(line):
		return LineUnexecuted
	case f.Unknown.Has(line):
		return LineUnknown
	default:
		return f.Others
	}
}

// NamesLines reports whether what it says depends on line numbers.
func (f *CoveredFile) NamesLines() bool { return len(f.Executed)+len(f.Unexecuted)+len(f.Unknown) > 0 }
