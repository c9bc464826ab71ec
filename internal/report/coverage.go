package report

// Coverage says how many of the change's executable lines a test executed.
type Coverage struct {
	Changed  int            `json:"changed"`
	Executed int            `json:"executed"`
	Files    []FileCoverage `json:"files"`
}

// FileCoverage is a changed file with lines that no test executed.
type FileCoverage struct {
	Path       string `json:"path"`
	Unexecuted []int  `json:"unexecuted"`
}

// CoverageGap is the changed code of which no coverage is known. Coverage counts none of it.
type CoverageGap struct {
	Files []string `json:"files"`
	// Reason and Fix are sentences, written like those of a Finding.
	Reason string `json:"reason"`
	Fix    string `json:"fix"`
}

// Range is some lines of a file that a finding is about.
type Range struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	EndLine int    `json:"end_line"`
	// Message is a sentence about these lines alone.
	Message string `json:"message"`
}
