package report

// Claims is what "greenproof claims" prints.
type Claims struct {
	Schema int     `json:"schema"`
	Claims []Claim `json:"claims"`
}

// Claim is something that a text says about tests, beside what was observed.
type Claim struct {
	Kind    string `json:"kind"`
	Scope   string `json:"scope,omitempty"`
	Passed  *int   `json:"passed,omitempty"`
	Failed  *int   `json:"failed,omitempty"`
	Skipped *int   `json:"skipped,omitempty"`
	Total   *int   `json:"total,omitempty"`
	Command string `json:"command,omitempty"`
	Text    string `json:"text"`
	// Status and Observed are empty when the claim was not held against evidence.
	Status   ClaimStatus `json:"status,omitempty"`
	Observed string      `json:"observed,omitempty"`
}

// ClaimStatus is what the evidence says to a claim.
type ClaimStatus string

// The statuses of a claim.
const (
	Confirmed    ClaimStatus = "confirmed"
	Contradicted ClaimStatus = "contradicted"
	Unverified   ClaimStatus = "unverified"
	// Untested is an admission that tests did not run, which CI did not make up for.
	Untested ClaimStatus = "untested"
)

// Answers is the filled template, with what the evidence says to it.
type Answers struct {
	Invariant string `json:"invariant,omitempty"`
	Oracle    string `json:"oracle,omitempty"`
	// Proof says what became of the oracle: "passed on this commit, and failed on 1a2b3c4".
	Proof string `json:"proof,omitempty"`
	// OracleState says how far that proof got, and ProofAdvice what would take it further.
	OracleState OracleState `json:"oracle_state,omitempty"`
	ProofAdvice string      `json:"proof_advice,omitempty"`
	// Pin says what became of the failing command hash.
	Pin string `json:"pin,omitempty"`
	// Reproduced is "reproduced in a sandbox" or "reproduced on CI", never "shipped".
	Reproduced string `json:"reproduced,omitempty"`
	Owner      string `json:"owner,omitempty"`
}

// OracleState is how far the evidence bears out the oracle.
type OracleState string

// The states of an oracle.
const (
	// OracleProven passed on this commit, and failed without the change.
	OracleProven OracleState = "proven"
	// OracleUnproven was not seen to do one or the other.
	OracleUnproven OracleState = "unproven"
	// OracleFailed does not exist, did not run or did not pass.
	OracleFailed OracleState = "failed"
)
