package evidence

import "time"

// Receipt is the record that greenproof left of a command. The command itself
// and its results are the Step and Executions with the same Origin.File.
type Receipt struct {
	Origin Origin
	Argv   []string
	// ID is the short name by which a person means a working tree's receipt.
	ID string
	// Dir is the folder that the command ran in, relative to the repository's root. It is empty for the root.
	Dir string
	// Variables names the environment variables that were on. It is nil when the receipt does not say.
	Variables []string
	// Tree identifies the files that the command ran on.
	Tree string
	// Commit is the commit that was checked out, and Parents are its parents.
	Commit  string
	Parents []string
	// Proof is set on a receipt of greenproof prove.
	Proof *Proof
	// Live is set on a receipt of greenproof live, which has no Step and no Executions.
	Live *Live

	// Identity is equal for receipts of which the later replaces the earlier.
	Identity string
	// Failed is set unless the command ran to its end and exited with 0.
	Failed bool
	// ExitUnknown is set when an agent did not report the exit code.
	ExitUnknown bool
	// Forgotten is set when somebody took the receipt out of a working tree's verdict.
	Forgotten bool
	// Ended is zero when greenproof was killed.
	Started, Ended time.Time
	// Result says how the command ended: "exit 0", "killed by SIGTERM".
	Result string
	// Stderr is the end of what the command wrote to standard error.
	Stderr string
	// RanTests and TestsFailed say what the receipt showed before it was joined.
	RanTests, TestsFailed bool
	// Silent is set when the command printed nothing.
	Silent bool
	// Mistyped is set when the command ran no test, because a program, path, flag or task that it names does not exist.
	Mistyped bool
	// Witnessed is set when an agent's hook wrote the receipt, and nobody asked for it.
	Witnessed bool

	// Dirty holds the tracked files that differed from the commit at the start.
	Dirty []string
	// Wrote holds the files that the command changed, without its by-products.
	Wrote []string
	// OldReports predate the run, and were not read.
	OldReports []OldReport
}

// OldReport is a test report that is older than the run that showed it.
type OldReport struct {
	Path string
	Made time.Time
	// Named is set when the command line holds the path.
	Named bool
}

// Proof is the result of running a command before and after a change.
type Proof struct {
	Result ProofResult
	// Base is the commit whose code the red half ran on.
	Base string
	// RedTests are the tests that failed there, where the runner named them.
	// Their files are relative to the repository's root.
	RedTests []Test
	// Cause says why a proof is inconclusive.
	Cause string
}

// ProofResult says whether a command was red before the change and green after it.
type ProofResult string

// The results of a proof.
const (
	Proven       ProofResult = "proven"
	NeverRed     ProofResult = "never red"
	Inconclusive ProofResult = "inconclusive"
)
