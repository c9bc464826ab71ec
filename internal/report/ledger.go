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
	// Tests holds those tests, the ones that the change moves or removes, and
	// the ones that the base commit ran and this one did not.
	Tests []LedgerEntry `json:"tests,omitempty"`
}

// LedgerEntry is one test. Without a name, it stands for Count tests of a file or a package.
type LedgerEntry struct {
	Path    string `json:"path,omitempty"`
	Line    int    `json:"line,omitempty"`
	Package string `json:"package,omitempty"`
	Name    string `json:"name,omitempty"`
	Count   int    `json:"count,omitempty"`
	// Edit is "added", "edited", "moved", "removed" or "untouched".
	Edit string `json:"edit"`
	// Fate is "passed", "ran", "unknown", "not run", "skipped", "switched off", "lost" or "retired".
	Fate string `json:"fate"`
	// Doubted is set when something points to the fate, and nothing proves it.
	Doubted bool   `json:"doubted,omitempty"`
	Why     string `json:"why,omitempty"`
}
