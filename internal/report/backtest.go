package report

// Backtest is what the gate would have said of merged pull requests.
type Backtest struct {
	Schema       int          `json:"schema"`
	PullRequests []PastPull   `json:"pull_requests"`
	Rules        []RuleRecord `json:"rules"`
	Requests     int          `json:"requests"`
}

// PastPull is one merged pull request. It has a Verdict or an Error.
type PastPull struct {
	Number  int     `json:"number"`
	Title   string  `json:"title"`
	URL     string  `json:"url"`
	Verdict Verdict `json:"verdict,omitempty"`
	Error   string  `json:"error,omitempty"`
	// Blocks and Warnings are rule ids.
	Blocks   []string `json:"blocks"`
	Warnings []string `json:"warnings"`
}

// RuleRecord counts the pull requests on which a rule blocked, or else warned.
type RuleRecord struct {
	Rule    string `json:"rule"`
	Blocked int    `json:"blocked"`
	Warned  int    `json:"warned"`
}
