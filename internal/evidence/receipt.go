package evidence

// Receipt is the record that greenproof left of a command. The command itself
// and its results are the Step and Executions with the same Origin.File.
type Receipt struct {
	Origin Origin
	Argv   []string
	// Commit is the commit that was checked out, and Parents are its parents.
	Commit  string
	Parents []string
	// Proof is set on a receipt of greenproof prove.
	Proof *Proof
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
