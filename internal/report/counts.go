package report

import (
	"encoding/json"
	"strconv"
)

// Tasks sums the task runners' results. Successful includes Cached.
type Tasks struct {
	Total      Count    `json:"total"`
	Successful Count    `json:"successful"`
	Cached     Count    `json:"cached"`
	Failed     []string `json:"failed"`
	// Unfinished holds the tasks that never started or were interrupted.
	Unfinished []string `json:"unfinished"`
}

// Tests sums the test runners' results.
type Tests struct {
	Passed     Count `json:"passed"`
	Failed     Count `json:"failed"`
	Errors     Count `json:"errors"`
	Skipped    Count `json:"skipped"`
	XFailed    Count `json:"xfailed"`
	XPassed    Count `json:"xpassed"`
	Todo       Count `json:"todo"`
	Deselected Count `json:"deselected"`
	Flaky      Count `json:"flaky"`
	// Partial is set when more tests ran than the evidence counts.
	Partial bool `json:"partial,omitempty"`
}

// Distinct counts each task and test once, however many matrix legs, runs and
// events repeated it. Its skipped tests are those that no job ran.
type Distinct struct {
	Tasks Tasks `json:"tasks"`
	Tests Tests `json:"tests"`
	// Advice says how to get the tests counted, where a runner prints no counts.
	Advice string `json:"advice,omitempty"`
}

// Count is a number that the evidence may not hold. The zero value is unknown,
// which is null in JSON.
type Count struct {
	N     int
	Known bool
}

// Exactly returns a known count.
func Exactly(n int) Count { return Count{N: n, Known: true} }

// String returns the number, or "unknown".
func (c Count) String() string {
	if !c.Known {
		return "unknown"
	}
	return strconv.Itoa(c.N)
}

// MarshalJSON implements json.Marshaler.
func (c Count) MarshalJSON() ([]byte, error) {
	if !c.Known {
		return []byte("null"), nil
	}
	return json.Marshal(c.N)
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *Count) UnmarshalJSON(data []byte) error {
	*c = Count{Known: string(data) != "null"}
	return json.Unmarshal(data, &c.N)
}
