package console

import (
	"bytes"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

var (
	failureCount = lazyre.New(`(?i)(?:^|[\s(\[,;|])[1-9]\d* (?:(?:tests?|specs?|cases?|examples?|checks?)(?:\(s\))? )?(?:failed|failing|failures?|fails?)(?:\s*(?:$|[,.;|(/)\]!])| (?:in|of|out|and|\d))` +
		`|(?:^|[,;:|(\[]|\d)\s*(?:tests? )?(?:failed|failures|fails?)\s*[:=]\s*[1-9]\d*(?:$|[\s,;|)\]])`)
	aboutTests = lazyre.New(`(?i)\b(?:pass(?:ed|es|ing)?|ok|succe(?:eded|ss\w*)|tests?|specs?|examples?|assertions?|scenarios?)\b`)
	// "Passed: 12 Failed: 0" has a number before the word, too.
	noFailures = lazyre.New(`(?i)\bfail\w*\s*[:=]?\s*0\b`)
)

// CountsFailures reports whether a line reads as any runner's summary with failed
// tests in it: "3 passed, 2 failed" or "Tests: 5, Failures: 2".
func CountsFailures(line []byte) bool {
	const longestSummary = 200
	if len(line) > longestSummary || !bytes.Contains(line, []byte("ail")) && !bytes.Contains(line, []byte("AIL")) {
		return false
	}
	return failureCount.Match(line) && aboutTests.Match(line) && !noFailures.Match(line)
}
