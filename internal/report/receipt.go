package report

// Receipt is a recorded command that the verdict rests on.
type Receipt struct {
	Command string `json:"command"`
	// Result is how it ended: "exit 0", "killed by SIGTERM", "proven".
	Result string `json:"result"`
	File   string `json:"file"`
	// Stderr is the end of what the command wrote to standard error.
	Stderr string `json:"stderr,omitempty"`
}
