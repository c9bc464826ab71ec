package report

// Ledger says what became of the tests that the change touches.
type Ledger struct {
	// Written counts the tests that the change adds or edits.
	Written int `json:"written"`
	// Passed counts those of them that were seen to pass, and Unknown those of which the evidence cannot tell.
	Passed  int `json:"passed"`
	Unknown int `json:"unknown"`
	// Advice is the one thing to do to make the unknown ones known.
	Advice string `json:"advice,omitempty"`
}
