// Package report is the verdict as data. Its JSON form is a public format:
// fields may be added, but never renamed or removed.
package report

// Schema is the version of the JSON form.
const Schema = 1

// Report is everything that greenproof has to say about one commit.
type Report struct {
	Schema      int          `json:"schema"`
	Verdict     Verdict      `json:"verdict"`
	SHA         string       `json:"sha,omitempty"`
	PullRequest int          `json:"pull_request,omitempty"`
	Runs        []Run        `json:"runs"`
	Tasks       Tasks        `json:"tasks"`
	Tests       Tests        `json:"tests"`
	Distinct    Distinct     `json:"distinct,omitzero"`
	Results     []Result     `json:"results"`
	SkipGroups  []SkipGroup  `json:"skip_groups"`
	Packages    []Package    `json:"packages,omitempty"`
	Ledger      *Ledger      `json:"ledger,omitempty"`
	Coverage    *Coverage    `json:"coverage,omitempty"`
	CoverageGap *CoverageGap `json:"coverage_gap,omitempty"`
	Claims      []Claim      `json:"claims"`
	Answers     *Answers     `json:"answers,omitempty"`
	Receipts    []Receipt    `json:"receipts,omitempty"`
	Findings    []Finding    `json:"findings"`
	// Uncommitted is set when the verdict is of a working tree that differs from the commit.
	Uncommitted bool `json:"uncommitted,omitempty"`
	// Exempt is set when the change lies wholly in paths that need no tests.
	Exempt   bool      `json:"exempt,omitempty"`
	Override *Override `json:"override,omitempty"`
	// Refusals answer the commands in comments that had no effect.
	Refusals []Refusal `json:"refusals,omitempty"`
	// Requests is the number of API requests that counted against the quota.
	Requests int `json:"requests,omitempty"`
}

// Verdict is the gate's answer.
type Verdict string

// The verdicts.
const (
	Pass    Verdict = "pass"
	Fail    Verdict = "fail"
	Pending Verdict = "pending"
)

// Run is a workflow run that the verdict rests on.
type Run struct {
	ID       int64  `json:"id"`
	Attempt  int    `json:"attempt"`
	Workflow string `json:"workflow"`
	Event    string `json:"event"`
	State    string `json:"state"`
	URL      string `json:"url"`
}

// Result is the share of the totals that one job, matrix leg or file gave.
type Result struct {
	Name  string `json:"name"`
	Run   int64  `json:"run,omitempty"`
	URL   string `json:"url,omitempty"`
	Tasks Tasks  `json:"tasks"`
	Tests Tests  `json:"tests"`
}

// SkipGroup is a number of tests that no job ran.
type SkipGroup struct {
	Name string `json:"name"`
	// Reason stays empty when the runner gave none.
	Reason string `json:"reason"`
	Count  int    `json:"count"`
	// Condition is the switch in the test's source: "skipped unless RUN_DB is 1".
	Condition string     `json:"condition,omitempty"`
	Allowance *Allowance `json:"allowance,omitempty"`
	// Touched is set when the change edits the group's file or the code that it tests.
	Touched bool `json:"touched,omitempty"`
}

// Allowance is the policy's acceptance of a skip.
type Allowance struct {
	Why string `json:"why"`
	// Until is a date such as 2027-06-01.
	Until   string `json:"until,omitempty"`
	Expired bool   `json:"expired,omitempty"`
}

// Refusal says why a command does not hold.
type Refusal struct {
	By string `json:"by"`
	// Command is "override", or "accept" with its ids.
	Command string `json:"command"`
	// Reason is a clause.
	Reason string `json:"reason"`
	URL    string `json:"url,omitempty"`
}

// Override is a maintainer's decision to let one commit pass.
type Override struct {
	By     string `json:"by"`
	Reason string `json:"reason"`
	URL    string `json:"url,omitempty"`
}
