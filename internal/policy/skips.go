package policy

import "time"

// Skips holds the skipped tests that the maintainers accept.
type Skips struct {
	Allow []Allowance `yaml:"allow" doc:"The skips that the maintainers accept."`
}

// Allowance accepts the skips whose name or reason matches.
type Allowance struct {
	Match NameGlob `yaml:"match" required:"true" doc:"A name glob for the test, its file or the reason that it gives."`
	Why   string   `yaml:"why" required:"true" doc:"The reason to accept the skip, which the report shows."`
	// The zero Until never expires.
	Until time.Time `yaml:"until" doc:"The last day on which the allowance holds, in UTC."`
}

// Expired reports whether the allowance's last day is over.
func (a Allowance) Expired(now time.Time) bool {
	return !a.Until.IsZero() && !now.Before(a.Until.AddDate(0, 0, 1))
}

// Find returns the allowance that matches any of a skip's names and reasons.
// It returns an expired one only when no other matches.
func (s Skips) Find(now time.Time, texts ...string) (found Allowance, ok bool) {
	for _, allowance := range s.Allow {
		if !allowance.Match.Matches(texts...) {
			continue
		}
		if !allowance.Expired(now) {
			return allowance, true
		}
		found, ok = allowance, true
	}
	return found, ok
}
