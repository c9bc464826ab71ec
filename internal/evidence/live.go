package evidence

// Live is the result of one live scenario on one backend.
type Live struct {
	Scenario, Backend string
	// Definition is the digest of the scenario as it ran.
	Definition string
	Result     LiveResult
	// Cause says why the result is not a pass.
	Cause string
	// Left holds what the clean-up did not remove.
	Left []string
}

// LiveResult says whether a marker was shown to be durable.
type LiveResult string

// The results of a live scenario.
const (
	LivePass     LiveResult = "PASS"
	LiveFail     LiveResult = "FAIL"
	LiveUntested LiveResult = "UNTESTED"
)
