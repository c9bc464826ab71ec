package console

import "strings"

// The limits on what is kept. Counts and faults are never dropped.
const (
	// PassedBytes is the point at which names of passed tests stop being kept,
	// and detailBytes the point for every other name.
	PassedBytes = 10 << 20
	DetailBytes = 16 << 20
	// SubtestBytes comes early, so that passed subtests cannot crowd out the tests.
	SubtestBytes = 2 << 20
	// entryBytes is roughly what a kept name costs beyond its text.
	entryBytes = 160
	// MaxText is the longest name, reason or message.
	MaxText = 1000
	// maxRuns is the number of executions after which a stream adds them up by runner.
	maxRuns = 10_000
	// MaxRunning is how many tests that have started and not ended are followed at once.
	MaxRunning = 10_000
	// MaxDepth is how many runs of one runner can be open inside each other.
	MaxDepth = 32
)

// Budget bounds the memory that names take. The streams of one log share one,
// from a single goroutine. The zero value is ready to use.
type Budget struct {
	Spent, runs, Running, rows int
}

// Take reports whether an entry with this much text still fits under the limit.
func (b *Budget) Take(size, limit int) bool {
	if b.Spent >= limit {
		return false
	}
	b.Spent += entryBytes + min(size, 4*MaxText)
	return true
}

// Keep returns a bounded copy that does not hold on to the line it came from.
func Keep(text string) string {
	if len(text) > MaxText {
		return strings.ToValidUTF8(text[:MaxText], "") + "…"
	}
	return strings.Clone(text)
}
