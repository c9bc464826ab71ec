package receipt

// KindLive is the kind of a receipt of one live scenario on one backend.
const KindLive Kind = "live"

// Scenario says what a live receipt is of. It is in the header, so that a run
// that was killed still replaces an earlier pass.
type Scenario struct {
	Name    string `json:"name"`
	Backend string `json:"backend,omitempty"`
	// Definition is the digest of the commands and variables that ran.
	Definition string `json:"definition"`
	Marker     string `json:"marker"`
}

// Live is the result of a live scenario.
type Live struct {
	// Result is "PASS", "FAIL" or "UNTESTED".
	Result string     `json:"result"`
	Cause  string     `json:"cause,omitempty"`
	Cites  []Citation `json:"cites,omitempty"`
	// Left holds what the clean-up did not remove.
	Left []string `json:"left,omitempty"`
}

// Citation is a line of the receipt's output that the result rests on.
type Citation struct {
	Step string `json:"step"`
	Line int    `json:"line"`
	Text string `json:"text"`
}
