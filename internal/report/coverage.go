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
