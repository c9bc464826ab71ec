package console

import "strings"

// The limits on what is kept. Counts and faults are never dropped.
const (
	// passedBytes is the point at which names of passed tests stop being kept,
	// and detailBytes the point for every other name.
	passedBytes = 10 << 20
	detailBytes = 16 << 20
	// subtestBytes comes early, so that passed subtests cannot crowd out the tests.
	subtestBytes = 2 << 20
	// entryBytes is roughly what a kept name costs beyond its text.
	entryBytes = 160
	// maxText is the longest name, reason or message.
	maxText = 1000
	// maxRuns is the number of executions after which a stream adds them up by runner.
	maxRuns = 10_000
	// maxRunning is how many Go tests are followed at once.
	maxRunning = 10_000
	// maxDepth is how many runs of one runner can be open inside each other.
	maxDepth = 32
)

// Budget bounds the memory that names take. The streams of one log share one,
// from a single goroutine. The zero value is ready to use.
type Budget struct {
	spent, runs, running int
}

// take reports whether an entry with this much text still fits under the limit.
func (b *Budget) take(size, limit int) bool {
	if b.spent >= limit {
		return false
	}
	b.spent += entryBytes + min(size, 4*maxText)
	return true
}

// keep returns a bounded copy that does not hold on to the line it came from.
func keep(text string) string {
	if len(text) > maxText {
		return strings.ToValidUTF8(text[:maxText], "") + "…"
	}
	return strings.Clone(text)
}
