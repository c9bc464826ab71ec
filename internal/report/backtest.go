package report

// Backtest is what the gate would have said of merged pull requests.
type Backtest struct {
	Schema       int          `json:"schema"`
	PullRequests []PastPull   `json:"pull_requests"`
	Rules        []RuleRecord `json:"rules"`
	Requests     int          `json:"requests"`
	// Causes are the reasons for the blocks, the commonest first.
	Causes []Cause `json:"causes"`
	// Policy holds the lines of all Causes as one piece of YAML. With them, PassedWithPolicy pull requests pass.
	Policy           string `json:"policy,omitempty"`
	PassedWithPolicy int    `json:"passed_with_policy,omitempty"`
}

// Cause is one reason for which pull requests would have been blocked.
type Cause struct {
	Rules        []string `json:"rules"`
	PullRequests []int    `json:"pull_requests"`
	// Message and Fix are those of the newest pull request's finding.
	Message string `json:"message"`
	Fix     string `json:"fix"`
	// Policy is a line of YAML that lifts the block, where the policy is the right place for that.
	Policy string `json:"policy,omitempty"`
}

// Count returns the number of pull requests with this verdict.
func (b Backtest) Count(verdict Verdict) (n int) {
	for _, pull := range b.PullRequests {
		if pull.Verdict == verdict {
			n++
		}
	}
	return n
}

// PastPull is one merged pull request. It has a Verdict or an Error.
type PastPull struct {
	Number  int     `json:"number"`
	Title   string  `json:"title"`
	URL     string  `json:"url"`
	Verdict Verdict `json:"verdict,omitempty"`
	Error   string  `json:"error,omitempty"`
	// Expired is set when logs that the verdict needs are gone, so that it says nothing of the pull request.
	Expired bool `json:"expired,omitempty"`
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
